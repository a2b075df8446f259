package io.chunjun.server.api;

import io.chunjun.server.Refusal;
import io.chunjun.server.discovery.Description;
import io.chunjun.server.discovery.End;
import io.chunjun.server.discovery.Forms;
import io.chunjun.server.discovery.Sampling;
import io.chunjun.server.discovery.TableList;
import io.chunjun.server.store.Sources;
import io.chunjun.server.work.Catalogue;
import io.chunjun.server.work.Errands;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The calls by which a job is made from its ends' metadata. None changes anything. */
public record WizardRoutes(Sources sources, Catalogue catalogue, Errands errands) {
  private static final int MOST_TABLES = 1_000;

  /** Each call reads the members that it needs. */
  public record Choice(@Nullable End source, @Nullable End target, List<String> tables) {}

  public List<Route> routes() {
    return List.of(
        Route.post(
            "/api/wizard/tables",
            "List a source's tables",
            Choice.class,
            TableList.Names.class,
            (call, choice) ->
                errands.ask(new TableList(known(choice.source, "source")), Optional.empty())),
        Route.post(
            "/api/wizard/columns",
            "Describe tables, with their mapped types, keys and cursors",
            Choice.class,
            Description.Tables.class,
            this::describe),
        Route.post(
            "/api/wizard/sample",
            "Show the first rows of one table",
            Choice.class,
            Sampling.Rows.class,
            (call, choice) ->
                errands.ask(
                    new Sampling(
                        known(choice.source, "source"),
                        choice.tables.stream().findFirst().orElse("")),
                    Optional.empty())),
        Route.post(
            "/api/wizard/jobs",
            "Write the jobs for these choices, without saving them",
            Plan.class,
            Drafts.All.class,
            (call, plan) ->
                new Drafts(
                        plan,
                        connector(known(plan.source(), "source")),
                        connector(known(plan.target(), "target")))
                    .all()));
  }

  private Description.Tables describe(Call call, Choice choice) {
    if (choice.tables.size() > MOST_TABLES) {
      throw Refusal.bad(
          "tables: name at most " + MOST_TABLES + ". A sync's file can name more, by a pattern.");
    }
    return errands.ask(
        new Description(
            known(choice.source, "source"), known(choice.target, "target"), choice.tables),
        Optional.empty());
  }

  private End known(@Nullable End end, String member) {
    if (end == null || sources.find(end.source()).isEmpty()) {
      throw Refusal.bad(member + ": must name a data source.");
    }
    return end;
  }

  private Forms.Described connector(End end) {
    String name = sources.find(end.source()).orElseThrow().entry().path("type").asText();
    return catalogue.installed().connectors().stream()
        .filter(each -> each.name().equals(name))
        .findFirst()
        .orElseThrow(() -> Refusal.bad("The connector of " + end.source() + " is not installed."));
  }
}
