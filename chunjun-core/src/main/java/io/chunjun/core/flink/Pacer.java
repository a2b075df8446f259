package io.chunjun.core.flink;

import io.chunjun.core.connector.RateLimit;
import io.chunjun.core.row.RowBatch;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.connector.source.SourceEvent;

/**
 * Holds one reader to its share of the job's rate limit. Only {@link #await} is the fetcher's own.
 */
final class Pacer {
  private static final double NANOS_PER_SECOND = 1e9;

  /** Batches are cut so small that this many go out each second. */
  private static final int BATCHES_PER_SECOND = 20;

  /** Time lost between splits is made up for, but a long stall does not become a burst. */
  private static final long MOST_CREDIT_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** Tells a reader how many are at work, and so share the limit. */
  record Sharers(int count) implements SourceEvent {}

  private final RateLimit limit;
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile int sharers = 1;
  private long dueNanos;
  private boolean started;

  Pacer(RateLimit limit) {
    this.limit = limit;
  }

  void share(Sharers event) {
    sharers = event.count;
  }

  /** Called before a batch is filled. */
  void size(RowBatch batch) {
    if (!started) {
      started = true;
      dueNanos = System.nanoTime();
    }
    long parts = (long) sharers * BATCHES_PER_SECOND;
    batch.limit(
        limit.rows() == 0 ? Long.MAX_VALUE : limit.rows() / parts,
        limit.bytes() == 0 ? Long.MAX_VALUE : limit.bytes() / parts);
  }

  /** Waits until the batch may go out. */
  void await(RowBatch batch) {
    double seconds =
        sharers
            * Math.max(
                seconds(batch.size(), limit.rows()), seconds(batch.byteSize(), limit.bytes()));
    long now = System.nanoTime();
    dueNanos = Math.max(dueNanos, now - MOST_CREDIT_NANOS) + (long) (seconds * NANOS_PER_SECOND);
    Pause.unless(closed, Duration.ofNanos(dueNanos - now));
  }

  void close() {
    closed.countDown();
  }

  private static double seconds(long amount, long rate) {
    return rate == 0 ? 0 : (double) amount / rate;
  }
}
