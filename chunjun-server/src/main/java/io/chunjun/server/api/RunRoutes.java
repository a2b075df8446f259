package io.chunjun.server.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.OptionType;
import io.chunjun.server.Wire;
import io.chunjun.server.store.Jobs;
import io.chunjun.server.store.RunRow;
import io.chunjun.server.store.Runs;
import io.chunjun.server.store.Script;
import io.chunjun.server.work.Errands;
import io.chunjun.server.work.Supervisor;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The calls for runs. */
public record RunRoutes(Runs runs, Jobs jobs, Supervisor supervisor, Errands errands) {
  private static final String ONE = "/api/runs/{id}";
  private static final int PAGE = 50;
  private static final int MOST_LISTED = 1_000;

  /** From the newest. */
  public record Page(List<RunRow> runs, boolean more) {}

  /** The report is that of the run's command or, while it runs, its progress. */
  public record Detail(RunRow run, JsonNode report) {}

  /** Those of the run's last hour. */
  public record Samples(List<Runs.Sample> samples) {}

  /** By default AUTOMATIC. */
  public record Wish(RunRow.@Nullable Intent intent) {
    RunRow.Intent given() {
      return requireNonNullElse(intent, RunRow.Intent.AUTOMATIC);
    }
  }

  public List<Route> routes() {
    return List.of(
        Route.get("/api/runs", "List runs, before the one of a number", Page.class, this::page)
            .with("job", "status", "before", "limit"),
        Route.get(
            ONE,
            "Show a run, with its counts by table or its differences",
            Detail.class,
            this::detail),
        Route.get(
                ONE + "/samples",
                "A run's counts and lag over time",
                Samples.class,
                call ->
                    new Samples(
                        runs.samples(
                            runs.get(call.id()).id(), call.number("after", 0, Long.MAX_VALUE))))
            .with("after"),
        Route.get(
            ONE + "/log",
            "The end of a run's output",
            String.class,
            call -> supervisor.folderOf(runs.get(call.id()).id()).tail()),
        Route.post(
            ONE + "/stop",
            "Stop a run, so that it can be resumed",
            RunRow.class,
            call -> supervisor.stop(call.id())),
        Route.post(
            ONE + "/resume",
            "Go on with a run that has failed or was stopped",
            Wish.class,
            RunRow.class,
            (call, wish) ->
                supervisor.resume(call.id(), wish.given(), currentScript(runs.get(call.id())))),
        Route.get(
                ONE + "/dirty",
                "List the dirty rows of a run's job",
                Errands.DirtyRows.class,
                this::dirtyRows)
            .with("limit"),
        Route.post(
            ONE + "/replay",
            "Write the dirty rows of a run's job again, as a new run",
            Wish.class,
            RunRow.class,
            (call, wish) -> after(call, RunRow.Kind.REPLAY, wish.given())),
        Route.post(
            ONE + "/verify",
            "Compare the target of a run's job with its source, as a new run",
            RunRow.class,
            call -> after(call, RunRow.Kind.VERIFY, RunRow.Intent.AUTOMATIC)),
        Route.post(
            ONE + "/repair",
            "The same, and write what differs",
            RunRow.class,
            call -> after(call, RunRow.Kind.REPAIR, RunRow.Intent.AUTOMATIC)));
  }

  private Page page(Call call) {
    int most = (int) call.number("limit", PAGE, MOST_LISTED);
    Findings findings = new Findings();
    Optional<RunRow.Status> status =
        call.query("status").isEmpty()
            ? Optional.empty()
            : OptionType.choice(RunRow.Status.class)
                .parse(call.query("status"), "status", findings);
    findings.refuseIfAny();
    List<RunRow> found =
        runs.page(
            call.query("job"),
            status.map(Enum::name).orElse(""),
            call.number("before", Long.MAX_VALUE, Long.MAX_VALUE),
            most + 1);
    return new Page(found.stream().limit(most).toList(), found.size() > most);
  }

  private Detail detail(Call call) {
    RunRow run = runs.get(call.id());
    return new Detail(
        run,
        run.status() == RunRow.Status.RUNNING
            ? supervisor.folderOf(run.id()).progress().orElseGet(Wire.JSON::createObjectNode)
            : runs.report(run.id()));
  }

  private Errands.DirtyRows dirtyRows(Call call) {
    RunRow run = runs.get(call.id());
    return errands.dirtyRows(
        run.job(), currentScript(run), (int) call.number("limit", PAGE, MOST_LISTED));
  }

  private RunRow after(Call call, RunRow.Kind kind, RunRow.Intent intent) {
    RunRow run = runs.get(call.id());
    // A repair is of the differences that this run has shown, whatever has become of its job.
    Script script = kind == RunRow.Kind.REPAIR ? runs.script(run.id()) : currentScript(run);
    return supervisor.start(
        new Runs.Start(run.name(), run.job(), kind, RunRow.Origin.MANUAL, intent, script));
  }

  /** A user who has mended a saved job means that, as on the command line. */
  private Script currentScript(RunRow run) {
    Script ran = runs.script(run.id());
    return jobs.of(run).map(job -> job.script().with(ran.ofRun())).orElse(ran);
  }
}
