package io.chunjun.clients.run;

import io.chunjun.clients.cluster.Cluster;
import io.chunjun.clients.job.ConfProp;
import io.chunjun.clients.job.ErrorLimit;
import io.chunjun.core.connector.RateLimit;
import io.chunjun.restore.Intent;
import io.chunjun.restore.RunBook;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How a run goes, from its job and its command line.
 *
 * @param name what {@code status} calls it
 * @param origin its file and its parameters
 * @param supervised whether the launcher runs on the cluster, where its state folder does not last
 */
public record RunOptions(
    String name,
    String origin,
    int parallelism,
    Intent intent,
    @Nullable String savepoint,
    RateLimit rate,
    ErrorLimit errors,
    ConfProp properties,
    Cluster cluster,
    boolean supervised) {
  /** Whether the job's tasks can reach its ledger. */
  public boolean reaches(RunBook book) {
    return cluster.isLocal() || book.isInTarget();
  }

  /** For a job whose output is its own, and that has nothing to go on with. */
  public RunOptions forOwnOutput() {
    return new RunOptions(
        name,
        origin,
        parallelism,
        Intent.AUTOMATIC,
        null,
        rate,
        errors,
        properties,
        cluster,
        supervised);
  }

  /** A job that asks for more slots than are free would only wait for them. */
  public int fitted(int wished, Consumer<String> notes) {
    int free = Math.max(1, cluster.freeSlots());
    if (free < wished) {
      notes.accept("The cluster has room for " + free + " of the job's " + wished + " channels.");
    }
    return Math.min(free, wished);
  }
}
