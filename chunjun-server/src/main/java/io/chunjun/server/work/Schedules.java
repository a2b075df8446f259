package io.chunjun.server.work;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.chunjun.server.Refusal;
import io.chunjun.server.store.Jobs;
import io.chunjun.server.store.RunRow;
import io.chunjun.server.store.Runs;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts saved jobs at their times. A time at which the job is running still, or the server is
 * down, is skipped. One at which all slots are taken waits for a free one.
 */
public final class Schedules implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Schedules.class);
  private static final Duration TICK = Duration.ofMillis(500);

  private final Jobs jobs;
  private final Supervisor supervisor;
  private final Metrics metrics;
  private final Map<String, Instant> due = new HashMap<>();
  private final ScheduledExecutorService clock =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setNameFormat("schedules").build());

  public Schedules(Jobs jobs, Supervisor supervisor, Metrics metrics) {
    this.jobs = jobs;
    this.supervisor = supervisor;
    this.metrics = metrics;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A tick catches its own failures.
  public void start() {
    jobs.all().forEach(job -> plan(job.name()));
    clock.scheduleWithFixedDelay(
        this::tick, TICK.toMillis(), TICK.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Looks at a job that was saved or deleted. */
  public synchronized void plan(String name) {
    due.remove(name);
    jobs.find(name)
        .filter(job -> !job.schedule().isEmpty())
        .flatMap(job -> Timetable.parse(job.schedule(), job.zone()).after(Instant.now()))
        .ifPresent(time -> due.put(name, time));
  }

  public synchronized Optional<Instant> next(String name) {
    return Optional.ofNullable(due.get(name));
  }

  @Override
  public void close() {
    MoreExecutors.shutdownAndAwaitTermination(clock, Duration.ofMinutes(1));
  }

  private synchronized void tick() {
    Instant now = Instant.now();
    due.entrySet().stream()
        .filter(job -> !job.getValue().isAfter(now))
        .sorted(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .toList()
        .forEach(this::fire);
  }

  private void fire(String name) {
    try {
      supervisor.checkAlone(name, RunRow.Kind.COPY);
      if (supervisor.hasRoom()) {
        jobs.find(name)
            .ifPresent(
                job ->
                    supervisor.start(
                        new Runs.Start(
                            name,
                            name,
                            RunRow.Kind.COPY,
                            RunRow.Origin.SCHEDULED,
                            RunRow.Intent.AUTOMATIC,
                            job.script())));
        plan(name);
      }
    } catch (Refusal refusal) {
      if (refusal.status() == Refusal.CONFLICT) {
        metrics.countSkip(name);
        plan(name);
      }
    } catch (RuntimeException e) {
      LOG.warn("Cannot start the job {}", name, e);
    }
  }
}
