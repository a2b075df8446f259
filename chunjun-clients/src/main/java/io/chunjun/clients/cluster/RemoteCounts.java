package io.chunjun.clients.cluster;

import com.google.common.base.Splitter;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.flink.Count;
import io.chunjun.core.flink.TableCounters;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.common.accumulators.AccumulatorHelper;
import org.apache.flink.runtime.jobmaster.JobResult;

/** Brings a job's accumulators into its tally. */
final class RemoteCounts {
  private static final long NANOS_BETWEEN_COUNTS = TimeUnit.SECONDS.toNanos(1);

  private final Tally tally;
  private final Map<String, AtomicLong> values = new HashMap<>();
  private final Set<String> warnings = new HashSet<>();

  private long askedAtNanos = System.nanoTime();

  RemoteCounts(Tally tally) {
    this.tally = tally;
  }

  /**
   * A cluster answers a question for accumulators from a cache, so only a job's result has the last
   * ones.
   */
  static Map<String, Object> finalOf(JobResult result) {
    try {
      return AccumulatorHelper.deserializeAndUnwrapAccumulators(
          result.getAccumulatorResults(), Thread.currentThread().getContextClassLoader());
    } catch (IOException | ClassNotFoundException e) {
      throw new JobFailedException("Cannot read the job's counts: " + e, e);
    }
  }

  /** Says yes about once a second, as each question is a call to the cluster. */
  boolean isDue() {
    boolean due = System.nanoTime() - askedAtNanos > NANOS_BETWEEN_COUNTS;
    if (due) {
      askedAtNanos = System.nanoTime();
    }
    return due;
  }

  void update(Map<String, Object> accumulators) {
    accumulators.forEach(
        (name, value) -> {
          List<String> parts = Splitter.on(' ').splitToList(name);
          if (parts.get(0).equals(TableCounters.WARNINGS) && warnings.add(name)) {
            tally.watchWarnings(() -> name.substring(TableCounters.WARNINGS.length() + 1));
          } else if (parts.size() == 3
              && parts.get(0).equals(Count.TABLE_GROUP)
              && value instanceof Long number) {
            values
                .computeIfAbsent(
                    name,
                    absent -> {
                      AtomicLong latest = new AtomicLong();
                      tally.watch(
                          Integer.parseInt(parts.get(1)), Count.valueOf(parts.get(2)), latest::get);
                      return latest;
                    })
                .set(number);
          }
        });
  }
}
