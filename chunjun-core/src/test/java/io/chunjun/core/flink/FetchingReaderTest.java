package io.chunjun.core.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.fetcher.SingleThreadFetcherManager;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class FetchingReaderTest {
  private final CountDownLatch mayFail = new CountDownLatch(1);

  private record Split(String splitId) implements SourceSplit {}

  @Test
  void aFetcherThatFailsJustAfterFlinksCheckStillFailsTheTask() throws Exception {
    SingleThreadFetcherManager<String, Split> fetchers =
        new SingleThreadFetcherManager<>(Failing::new) {
          @Override
          public void checkErrors() {
            super.checkErrors();
            mayFail.countDown();
            getQueue().getAvailabilityFuture().orTimeout(1, TimeUnit.MINUTES).join();
          }
        };
    try (FetchingReader<String, String, Split> reader =
        new FetchingReader<>(fetchers, (record, output, split) -> {}, context()) {
          @Override
          protected void onSplitFinished(Map<String, Split> finished) {}
        }) {
      reader.addSplits(List.of(new Split("only")));

      assertThatThrownBy(() -> reader.pollNext(null)).hasRootCauseMessage("the peer is gone");
    }
  }

  @Test
  @Tag("slow")
  void aWrappedReaderIsPolledAgainWithoutASignal() {
    CompletableFuture<Void> lost = new CompletableFuture<>();
    SourceReader<?, ?> silent =
        Reflection.newProxy(SourceReader.class, (proxy, method, arguments) -> lost);

    assertThat(Availability.of(silent)).succeedsWithin(Duration.ofMinutes(1));
    assertThat(lost).isNotDone();
  }

  /** A stand-in for Flink's, with metrics that go nowhere. */
  private static SourceReaderContext context() {
    return Reflection.newProxy(
        SourceReaderContext.class,
        (proxy, method, arguments) -> UnregisteredMetricsGroup.createSourceReaderMetricGroup());
  }

  private final class Failing implements SplitReader<String, Split> {
    @Override
    public RecordsWithSplitIds<String> fetch() {
      Uninterruptibles.awaitUninterruptibly(mayFail);
      throw new IllegalStateException("the peer is gone");
    }

    @Override
    public void handleSplitsChanges(SplitsChange<Split> change) {}

    @Override
    public void wakeUp() {}

    @Override
    public void close() {}
  }
}
