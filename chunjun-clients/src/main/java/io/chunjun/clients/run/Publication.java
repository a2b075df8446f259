package io.chunjun.clients.run;

import static java.util.stream.Collectors.joining;

import com.google.common.net.UrlEscapers;
import io.chunjun.clients.job.Reporting;
import io.chunjun.clients.job.Web;
import io.chunjun.core.error.Secrets;
import io.chunjun.core.json.Json;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Sends a run's figures to where its job wants them. A failure to do so is only a warning.
 *
 * @param flink the settings of -confProp, in which ChunJun has its push gateway
 * @param fallback the address for the statistics of a job that names none
 * @param firstLocation the job's startLocation, or empty
 */
public record Publication(
    Reporting wishes,
    String name,
    Map<String, String> flink,
    Optional<String> fallback,
    String firstLocation) {
  private static final String GATEWAY = "metrics.reporter.promgateway.";
  private static final String SCOPE = "flink_taskmanager_job_task_operator_chunjun_";
  private static final Duration PATIENCE = Duration.ofSeconds(Reporting.DEFAULT_SECONDS);

  private interface Sending {
    void send() throws IOException;
  }

  /** Called before the run. */
  public void prepare(Run run) {
    wishes
        .metrics()
        .ifPresent(
            metrics -> {
              run.locations().track();
              if (Reporting.isPrometheus(metrics) && gateway(metrics).isEmpty()) {
                run.note(
                    metrics.path() + ": has no effect. Name a push gateway in pluginProp.hostUrl.");
              }
            });
  }

  public void send(Run run, Report.Status status) {
    wishes.metrics().ifPresent(metrics -> attempt(run, "metrics", () -> sendMetrics(metrics, run)));
    Duration patience =
        wishes.server().map(s -> Duration.ofSeconds(s.get(Reporting.TIMEOUT))).orElse(PATIENCE);
    wishes
        .server()
        .flatMap(server -> server.find(Reporting.ADDRESS))
        .or(() -> fallback)
        .ifPresent(
            url ->
                attempt(
                    run,
                    "statistics",
                    () ->
                        Web.post(
                            url, "application/json", statistics(run.outcome(), status), patience)));
  }

  private static void attempt(Run run, String what, Sending sending) {
    try {
      sending.send();
    } catch (IOException | RuntimeException e) {
      run.host().terminal().tell("warning: The " + what + " were not delivered: " + e.getMessage());
    }
  }

  /** By Addax's names, with the status added. */
  private String statistics(Outcome outcome, Report.Status status) {
    Instant end = Instant.now();
    long seconds = Math.max(1, outcome.time().toSeconds());
    Outcome.Counts counts = outcome.total();
    String figures =
        new Json()
            .with("jobName", Secrets.mask(name))
            .with("status", OptionType.spelling(status.name()))
            .with("startTimeStamp", end.minus(outcome.time()).getEpochSecond())
            .with("endTimeStamp", end.getEpochSecond())
            .with("totalCosts", seconds)
            .with("totalBytes", counts.bytes())
            .with("byteSpeedPerSecond", counts.bytes() / seconds)
            .with("recordSpeedPerSecond", counts.read() / seconds)
            .with("totalReadRecords", counts.read())
            .with("totalErrorRecords", counts.dirty())
            .toString();
    return "{\"jobContent\":" + wishes.jobWithoutSecrets() + "," + figures.substring(1);
  }

  private void sendMetrics(Options metrics, Run run) throws IOException {
    Outcome.Counts counts = run.outcome().total();
    Map<String, String> values = new LinkedHashMap<>();
    values.put("numRead", "" + counts.read());
    values.put("numWrite", "" + counts.written());
    values.put("byteWrite", "" + counts.bytes());
    values.put("nErrors", "" + counts.dirty());
    Locations locations = run.locations();
    if (!locations.end().isEmpty()) {
      values.put("startLocation", locations.start().isEmpty() ? firstLocation : locations.start());
      values.put("endLocation", locations.end());
    }
    values.values().removeIf(String::isEmpty);
    Optional<Options> to = metrics.find(Reporting.DESTINATION);
    if (!Reporting.isPrometheus(metrics)) {
      new MetricTable(to.orElseThrow(), run).insert(Secrets.mask(name), values);
    } else if (gateway(metrics).isPresent()) {
      String job =
          to.flatMap(given -> given.find(Reporting.GATEWAY_JOB))
              .orElse(flink.getOrDefault(GATEWAY + "jobName", Secrets.mask(name)));
      Web.post(
          gateway(metrics).orElseThrow().replaceFirst("/+$", "")
              + "/metrics/job/"
              + UrlEscapers.urlPathSegmentEscaper().escape(job.replace('/', '_')),
          "text/plain; version=0.0.4; charset=utf-8",
          values.entrySet().stream()
              .map(each -> sample(each.getKey(), each.getValue()))
              .collect(joining()),
          PATIENCE);
    }
  }

  private Optional<String> gateway(Options metrics) {
    return metrics
        .find(Reporting.DESTINATION)
        .flatMap(to -> to.find(Reporting.GATEWAY))
        .or(() -> Optional.ofNullable(flink.get(GATEWAY + "hostUrl")))
        .or(
            () ->
                Optional.ofNullable(flink.get(GATEWAY + "host"))
                    .map(
                        host ->
                            "http://" + host + ":" + flink.getOrDefault(GATEWAY + "port", "9091")));
  }

  /** A sample is a double, so a position also stands in a label, exactly. */
  private static String sample(String metric, String value) {
    String escaped = value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    return String.format(
        "# TYPE %1$s gauge\n%1$s%2$s %3$s\n",
        SCOPE + metric,
        metric.endsWith("Location") ? "{location=\"" + escaped + "\"}" : "",
        value.matches("-?\\d+(\\.\\d+)?") ? value : "NaN");
  }
}
