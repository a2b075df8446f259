package io.chunjun.server.api;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.server.Refusal;
import io.chunjun.server.store.Jobs;
import io.chunjun.server.store.RunRow;
import io.chunjun.server.store.Runs;
import io.chunjun.server.store.SavedJob;
import io.chunjun.server.store.Script;
import io.chunjun.server.store.SecretMover;
import io.chunjun.server.work.Catalogue;
import io.chunjun.server.work.Errands;
import io.chunjun.server.work.Schedules;
import io.chunjun.server.work.Supervisor;
import io.chunjun.server.work.Timetable;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The calls for saved jobs. */
public record JobRoutes(
    Jobs jobs,
    Runs runs,
    Supervisor supervisor,
    Schedules schedules,
    Catalogue catalogue,
    Errands errands) {
  private static final String ONE = "/api/jobs/{name}";

  /**
   * A job as it is given and shown.
   *
   * @param format JSON, the default, or SQL
   * @param secrets the names of the stored variables that are never shown, and that stay
   * @param local whether it stays off the server's Flink cluster
   */
  public record Definition(
      Script.@Nullable Format format,
      String text,
      Map<String, String> variables,
      Set<String> secrets,
      String schedule,
      String zone,
      boolean local) {}

  /** {@code next} is when its schedule fires, in milliseconds since 1970; or 0. */
  public record Listed(
      String name, Script.Format format, String schedule, long next, @Nullable RunRow last) {}

  /** All of them. */
  public record All(List<Listed> jobs) {}

  /** What to start: by default a copy. The variables are for this run alone. */
  public record Wish(
      RunRow.@Nullable Kind kind, RunRow.@Nullable Intent intent, Map<String, String> variables) {}

  public List<Route> routes() {
    return List.of(
        Route.get(
            "/api/jobs",
            "List the saved jobs, each with its last run",
            All.class,
            call -> new All(jobs.all().stream().map(this::listed).toList())),
        Route.get(
            ONE, "Show a job, without its secrets", Definition.class, call -> shown(stored(call))),
        Route.put(
            ONE,
            "Save a job. Passwords in its text become secret variables",
            Definition.class,
            Definition.class,
            this::save),
        Route.delete(ONE, "Delete a job that is not running. Its runs stay", this::delete),
        Route.post(
            ONE + "/check",
            "Check the stored job, or the one in the body, against its databases",
            Definition.class,
            Errands.Findings.class,
            (call, given) ->
                errands.check(
                    call.name(),
                    given.text.isEmpty() ? stored(call).script() : script(call, given))),
        Route.post(
            ONE + "/runs",
            "Run, verify or repair a job, or replay its dirty rows",
            Wish.class,
            RunRow.class,
            this::start),
        Route.post(
            ONE + "/reset",
            "Forget a job's unfinished run, position and dirty rows, and drop its slot",
            Route.Done.class,
            this::reset));
  }

  private Definition save(Call call, Definition given) {
    if (call.onlyCreates() && jobs.find(call.name()).isPresent()) {
      throw new Refusal(Refusal.CONFLICT, "There is a job of that name already.");
    } else if (!given.schedule.isBlank()) {
      Timetable.parse(given.schedule, given.zone.strip());
    }
    Timetable.zone(given.zone.strip());
    SavedJob job =
        new SavedJob(
            call.name(),
            given.schedule.strip(),
            given.zone.strip(),
            SecretMover.clean(script(call, given), catalogue.secretNames()));
    errands.checkText(job.name(), job.script());
    jobs.put(job);
    schedules.plan(job.name());
    return shown(job);
  }

  private Script script(Call call, Definition given) {
    Script.Format format = requireNonNullElse(given.format, Script.Format.JSON);
    if (format == Script.Format.YAML) {
      throw Refusal.bad("format: a saved job is JSON or SQL. A YAML job can be submitted.");
    } else if (given.secrets.stream().anyMatch(Objects::isNull)) {
      throw Refusal.bad("secrets: each must be a variable's name.");
    }
    Map<String, String> secrets =
        new TreeMap<>(jobs.find(call.name()).map(job -> job.script().secrets()).orElse(Map.of()));
    Map<String, String> variables = new TreeMap<>(checked(given.variables));
    secrets.keySet().retainAll(given.secrets);
    // A new value for a secret is one too.
    given.secrets.stream()
        .filter(variables::containsKey)
        .forEach(name -> secrets.put(name, variables.remove(name)));
    return new Script(format, given.text, variables, secrets, given.local);
  }

  private RunRow start(Call call, Wish wish) {
    SavedJob job = stored(call);
    return supervisor.start(
        new Runs.Start(
            job.name(),
            job.name(),
            requireNonNullElse(wish.kind, RunRow.Kind.COPY),
            RunRow.Origin.MANUAL,
            requireNonNullElse(wish.intent, RunRow.Intent.AUTOMATIC),
            job.script().with(checked(wish.variables))));
  }

  private Route.Done reset(Call call) {
    SavedJob job = stored(call);
    supervisor.checkAlone(job.name(), RunRow.Kind.COPY);
    return new Route.Done(errands.reset(job.name(), job.script()));
  }

  private Route.Done delete(Call call) {
    String name = stored(call).name();
    supervisor.checkAlone(name, RunRow.Kind.COPY);
    jobs.delete(name);
    schedules.plan(name);
    return new Route.Done("Deleted.");
  }

  private SavedJob stored(Call call) {
    return jobs.find(call.name()).orElseThrow(() -> Refusal.missing("job"));
  }

  private Listed listed(SavedJob job) {
    return new Listed(
        job.name(),
        job.script().format(),
        job.schedule(),
        schedules.next(job.name()).map(Instant::toEpochMilli).orElse(0L),
        runs.lastCopyOf(job.name()).orElse(null));
  }

  private static Definition shown(SavedJob job) {
    Script script = job.script();
    return new Definition(
        script.format(),
        script.text(),
        script.variables(),
        script.secrets().keySet(),
        job.schedule(),
        job.zone(),
        script.local());
  }

  private static Map<String, String> checked(Map<String, String> variables) {
    if (variables.values().stream().anyMatch(Objects::isNull)) {
      throw Refusal.bad("variables: each needs a value.");
    }
    return variables;
  }
}
