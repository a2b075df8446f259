package io.chunjun.core.flink;

import io.chunjun.core.connector.RateLimit;
import io.chunjun.core.connector.ReadTask;
import io.chunjun.core.connector.ReaderFactory;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.plugin.Packed;
import io.chunjun.core.row.Event;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * Turns a connector's "plan splits, read one" into a Flink source.
 *
 * <p>Invariant: its checkpoints hold only the run's id. What is left to read comes from the ledger,
 * which is never behind a checkpoint, so no restore can skip or repeat a split.
 */
public final class SplitSource<S extends Serializable> implements Source<Event, LaneSplit, String> {
  private static final long serialVersionUID = 1L;

  private final List<SourceTable> tables;
  private final String run;
  private final RateLimit limit;
  private final boolean endless;
  private final List<LaneSplit> splits = new ArrayList<>();
  private final Packed<ReaderFactory<S>> readers;

  private SplitSource(List<SourceTable> tables, ReadTask task, ReaderFactory<S> readers) {
    this.tables = List.copyOf(tables);
    this.run = task.run();
    this.limit = task.limit();
    this.endless = task.endless();
    this.readers = Packed.of(readers);
  }

  /** {@code payloads} gives what the connector's reader needs in order to read a lane. */
  public static <S extends Serializable> Source<Event, ?, ?> of(
      List<SourceTable> tables,
      ReadTask task,
      Function<ReadTask.Assignment, S> payloads,
      ReaderFactory<S> readers) {
    SplitSource<S> source = new SplitSource<>(tables, task, readers);
    for (ReadTask.Assignment assignment : task.lanes()) {
      int stage = source.endless ? 0 : task.orders().get(assignment.lane().table()).stage();
      source.splits.add(
          new LaneSplit(assignment.lane(), stage, Packed.of(payloads.apply(assignment)), Map.of()));
    }
    source.splits.sort(Comparator.comparingInt(LaneSplit::stage));
    return source;
  }

  @Override
  public Boundedness getBoundedness() {
    return endless ? Boundedness.CONTINUOUS_UNBOUNDED : Boundedness.BOUNDED;
  }

  @Override
  public SourceReader<Event, LaneSplit> createReader(SourceReaderContext context) {
    return new LaneReader(
        new LaneFetcher<>(tables, readers.unpack().openReader(), new Pacer(limit)), context);
  }

  @Override
  public SplitEnumerator<LaneSplit, String> createEnumerator(
      SplitEnumeratorContext<LaneSplit> context) {
    return new LaneEnumerator(context, run, splits, readers.unpack()::openSharedView);
  }

  @Override
  public SplitEnumerator<LaneSplit, String> restoreEnumerator(
      SplitEnumeratorContext<LaneSplit> context, String restored) {
    if (!restored.equals(run)) {
      throw new JobFailedException("The checkpoint belongs to another run.");
    }
    return createEnumerator(context);
  }

  @Override
  public SimpleVersionedSerializer<LaneSplit> getSplitSerializer() {
    return new JavaSerializer<>(LaneSplit.class);
  }

  @Override
  public SimpleVersionedSerializer<String> getEnumeratorCheckpointSerializer() {
    return new JavaSerializer<>(String.class);
  }
}
