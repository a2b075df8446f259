package io.chunjun.core.follow;

import io.chunjun.core.flink.JsonSerializer;
import io.chunjun.core.json.Json;
import io.chunjun.core.log.LogReader;
import io.chunjun.core.log.LogReaders;
import io.chunjun.core.log.LogTask;
import io.chunjun.core.plugin.Packed;
import io.chunjun.core.row.Event;
import java.util.List;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/**
 * A database's log as a Flink source of one task. It ends where the launcher has work to do.
 *
 * <p>Invariant: it keeps no state, as the ledger has the position. It acknowledges a position only
 * after a checkpoint, which the chained sink passes only when it has committed that position.
 */
public final class ChangeSource implements Source<Event, ChangeSource.WholeLog, Json> {
  private static final long serialVersionUID = 1L;

  private final Packed<LogReaders> readers;
  private final LogTask task;
  private final List<Feed> feeds;

  /** The one split. */
  record WholeLog() implements SourceSplit {
    @Override
    public String splitId() {
      return "log";
    }
  }

  public ChangeSource(LogReaders readers, LogTask task, List<Feed> feeds) {
    this.readers = Packed.of(readers);
    this.task = task;
    this.feeds = List.copyOf(feeds);
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<Event, WholeLog> createReader(SourceReaderContext context) {
    LogReaders log = readers.unpack();
    LogReader reader = log.open(task);
    reader.acknowledge(task.position());
    return new ChangeSourceReader(
        reader, new ChangeCollector(feeds, log, task.position()), context);
  }

  @Override
  public SplitEnumerator<WholeLog, Json> createEnumerator(
      SplitEnumeratorContext<WholeLog> context) {
    return new SplitEnumerator<>() {
      @Override
      public void addReader(int reader) {
        context.assignSplit(new WholeLog(), reader);
        context.signalNoMoreSplits(reader);
      }

      @Override
      public Json snapshotState(long checkpoint) {
        return new Json();
      }

      @Override
      public void start() {}

      @Override
      public void handleSplitRequest(int reader, @Nullable String host) {}

      @Override
      public void addSplitsBack(List<WholeLog> splits, int reader) {}

      @Override
      public void close() {}
    };
  }

  @Override
  public SplitEnumerator<WholeLog, Json> restoreEnumerator(
      SplitEnumeratorContext<WholeLog> context, Json state) {
    return createEnumerator(context);
  }

  @Override
  public SimpleVersionedSerializer<WholeLog> getSplitSerializer() {
    return new JsonSerializer<>(split -> new Json(), json -> new WholeLog());
  }

  @Override
  public SimpleVersionedSerializer<Json> getEnumeratorCheckpointSerializer() {
    return new JsonSerializer<>(state -> state, state -> state);
  }
}
