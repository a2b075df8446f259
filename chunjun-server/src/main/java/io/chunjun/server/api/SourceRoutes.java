package io.chunjun.server.api;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.chunjun.clients.terminal.Figures;
import io.chunjun.server.Refusal;
import io.chunjun.server.discovery.ConnectionTest;
import io.chunjun.server.discovery.End;
import io.chunjun.server.discovery.Item;
import io.chunjun.server.store.Jobs;
import io.chunjun.server.store.SavedJob;
import io.chunjun.server.store.Source;
import io.chunjun.server.store.Sources;
import io.chunjun.server.work.Catalogue;
import io.chunjun.server.work.Errands;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The calls for data sources. */
public record SourceRoutes(Sources sources, Jobs jobs, Catalogue catalogue, Errands errands) {
  private static final String ONE = "/api/sources/{name}";

  /** Its entry is as in a file of data sources, with {@code {"hidden": true}} for each secret. */
  public record Shown(String name, JsonNode entry) {}

  /** All of them. */
  public record All(List<Shown> sources) {}

  /** An entry to test in the place of the stored one, and options for this test alone. */
  public record Trial(@Nullable JsonNode entry, Map<String, Object> options) {}

  public List<Route> routes() {
    return List.of(
        Route.get(
            "/api/sources",
            "List the data sources",
            All.class,
            call -> new All(sources.all().stream().map(SourceRoutes::shown).toList())),
        Route.get(
            ONE,
            "Show a data source, without its secrets",
            Shown.class,
            call -> shown(stored(call))),
        Route.put(
            ONE,
            "Save a data source. {\"hidden\": true} keeps a stored secret",
            JsonNode.class,
            Shown.class,
            this::save),
        Route.delete(ONE, "Delete a data source that no saved job names", this::delete),
        Route.post(
            ONE + "/test",
            "Test a data source's connection, step by step",
            Trial.class,
            ConnectionTest.Result.class,
            this::test));
  }

  private Shown save(Call call, JsonNode entry) {
    if (call.onlyCreates() && sources.find(call.name()).isPresent()) {
      throw new Refusal(Refusal.CONFLICT, "There is a data source of that name already.");
    }
    Source source = draft(call, entry);
    ConnectionTest.Result result =
        errands.ask(
            new ConnectionTest(new End(source.name(), Map.of()), false), Optional.of(source));
    if (!result.ok()) {
      throw Refusal.bad(result.items().stream().map(Item::text).collect(joining("\n")));
    }
    Source typed =
        new Source(
            source.name(), source.entry().<ObjectNode>deepCopy().put("type", result.connector()));
    sources.put(typed);
    return shown(typed);
  }

  private ConnectionTest.Result test(Call call, Trial trial) {
    Source source =
        trial.entry == null || trial.entry.isNull() ? stored(call) : draft(call, trial.entry);
    return errands.ask(
        new ConnectionTest(new End(source.name(), trial.options), true), Optional.of(source));
  }

  private Route.Done delete(Call call) {
    String name = stored(call).name();
    Pattern named =
        Pattern.compile(
            "(datasource|source|target)[\"']?\\s*:\\s*[\"']" + Pattern.quote(name) + "[\"']");
    List<String> users =
        jobs.all().stream()
            .filter(job -> named.matcher(job.script().text()).find())
            .map(SavedJob::name)
            .toList();
    if (!users.isEmpty()) {
      throw new Refusal(
          Refusal.CONFLICT,
          "These jobs use it: " + Figures.firstOf(users, ", ") + ". Change or delete them first.");
    }
    sources.delete(name);
    return new Route.Done("Deleted.");
  }

  private Source draft(Call call, JsonNode entry) {
    if (!entry.isObject()) {
      throw Refusal.bad("A data source is an object, with a url or a type.");
    }
    return Source.of(call.name(), entry, sources.find(call.name()), catalogue.secretNames());
  }

  private Source stored(Call call) {
    return sources.find(call.name()).orElseThrow(() -> Refusal.missing("data source"));
  }

  private static Shown shown(Source source) {
    return new Shown(source.name(), source.shown());
  }
}
