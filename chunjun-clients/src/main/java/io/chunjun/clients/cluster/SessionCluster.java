package io.chunjun.clients.cluster;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.OutageException;
import io.chunjun.core.error.RefusedException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.client.deployment.ClusterClientFactory;
import org.apache.flink.client.deployment.ClusterDescriptor;
import org.apache.flink.client.deployment.ClusterRetrieveException;
import org.apache.flink.client.program.ClusterClient;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.rest.messages.ClusterConfigurationInfoHeaders;
import org.apache.flink.runtime.rest.messages.EmptyMessageParameters;
import org.apache.flink.runtime.rest.messages.EmptyRequestBody;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** A running cluster: standalone, or a session on YARN or Kubernetes. */
public final class SessionCluster extends Cluster {
  private static final Duration ANSWER_WITHIN = Duration.ofSeconds(30);
  private static final Duration ENDS_WITHIN = Duration.ofMinutes(4);
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(250);

  /** The cluster cancels a job whose launcher has been silent for so long. */
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(3);

  private final ClusterSettings settings;
  private final Path product;
  private final String supervisor;
  private final ClusterClient<?> client;

  /** One of our jobs, as the cluster lists it. */
  public record Listed(JobID id, JobTag tag, JobStatus state, Instant started) {
    public boolean isLive() {
      return !state.isTerminalState();
    }
  }

  /**
   * Refuses a cluster that does not answer.
   *
   * @param product the jar with our own classes
   * @param supervisor the id of the supervisor in which this launcher runs, or which it submits;
   *     empty if none
   */
  public SessionCluster(ClusterSettings settings, Path product, String supervisor) {
    this.settings = settings;
    this.product = product;
    this.supervisor = supervisor;
    Configuration flink = Configuration.fromMap(settings.flink());
    this.client = connect(ClientFactories.find(settings.mode(), flink), flink);
    try {
      jobs();
    } catch (OutageException e) {
      client.close();
      throw new RefusedException(
          e.getMessage() + "\nCheck the address, and that the cluster is running.", e);
    }
  }

  /** How a launcher inside this cluster reaches it. */
  public ClusterSettings found() {
    return settings.at(client.getFlinkConfiguration());
  }

  @Override
  public boolean isLocal() {
    return false;
  }

  /** YARN and Kubernetes start more TaskManagers when they are needed. */
  @Override
  public int freeSlots() {
    return settings.mode() == Mode.STANDALONE && client instanceof RestClusterClient<?> rest
        ? Math.min(MOST_PARALLELISM, ask(rest::getClusterOverview).getNumSlotsAvailable())
        : MOST_PARALLELISM;
  }

  @Override
  public Optional<String> checkpointFolder() {
    Configuration flink = Configuration.fromMap(settings.flink());
    if (flink.getOptional(CheckpointingOptions.CHECKPOINTS_DIRECTORY).isEmpty()
        && client instanceof RestClusterClient<?> rest) {
      ask(() ->
              rest.sendRequest(
                  ClusterConfigurationInfoHeaders.getInstance(),
                  EmptyMessageParameters.getInstance(),
                  EmptyRequestBody.getInstance()))
          .forEach(entry -> flink.setString(entry.getKey(), entry.getValue()));
    }
    return flink.getOptional(CheckpointingOptions.CHECKPOINTS_DIRECTORY);
  }

  @Override
  public void endLeftovers(String key) {
    List<Listed> live = jobs().stream().filter(Listed::isLive).toList();
    for (Listed job : live.stream().filter(each -> each.tag.key().equals(key)).toList()) {
      String owner = job.tag.supervisor();
      if (!owner.equals(supervisor)
          && live.stream()
              .anyMatch(each -> each.tag.isSupervisor() && each.tag.supervisor().equals(owner))) {
        throw new RefusedException(
            "This job is running already, detached on "
                + settings
                + ". Stop it with \"chunjun stop\".");
      }
      cancel(job);
    }
  }

  /** Our jobs that run, or have ended lately; oldest first. */
  public List<Listed> jobs() {
    return ask(client::listJobs).stream()
        .flatMap(
            job ->
                JobTag.in(job.getJobName())
                    .map(
                        tag ->
                            new Listed(
                                job.getJobId(),
                                tag,
                                job.getJobState(),
                                Instant.ofEpochMilli(job.getStartTime())))
                    .stream())
        .sorted(Comparator.comparing(Listed::started))
        .toList();
  }

  /** Returns once the job has ended. */
  public void cancel(Listed job) {
    patiently(client.cancel(job.id));
    long deadline = System.nanoTime() + ENDS_WITHIN.toNanos();
    while (!ask(() -> client.getJobStatus(job.id)).isTerminalState()) {
      if (System.nanoTime() - deadline > 0) {
        throw new JobFailedException(
            "Flink cannot end the job " + job.id + ". See the cluster's log.");
      }
      Uninterruptibles.sleepUninterruptibly(BETWEEN_LOOKS);
    }
  }

  public Map<String, Object> accumulators(Listed job) {
    return job.isLive()
        ? ask(() -> client.getAccumulators(job.id))
        : RemoteCounts.finalOf(ask(() -> client.requestJobResult(job.id)));
  }

  public Tally tally(Listed job) {
    Tally tally = new Tally();
    new RemoteCounts(tally).update(accumulators(job));
    return tally;
  }

  /** Why a job that has ended has failed, if it has. */
  public Optional<JobFailedException> failure(Listed job) {
    return ask(() -> client.requestJobResult(job.id))
        .getSerializedThrowable()
        .map(FlinkFailures::of);
  }

  /** Submits the job that is to be this client's supervisor, and leaves it to itself. */
  public JobID leave(Submission job) {
    JobGraph graph = shipping(graph(job), job);
    return ask(() -> client.submitJob(graph), ENDS_WITHIN);
  }

  @Override
  public void close() {
    client.close();
  }

  @Override
  String nameOf(Submission job) {
    return new JobTag(job.name(), job.key(), supervisor).toString();
  }

  @Override
  FlinkJob submit(StreamGraph operators, Submission job, Tally tally) {
    JobGraph graph = shipping(operators, job);
    graph.setInitialClientHeartbeatTimeout(LONGEST_SILENCE.toMillis());
    return new SessionJob(ask(() -> client.submitJob(graph), ENDS_WITHIN), new RemoteCounts(tally));
  }

  /**
   * Our own jar comes first, so that no connector's copy of a library can replace a class of it.
   */
  private JobGraph shipping(StreamGraph operators, Submission job) {
    JobGraph graph = operators.getJobGraph(Thread.currentThread().getContextClassLoader());
    graph.addJars(
        UserJars.urls(
            Stream.of(List.of(product), UserJars.in(job.settings()), job.jars())
                .flatMap(List::stream)
                .distinct()
                .toList()));
    return graph;
  }

  private <C> ClusterClient<C> connect(ClusterClientFactory<C> factory, Configuration flink) {
    C id = factory.getClusterId(flink);
    if (id == null) {
      throw new RefusedException(
          "The mode "
              + settings.mode()
              + " needs the session's id. Set "
              + (settings.mode() == Mode.YARN_SESSION
                  ? "yarn.application.id"
                  : "kubernetes.cluster-id")
              + " in -confProp.");
    }
    try (ClusterDescriptor<C> descriptor = ClientFactories.describe(factory, flink)) {
      return descriptor.retrieve(id).getClusterClient();
    } catch (ClusterRetrieveException | RuntimeException e) {
      throw new RefusedException("Cannot reach " + settings + ": " + ClientFactories.cause(e), e);
    }
  }

  private <T> T ask(Callable<CompletableFuture<T>> question) {
    return ask(question, ANSWER_WITHIN);
  }

  private <T> T ask(Callable<CompletableFuture<T>> question, Duration patience) {
    try {
      return requireNonNull(Uninterruptibles.getUninterruptibly(question.call(), patience));
    } catch (Exception e) {
      throw unreachable(e);
    }
  }

  private JobFailedException unreachable(Throwable failure) {
    Throwable root = Throwables.getRootCause(failure);
    String cause =
        root instanceof TimeoutException
            ? "no answer in time"
            : String.valueOf(root.getMessage()).lines().findFirst().orElse("");
    return new OutageException("Cannot use " + settings + ": " + cause + ".", failure);
  }

  private final class SessionJob implements FlinkJob {
    private final JobID id;
    private final RemoteCounts counts;
    private final CompletableFuture<JobResult> result;

    SessionJob(JobID id, RemoteCounts counts) {
      this.id = id;
      this.counts = counts;
      this.result =
          client
              .requestJobResult(id)
              .exceptionally(
                  failure -> {
                    throw unreachable(failure);
                  });
    }

    @Override
    public CompletableFuture<JobResult> result() {
      return result;
    }

    @Override
    public void refresh() {
      if (result.isDone()) {
        if (!result.isCompletedExceptionally()) {
          counts.update(RemoteCounts.finalOf(result.join()));
        }
      } else if (counts.isDue()) {
        counts.update(ask(() -> client.getAccumulators(id)));
        // It fails if the job has just ended.
        ask(
            () ->
                client
                    .reportHeartbeat(id, System.currentTimeMillis() + LONGEST_SILENCE.toMillis())
                    .handle((none, failure) -> failure == null));
      }
    }

    @Override
    public CompletableFuture<?> cancel() {
      return client.cancel(id);
    }

    @Override
    public CompletableFuture<String> stopWithSavepoint(String folder) {
      return client.stopWithSavepoint(id, false, folder, SavepointFormatType.CANONICAL);
    }
  }
}
