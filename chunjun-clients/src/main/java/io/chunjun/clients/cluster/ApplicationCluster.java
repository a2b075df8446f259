package io.chunjun.clients.cluster;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import io.chunjun.clients.cluster.ApplicationMarks.Mark;
import io.chunjun.core.error.JobFailedException;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.client.deployment.ClusterClientFactory;
import org.apache.flink.client.deployment.ClusterDescriptor;
import org.apache.flink.client.deployment.DefaultClusterClientServiceLoader;
import org.apache.flink.client.deployment.application.UnsuccessfulExecutionException;
import org.apache.flink.client.program.ClusterClient;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.clusterframework.ApplicationStatus;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.InstantiationUtil;
import org.apache.flink.util.SerializedThrowable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The application in whose JobManager this launcher runs. Its REST port takes no jobs. */
public final class ApplicationCluster extends Cluster {
  /** The word "secret" makes Flink hide the value on its pages and in its logs. */
  static final ConfigOption<String> HANDOVER =
      ConfigOptions.key("chunjun.application.secret").stringType().noDefaultValue();

  private static final Logger LOG = LoggerFactory.getLogger(ApplicationCluster.class);

  /** How long a failure stays on the REST port, for the command that waits for the start. */
  private static final Duration FAILURE_SHOWN_FOR = Duration.ofSeconds(10);

  private static final Duration SHUTS_DOWN_WITHIN = Duration.ofSeconds(30);

  private final Configuration settings = settings();
  private final ApplicationMarks marks = new ApplicationMarks(settings);
  private final Path product;
  private final String id;
  private @Nullable JobClient latest;
  private volatile boolean anyUnsuccessful;

  /**
   * Only for the thread of an application's main method.
   *
   * @param id that of the command, for the jobs' names
   */
  public ApplicationCluster(Path product, String id) {
    this.product = product;
    this.id = id;
  }

  /** What the command that deployed this application has left for it. */
  public static <T> T handover(Class<T> type) throws IOException, ClassNotFoundException {
    return type.cast(
        InstantiationUtil.decompressAndDeserializeObject(
            Base64.getDecoder().decode(settings().get(HANDOVER)), type.getClassLoader()));
  }

  public ApplicationMarks marks() {
    return marks;
  }

  @Override
  public boolean isLocal() {
    return false;
  }

  @Override
  public Optional<String> checkpointFolder() {
    return settings.getOptional(CheckpointingOptions.CHECKPOINTS_DIRECTORY);
  }

  /** Whether the latest job has ended for good, rather than gone with its JobManager. */
  public boolean hasEndedAJob() {
    return latest != null
        && patiently(latest.getJobStatus()).filter(JobStatus::isGloballyTerminalState).isPresent();
  }

  /**
   * Has the application end as a success. Left to itself, Flink would fail one that ran no job, or
   * in which an attempt was lost to an outage.
   */
  public void succeed(String name) throws ExecutionException {
    if (latest == null) {
      execute(notice(name, new NumberSequenceSource(1, 1)), List.of());
    } else if (anyUnsuccessful && settings.get(DeploymentOptions.SHUTDOWN_ON_APPLICATION_FINISH)) {
      Configuration own = new Configuration(settings);
      own.set(DeploymentOptions.TARGET, platformTarget());
      Optional.ofNullable(System.getenv("_APP_ID"))
          .ifPresent(application -> own.setString("yarn.application.id", application));
      shutDown(new DefaultClusterClientServiceLoader().getClusterClientFactory(own), own);
    }
  }

  /**
   * Shows the message as the failure of a job, which needs no TaskManager. The main method is to
   * throw what this returns: any other exception would have the platform restart the JobManager.
   */
  public Exception fail(String name, String message) {
    try {
      execute(notice(name, new Failing(message)), List.of());
      Uninterruptibles.sleepUninterruptibly(FAILURE_SHOWN_FOR);
    } catch (ExecutionException e) {
      LOG.warn("The failure cannot be shown as a job", e);
    }
    return new UnsuccessfulExecutionException(
        new JobID(), ApplicationStatus.FAILED, "The run failed.", new JobFailedException(message));
  }

  @Override
  public void close() {}

  @Override
  String nameOf(Submission job) {
    return new JobTag(job.name(), job.key(), id).toString();
  }

  @Override
  FlinkJob submit(StreamGraph graph, Submission job, Tally tally) throws ExecutionException {
    marks.set(Mark.BEGUN);
    List<Path> jars =
        Stream.concat(UserJars.in(job.settings()).stream(), job.jars().stream()).toList();
    return new ApplicationJob(execute(graph, jars), new RemoteCounts(tally));
  }

  private static Configuration settings() {
    return Configuration.fromMap(
        StreamExecutionEnvironment.getExecutionEnvironment().getConfiguration().toMap());
  }

  /** Inside an application, Flink has replaced the target with "embedded". */
  private String platformTarget() {
    return (settings.contains(ApplicationMarks.FOLDER)
            ? Mode.KUBERNETES_SESSION
            : Mode.YARN_SESSION)
        .target();
  }

  /** Flink takes a job's jars and savepoint from the environment, whatever its graph says. */
  private JobClient execute(StreamGraph graph, List<Path> jars) throws ExecutionException {
    Configuration ofJob = new Configuration();
    List<Path> all = Stream.concat(Stream.of(product), jars.stream()).distinct().toList();
    ofJob.set(PipelineOptions.JARS, UserJars.urls(all).stream().map(URL::toString).toList());
    SavepointRestoreSettings.toConfiguration(graph.getSavepointRestoreSettings(), ofJob);
    try {
      latest = StreamExecutionEnvironment.getExecutionEnvironment(ofJob).executeAsync(graph);
      return latest;
    } catch (Exception e) {
      anyUnsuccessful = true;
      throw new ExecutionException(e);
    }
  }

  private StreamGraph notice(String name, NumberSequenceSource source) {
    return graph(
        Submission.of(
            name,
            new Submission.Pipeline(
                environment ->
                    environment
                        .setParallelism(1)
                        .fromSource(source, WatermarkStrategy.noWatermarks(), "launcher")
                        .sinkTo(new DiscardingSink<>()),
                Map.of())));
  }

  /** An application that is shut down over REST has succeeded. */
  private static <C> void shutDown(ClusterClientFactory<C> factory, Configuration own) {
    try (ClusterDescriptor<C> descriptor = ClientFactories.describeDeployed(factory, own);
        ClusterClient<C> client =
            descriptor.retrieve(requireNonNull(factory.getClusterId(own))).getClusterClient()) {
      client.shutDownCluster();
      Uninterruptibles.sleepUninterruptibly(SHUTS_DOWN_WITHIN);
    } catch (Exception e) {
      LOG.warn("The run has succeeded, but the application will have an earlier job's status", e);
    }
  }

  /** It fails in the JobManager, as its job starts. */
  private static final class Failing extends NumberSequenceSource {
    private static final long serialVersionUID = 1L;

    private final String message;

    Failing(String message) {
      super(1, 1);
      this.message = message;
    }

    @Override
    public SplitEnumerator<NumberSequenceSplit, Collection<NumberSequenceSplit>> createEnumerator(
        SplitEnumeratorContext<NumberSequenceSplit> context) {
      throw new JobFailedException(message);
    }
  }

  private final class ApplicationJob implements FlinkJob {
    private final JobClient client;
    private final RemoteCounts counts;
    private final CompletableFuture<JobResult> result;

    ApplicationJob(JobClient client, RemoteCounts counts) {
      this.client = client;
      this.counts = counts;
      this.result = client.getJobExecutionResult().handle(this::resultOf);
    }

    @Override
    public CompletableFuture<JobResult> result() {
      return result;
    }

    @Override
    public void refresh() {
      if (result.isDone() || counts.isDue()) {
        // Unlike the REST port, the dispatcher answers from no cache.
        CompletableFuture<Map<String, Object>> values = client.getAccumulators();
        (result.isDone() ? Optional.of(values.join()) : patiently(values))
            .ifPresent(counts::update);
      }
    }

    @Override
    public CompletableFuture<?> cancel() {
      return client.cancel();
    }

    @Override
    public CompletableFuture<String> stopWithSavepoint(String folder) {
      return client.stopWithSavepoint(false, folder, SavepointFormatType.CANONICAL);
    }

    private JobResult resultOf(JobExecutionResult success, Throwable failure) {
      JobResult.Builder built = new JobResult.Builder().jobId(client.getJobID()).netRuntime(0);
      if (failure == null) {
        return built.applicationStatus(ApplicationStatus.SUCCEEDED).build();
      }
      anyUnsuccessful = true;
      boolean cancelled =
          ExceptionUtils.findThrowable(failure, UnsuccessfulExecutionException.class)
              .filter(ended -> ended.getStatus() == ApplicationStatus.CANCELED)
              .isPresent();
      return cancelled
          ? built.applicationStatus(ApplicationStatus.CANCELED).build()
          : built
              .applicationStatus(ApplicationStatus.FAILED)
              .serializedThrowable(new SerializedThrowable(failure))
              .build();
    }
  }
}
