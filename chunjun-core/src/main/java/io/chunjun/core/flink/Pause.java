package io.chunjun.core.flink;

import io.chunjun.core.error.JobFailedException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A reader's wait, which closing the reader breaks off. */
public final class Pause {
  private Pause() {}

  /** Throws if the latch opens, since a closed reader must not look as if it had ended. */
  public static void unless(CountDownLatch closed, Duration time) {
    try {
      if (closed.await(time.toNanos(), TimeUnit.NANOSECONDS)) {
        throw new JobFailedException("The reader was closed.");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new JobFailedException("The reader was interrupted.", e);
    }
  }
}
