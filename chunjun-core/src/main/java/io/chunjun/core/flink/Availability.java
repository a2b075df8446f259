package io.chunjun.core.flink;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.connector.source.SourceReader;

/**
 * For a reader of Flink's that we can only wrap. It can lose the signal of its fetcher's failure,
 * as {@link FetchingReader} explains, and finds the failure when it is polled again.
 */
public final class Availability {
  private static final long LONGEST_WAIT_SECONDS = 10;

  private Availability() {}

  public static CompletableFuture<Void> of(SourceReader<?, ?> reader) {
    CompletableFuture<Void> signal = reader.isAvailable();
    if (signal.isDone()) {
      return signal;
    }
    return signal.copy().completeOnTimeout(null, LONGEST_WAIT_SECONDS, TimeUnit.SECONDS);
  }
}
