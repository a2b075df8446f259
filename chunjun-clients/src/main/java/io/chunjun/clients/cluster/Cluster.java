package io.chunjun.clients.cluster;

import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.Secrets;
import io.chunjun.restore.Checkpoints;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where jobs run. It submits one, and watches it to its end. */
public abstract class Cluster implements AutoCloseable {
  /** The most tasks of one operator. State can be restored only under the same number. */
  public static final int MOST_PARALLELISM = 256;

  private static final Logger LOG = LoggerFactory.getLogger(Cluster.class);
  private static final long TICK_MILLIS = 250;

  /** A task that is blocked in a database cannot be cancelled, and must not hold the exit up. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /** Whether tasks run in this process, and so can reach the state folder. */
  public abstract boolean isLocal();

  /** Gets ready in the background, so that a job can be planned meanwhile. */
  public void warmUp(Map<String, String> settings) {}

  /** How many tasks of one operator can start now. */
  public int freeSlots() {
    return MOST_PARALLELISM;
  }

  /** The cluster's own folder for checkpoints, if it has one. */
  public Optional<String> checkpointFolder() {
    return Optional.empty();
  }

  /** Ends the jobs that a dead launcher has left of a run, or refuses if their launcher lives. */
  public void endLeftovers(String key) {}

  /**
   * Returns when the job has finished. Until then it asks {@code goesOn} a few times a second, and
   * stops the job with a savepoint once that says no.
   */
  public final void run(Submission submission, Tally tally, BooleanSupplier goesOn) {
    finish(submission, tally, goesOn);
  }

  /** The same for a job that leaves its result in accumulators. */
  public final Map<String, Object> runForResult(
      Submission submission, Tally tally, BooleanSupplier goesOn) {
    return RemoteCounts.finalOf(finish(submission, tally, goesOn));
  }

  private JobResult finish(Submission submission, Tally tally, BooleanSupplier goesOn) {
    try {
      FlinkJob job = submit(graph(submission), submission, tally);
      try {
        if (!awaitEnd(job, goesOn)) {
          Submission.Checkpointing checkpointing = submission.checkpointing();
          throw new StoppedException(
              checkpointing == null
                  ? null
                  : patiently(job.stopWithSavepoint(checkpointing.folder()))
                      .map(Checkpoints::shown)
                      .orElse(null));
        }
        return job.result().get();
      } finally {
        if (!job.result().isDone()) {
          patiently(job.cancel());
          patiently(job.result());
        }
        if (job.result().isDone() && !job.result().isCompletedExceptionally()) {
          job.refresh();
        }
      }
    } catch (ExecutionException e) {
      throw FlinkFailures.of(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new JobFailedException("The job was interrupted.", e);
    }
  }

  @Override
  public abstract void close();

  abstract FlinkJob submit(StreamGraph graph, Submission job, Tally tally)
      throws ExecutionException, InterruptedException;

  /** The name under which Flink shows a job. */
  String nameOf(Submission job) {
    return job.name();
  }

  /** Waits a little for what is good to have, but not needed. */
  static <T> Optional<T> patiently(CompletableFuture<T> result) {
    try {
      return Optional.ofNullable(
          result.copy().orTimeout(PATIENCE.toMillis(), TimeUnit.MILLISECONDS).join());
    } catch (CompletionException e) {
      LOG.warn("Flink did not stop cleanly", e);
      return Optional.empty();
    }
  }

  final StreamGraph graph(Submission job) {
    Configuration settings =
        new Configuration()
            .set(PipelineOptions.MAX_PARALLELISM, MOST_PARALLELISM)
            .set(PipelineOptions.CLOSURE_CLEANER_LEVEL, ExecutionConfig.ClosureCleanerLevel.NONE)
            .set(RestartStrategyOptions.RESTART_STRATEGY, "none")
            // A slow target or a long split delays a checkpoint, and that is no reason to fail.
            .set(CheckpointingOptions.TOLERABLE_FAILURE_NUMBER, Integer.MAX_VALUE);
    job.settings().forEach(settings::setString);
    job.pipeline().needs().forEach(settings::setString);
    settings.set(PipelineOptions.NAME, Secrets.mask(nameOf(job)));
    Submission.Checkpointing checkpointing = job.checkpointing();
    if (checkpointing != null) {
      settings
          .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, checkpointing.interval())
          .set(CheckpointingOptions.CHECKPOINT_STORAGE, "filesystem")
          .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, checkpointing.folder())
          .set(
              CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
              ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);
      Optional.ofNullable(checkpointing.restoreFrom())
          .ifPresent(path -> settings.set(StateRecoveryOptions.SAVEPOINT_PATH, path));
    }
    StreamExecutionEnvironment environment = new StreamExecutionEnvironment(settings);
    job.pipeline().operators().accept(environment);
    return environment.getStreamGraph();
  }

  /** Returns false if the job is to be stopped. */
  private static boolean awaitEnd(FlinkJob job, BooleanSupplier goesOn)
      throws ExecutionException, InterruptedException {
    while (true) {
      try {
        JobResult result = job.result().get(TICK_MILLIS, TimeUnit.MILLISECONDS);
        if (result.isSuccess()) {
          return true;
        }
        throw result
            .getSerializedThrowable()
            .<RuntimeException>map(FlinkFailures::of)
            .orElseGet(() -> new StoppedException(null));
      } catch (TimeoutException stillRunning) {
        job.refresh();
        if (!goesOn.getAsBoolean()) {
          return false;
        }
      }
    }
  }
}
