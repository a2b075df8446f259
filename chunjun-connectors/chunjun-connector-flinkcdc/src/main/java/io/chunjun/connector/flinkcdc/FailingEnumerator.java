package io.chunjun.connector.flinkcdc;

import java.util.List;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.jspecify.annotations.Nullable;

/** Fails a job as it starts. Flink only logs a failure to restore an enumerator, and goes on. */
record FailingEnumerator<S extends SourceSplit, C>(RuntimeException failure, C checkpoint)
    implements SplitEnumerator<S, C> {
  @Override
  public void start() {
    throw failure;
  }

  @Override
  public void handleSplitRequest(int reader, @Nullable String host) {}

  @Override
  public void addSplitsBack(List<S> splits, int reader) {}

  @Override
  public void addReader(int reader) {}

  @Override
  public C snapshotState(long id) {
    return checkpoint;
  }

  @Override
  public void close() {}
}
