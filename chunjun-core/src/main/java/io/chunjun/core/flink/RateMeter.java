package io.chunjun.core.flink;

import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Meter;

/** A counter's growth for each second, between two looks that are at least a second apart. */
final class RateMeter implements Meter {
  private static final double NANOS_PER_SECOND = 1e9;

  private final Counter counter;
  private long lastNanos = System.nanoTime();
  private long lastCount;
  private double rate;

  RateMeter(Counter counter) {
    this.counter = counter;
  }

  @Override
  public void markEvent() {
    counter.inc();
  }

  @Override
  public void markEvent(long count) {
    counter.inc(count);
  }

  @Override
  public synchronized double getRate() {
    long now = System.nanoTime();
    if (now - lastNanos >= NANOS_PER_SECOND) {
      long count = counter.getCount();
      rate = (count - lastCount) * NANOS_PER_SECOND / (now - lastNanos);
      lastCount = count;
      lastNanos = now;
    }
    return rate;
  }

  @Override
  public long getCount() {
    return counter.getCount();
  }
}
