package io.chunjun.core.flink;

import io.chunjun.core.connector.ReadOrder;
import io.chunjun.core.connector.ReaderFactory;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.Split;
import io.chunjun.core.plugin.Packed;
import io.chunjun.core.row.Event;
import io.chunjun.core.row.Lane;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Turns a connector's "plan splits, read one" into a Flink source. */
public final class SplitSource<S extends Serializable>
    implements Source<Event, LaneSplit, SplitSource.Pending> {
  private static final long serialVersionUID = 1L;

  /** The splits that no reader has yet. */
  record Pending(List<LaneSplit> splits) implements Serializable {}

  private final List<SourceTable> tables;
  private final Pending plan;
  private final Packed<ReaderFactory<S>> readers;

  private SplitSource(List<SourceTable> tables, Pending plan, ReaderFactory<S> readers) {
    this.tables = List.copyOf(tables);
    this.plan = plan;
    this.readers = Packed.of(readers);
  }

  /** Within a stage, splits are handed out in the order given. */
  public static <S extends Serializable> Source<Event, ?, ?> of(
      List<SourceTable> tables,
      List<ReadOrder> orders,
      List<Split<S>> splits,
      ReaderFactory<S> readers) {
    int[] counts = new int[tables.size()];
    List<LaneSplit> plan = new ArrayList<>();
    for (Split<S> split : splits) {
      Lane lane = new Lane(split.table(), counts[split.table()]++);
      int stage = orders.get(split.table()).stage();
      plan.add(new LaneSplit(lane, stage, split.endless(), Packed.of(split.payload()), Map.of()));
    }
    plan.sort(Comparator.comparingInt(LaneSplit::stage));
    return new SplitSource<>(tables, new Pending(plan), readers);
  }

  @Override
  public Boundedness getBoundedness() {
    return plan.splits.stream().anyMatch(LaneSplit::endless)
        ? Boundedness.CONTINUOUS_UNBOUNDED
        : Boundedness.BOUNDED;
  }

  @Override
  public SourceReader<Event, LaneSplit> createReader(SourceReaderContext context) {
    return new LaneReader(new LaneFetcher<>(tables, readers.unpack().openReader()), context);
  }

  @Override
  public SplitEnumerator<LaneSplit, Pending> createEnumerator(
      SplitEnumeratorContext<LaneSplit> context) {
    return restoreEnumerator(context, plan);
  }

  @Override
  public SplitEnumerator<LaneSplit, Pending> restoreEnumerator(
      SplitEnumeratorContext<LaneSplit> context, Pending pending) {
    return new LaneEnumerator(context, pending.splits, readers.unpack()::openSharedView);
  }

  @Override
  public SimpleVersionedSerializer<LaneSplit> getSplitSerializer() {
    return new JavaSerializer<>(LaneSplit.class);
  }

  @Override
  public SimpleVersionedSerializer<Pending> getEnumeratorCheckpointSerializer() {
    return new JavaSerializer<>(Pending.class);
  }
}
