package io.chunjun.server.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chunjun.server.Settings;
import io.chunjun.server.store.RunRow;
import io.chunjun.server.store.Runs;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The server's figures, for Prometheus. */
public final class Metrics {
  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final Counter ended =
      Counter.builder()
          .name("chunjun_runs_ended")
          .help("Runs that have ended since the server's start.")
          .labelNames("status")
          .withoutExemplars()
          .register(registry);
  private final Counter refused =
      Counter.builder()
          .name("chunjun_runs_refused")
          .help("Runs that found no free slot.")
          .withoutExemplars()
          .register(registry);
  private final Counter skipped =
      Counter.builder()
          .name("chunjun_schedule_skipped")
          .help("Times at which a job was running still.")
          .labelNames("name")
          .withoutExemplars()
          .register(registry);

  public Metrics(Settings settings, Runs runs) {
    gauge("chunjun_runs_running", "Runs that are going on.", () -> runs.running().size());
    gauge("chunjun_runs_limit", "The most runs at once.", settings::parallel);
    gauge(
        "chunjun_server_threads",
        "Threads of the server's own process.",
        ManagementFactory.getThreadMXBean()::getThreadCount);
    gauge(
        "chunjun_server_heap_bytes",
        "Its heap in use.",
        () -> Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
    Supplier<List<RunRow>> running = () -> runs.lastOfSavedJobs(RunRow.Status.RUNNING);
    byJob(
        "chunjun_job_rows_read",
        "By a saved job's live run.",
        running,
        run -> Optional.of(run.read()));
    byJob(
        "chunjun_job_rows_written",
        "By a saved job's live run.",
        running,
        run -> Optional.of(run.written()));
    byJob(
        "chunjun_job_rows_dirty",
        "By a saved job's live run.",
        running,
        run -> Optional.of(run.dirty()));
    byJob(
        "chunjun_job_lag_seconds",
        "How far a saved job is behind the source that it follows.",
        running,
        run -> runs.lastSample(run.id()).map(Runs.Sample::lag));
    byJob(
        "chunjun_job_last_success_seconds",
        "When a saved job has last succeeded, since 1970.",
        () -> runs.lastOfSavedJobs(RunRow.Status.SUCCESS),
        run -> Optional.of(run.ended() / 1000.0));
    Stream.of(RunRow.Status.SUCCESS, RunRow.Status.FAILED, RunRow.Status.STOPPED)
        .forEach(status -> ended.initLabelValues(status.name()));
  }

  public String text() {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try {
      PrometheusTextFormatWriter.create().write(text, registry.scrape());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString(UTF_8);
  }

  void countEnd(RunRow.Status status) {
    ended.labelValues(status.name()).inc();
  }

  void countRefusal() {
    refused.inc();
  }

  void countSkip(String job) {
    skipped.labelValues(job).inc();
  }

  private void gauge(String name, String help, DoubleSupplier value) {
    GaugeWithCallback.builder()
        .name(name)
        .help(help)
        .callback(gauge -> gauge.call(value.getAsDouble()))
        .register(registry);
  }

  /** Prometheus keeps the label "job" for itself. */
  private void byJob(
      String name,
      String help,
      Supplier<List<RunRow>> runs,
      Function<RunRow, Optional<? extends Number>> value) {
    GaugeWithCallback.builder()
        .name(name)
        .help(help)
        .labelNames("name")
        .callback(
            gauge ->
                runs.get()
                    .forEach(
                        run ->
                            value
                                .apply(run)
                                .ifPresent(number -> gauge.call(number.doubleValue(), run.job()))))
        .register(registry);
  }
}
