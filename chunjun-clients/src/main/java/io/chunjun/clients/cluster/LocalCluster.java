package io.chunjun.clients.cluster;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.flink.EventType;
import io.chunjun.core.row.Event;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.ResourceManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.SecurityOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.executiongraph.ErrorInfo;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.SerializedThrowable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a source and a sink as a Flink job, on a cluster inside this process that starts on demand.
 */
public final class LocalCluster implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LocalCluster.class);
  private static final String LOOPBACK = InetAddress.getLoopbackAddress().getHostAddress();
  private static final long TICK_MILLIS = 250;

  /** A task that is blocked in a database cannot be cancelled, and must not hold the exit up. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /** A slot costs nothing until a task takes it. */
  public static final int SLOTS = 256;

  private final Map<String, Tally> tallies = new ConcurrentHashMap<>();
  private @Nullable CompletableFuture<MiniCluster> starting;

  public static String flinkVersion() {
    return EnvironmentInformation.getVersion();
  }

  /** Starts the cluster in the background, so that a job can be planned meanwhile. */
  public synchronized void warmUp() {
    if (starting == null) {
      starting =
          CompletableFuture.supplyAsync(
              this::start, task -> new Thread(task, "cluster-start").start());
    }
  }

  /** Returns when every row is committed, calling {@code tick} a few times a second until then. */
  public void run(
      String name,
      Source<Event, ?, ?> source,
      Sink<Event> sink,
      int parallelism,
      Tally tally,
      Runnable tick) {
    JobGraph graph = graph(name, source, sink, parallelism);
    tallies.put(graph.getJobID().toString(), tally);
    try {
      MiniCluster cluster = started().get();
      cluster.submitJob(graph).get();
      awaitEnd(cluster, graph.getJobID(), tick);
    } catch (ExecutionException e) {
      throw failure(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new JobFailedException("The job was interrupted.", e);
    } finally {
      tallies.remove(graph.getJobID().toString());
    }
  }

  @Override
  public synchronized void close() {
    if (starting != null) {
      starting
          .thenCompose(MiniCluster::closeAsync)
          .orTimeout(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
          .exceptionally(
              e -> {
                LOG.warn("The local cluster did not stop cleanly", e);
                return null;
              })
          .join();
    }
  }

  private synchronized CompletableFuture<MiniCluster> started() {
    warmUp();
    return requireNonNull(starting);
  }

  /** Source and sink are chained in one task, so a split goes whole to one writer, uncopied. */
  private static JobGraph graph(
      String name, Source<Event, ?, ?> source, Sink<Event> sink, int parallelism) {
    Configuration job =
        new Configuration()
            .set(PipelineOptions.NAME, name)
            .set(PipelineOptions.OBJECT_REUSE, true)
            .set(PipelineOptions.CLOSURE_CLEANER_LEVEL, ExecutionConfig.ClosureCleanerLevel.NONE)
            .set(RestartStrategyOptions.RESTART_STRATEGY, "none");
    StreamExecutionEnvironment environment = new StreamExecutionEnvironment(job);
    environment.setParallelism(parallelism);
    environment
        .fromSource(source, WatermarkStrategy.noWatermarks(), "read", new EventType())
        .uid("read")
        .sinkTo(sink)
        .name("write")
        .uid("write");
    return environment.getStreamGraph().getJobGraph();
  }

  private MiniCluster start() {
    // Nothing crosses Flink's network stack, whose buffers are allocated up front.
    MemorySize network = MemorySize.ofMebiBytes(1);
    Configuration settings =
        new Configuration()
            .set(JobManagerOptions.BIND_HOST, LOOPBACK)
            .set(TaskManagerOptions.BIND_HOST, LOOPBACK)
            .set(TaskManagerOptions.HOST, LOOPBACK)
            .set(RestOptions.ADDRESS, LOOPBACK)
            .set(RestOptions.BIND_ADDRESS, LOOPBACK)
            .set(RestOptions.BIND_PORT, "0")
            .set(SecurityOptions.DELEGATION_TOKENS_ENABLED, false)
            .set(ResourceManagerOptions.REQUIREMENTS_CHECK_DELAY, Duration.ZERO)
            .set(TaskManagerOptions.NETWORK_MEMORY_MIN, network)
            .set(TaskManagerOptions.NETWORK_MEMORY_MAX, network);
    MiniCluster cluster =
        new EmbeddedCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(settings)
                .setCommonBindAddress(LOOPBACK)
                .setNumSlotsPerTaskManager(SLOTS)
                .build(),
            tallies);
    try {
      cluster.start();
    } catch (Exception e) {
      throw new JobFailedException("Cannot start the local Flink cluster: " + e, e);
    }
    return cluster;
  }

  private static void awaitEnd(MiniCluster cluster, JobID job, Runnable tick)
      throws ExecutionException, InterruptedException {
    CompletableFuture<JobResult> ended = cluster.requestJobResult(job);
    while (true) {
      try {
        JobResult result = ended.get(TICK_MILLIS, TimeUnit.MILLISECONDS);
        if (result.isSuccess()) {
          return;
        }
        throw result
            .getSerializedThrowable()
            .map(LocalCluster::failure)
            .orElseGet(() -> new JobFailedException("The job was cancelled."));
      } catch (TimeoutException stillRunning) {
        tick.run();
      }
      if (cluster.getJobStatus(job).get() == JobStatus.FAILING) {
        ErrorInfo error = cluster.getExecutionGraph(job).get().getFailureInfo();
        if (error != null) {
          throw failure(error.getException());
        }
      }
    }
  }

  /** Finds our own message among Flink's wrappers, or else the root cause. */
  private static JobFailedException failure(Throwable thrown) {
    String root = "";
    for (Throwable cause : Throwables.getCausalChain(thrown)) {
      String type =
          cause instanceof SerializedThrowable copy
              ? copy.getOriginalErrorClassName()
              : cause.getClass().getName();
      String message =
          String.valueOf(cause.getMessage()).replaceFirst("^" + Pattern.quote(type) + "(: )?", "");
      if (type.equals(JobFailedException.class.getName())) {
        return new JobFailedException(message, thrown);
      }
      if (type.equals(OutOfMemoryError.class.getName())) {
        return new JobFailedException(
            "The job ran out of memory. Lower --parallelism, or raise the heap with"
                + " CHUNJUN_JAVA_OPTS=-Xmx4g.",
            thrown);
      }
      root = type + ": " + message;
    }
    return new JobFailedException("The job failed unexpectedly: " + root, thrown);
  }
}
