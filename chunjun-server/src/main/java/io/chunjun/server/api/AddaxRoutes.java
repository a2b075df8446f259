package io.chunjun.server.api;

import static com.google.common.base.Strings.emptyToNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import io.chunjun.core.option.OptionType;
import io.chunjun.server.Refusal;
import io.chunjun.server.store.RunRow;
import io.chunjun.server.store.Runs;
import io.chunjun.server.store.Script;
import io.chunjun.server.work.Errands;
import io.chunjun.server.work.Supervisor;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The two calls of Addax's server. */
public record AddaxRoutes(Supervisor supervisor, Runs runs, Errands errands) {
  private static final int LONGEST_NAME = 100;

  /** The id is also that of a run. */
  public record Submitted(String taskId) {}

  /** A run that was stopped has the status FAILED, as Addax knows no other. */
  public record Task(
      String taskId, String status, @Nullable String result, @Nullable String error) {}

  public List<Route> routes() {
    return List.of(
        Route.post(
                "/api/submit",
                "Run the job in the body: JSON, or by its content type YAML or SQL. The query gives"
                    + " its variables",
                String.class,
                Submitted.class,
                this::submit)
            .with("jobName"),
        Route.get("/api/status", "How a submitted job stands", Task.class, this::status)
            .with("taskId"));
  }

  private Submitted submit(Call call, String text) {
    Map<String, String> variables = new TreeMap<>();
    call.context()
        .queryParamMap()
        .forEach(
            (name, values) -> {
              if (values.size() != 1) {
                throw Refusal.bad(
                    "The query needs one value for " + name + ", in percent-encoding.");
              }
              variables.put(name, values.get(0));
            });
    Script script = new Script(formatOf(call), text, Map.of(), variables, false);
    String job = runs.jobOf(script);
    String name = Ascii.truncate(variables.getOrDefault("jobName", job), LONGEST_NAME, "…");
    return new Submitted(
        supervisor
            .start(
                new Runs.Start(
                    name,
                    job,
                    RunRow.Kind.COPY,
                    RunRow.Origin.SUBMITTED,
                    RunRow.Intent.AUTOMATIC,
                    script),
                () -> errands.checkSubmitted(script))
            .id());
  }

  private Task status(Call call) {
    if (call.query("taskId").isEmpty()) {
      throw Refusal.bad("Name the task as /api/status?taskId=ID.");
    }
    RunRow run = runs.get(call.query("taskId"));
    return run.status() == RunRow.Status.STOPPED
        ? new Task(
            run.id(),
            RunRow.Status.FAILED.name(),
            emptyToNull(run.result()),
            "The job was stopped.")
        : new Task(
            run.id(), run.status().name(), emptyToNull(run.result()), emptyToNull(run.error()));
  }

  private static Script.Format formatOf(Call call) {
    String type = requireNonNullElse(call.context().contentType(), "").toLowerCase(Locale.ROOT);
    return Stream.of(Script.Format.values())
        .filter(format -> type.contains(OptionType.spelling(format.name())))
        .findFirst()
        .orElse(Script.Format.JSON);
  }
}
