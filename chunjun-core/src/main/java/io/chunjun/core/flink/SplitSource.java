package io.chunjun.core.flink;

import io.chunjun.core.connector.RateLimit;
import io.chunjun.core.connector.ReadOrder;
import io.chunjun.core.connector.ReadTask;
import io.chunjun.core.connector.ReaderFactory;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.json.Json;
import io.chunjun.core.plugin.Packed;
import io.chunjun.core.row.Event;
import io.chunjun.core.row.Lane;
import java.io.Serializable;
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

/**
 * Turns a connector's "plan splits, read one" into a Flink source.
 *
 * <p>Invariant: its checkpoints hold only the run's id. What is left to read comes from the ledger,
 * which is never behind a checkpoint, so no restore can skip or repeat a split. Where no ledger can
 * know, as in SQL, see {@link #checkpointed}.
 */
public final class SplitSource implements Source<Event, LaneSplit, Json> {
  private static final long serialVersionUID = 1L;

  private final List<SourceTable> tables;
  private final String run;
  private final RateLimit limit;
  private final boolean endless;
  private final List<LaneSplit> splits;
  private final Packed<ReaderFactory> readers;
  private final Traits traits;

  /**
   * How it runs.
   *
   * @param tails whether the first split of its table never ends, and follows all others
   * @param tally with checkpoints that keep its splits, the number under which it is counted
   */
  record Traits(CommitPoints.Keeping keeping, boolean tails, int tally, long commitMillis)
      implements Serializable {}

  private SplitSource(
      List<SourceTable> tables, ReadTask task, ReaderFactory readers, Traits traits) {
    this.tables = List.copyOf(tables);
    this.run = task.run();
    this.limit = task.limit();
    this.endless = task.endless();
    this.readers = Packed.of(readers);
    this.traits = traits;
    this.splits =
        task.lanes().stream()
            .map(lane -> new LaneSplit(lane, stageOf(lane.lane(), task, traits), Map.of()))
            .sorted(Comparator.comparingInt(LaneSplit::stage))
            .toList();
  }

  private SplitSource(SplitSource plain, Traits traits) {
    this.tables = plain.tables;
    this.run = plain.run;
    this.limit = plain.limit;
    this.endless = plain.endless;
    this.readers = plain.readers;
    this.splits = plain.splits;
    this.traits = traits;
  }

  public static SplitSource of(List<SourceTable> tables, ReadTask task, ReaderFactory readers) {
    return new SplitSource(
        tables,
        task,
        readers,
        new Traits(CommitPoints.Keeping.LEDGER, false, 0, commitMillis(task)));
  }

  /** The source of a {@link Subscription}, whose first split is its tail. */
  public static SplitSource tailing(SourceTable table, ReadTask task, ReaderFactory readers) {
    return new SplitSource(
        List.of(table),
        task,
        readers,
        new Traits(CommitPoints.Keeping.LEDGER, true, 0, commitMillis(task)));
  }

  /** The same source, for a job that takes no checkpoints. */
  public SplitSource withoutCheckpoints() {
    return new SplitSource(
        this,
        new Traits(
            CommitPoints.Keeping.LEDGER_WITHOUT_CHECKPOINTS, traits.tails, 0, traits.commitMillis));
  }

  /**
   * The same source, with checkpoints that hold what is left to read. The rows up to each commit
   * point go out between two barriers, so no checkpoint covers a part of them. All its tables are
   * counted as one.
   */
  public SplitSource checkpointed(int tally) {
    return new SplitSource(
        this, new Traits(CommitPoints.Keeping.CHECKPOINTS, traits.tails, tally, 0));
  }

  /** For reading outside a source, as a lookup does. */
  public Packed<ReaderFactory> readers() {
    return readers;
  }

  @Override
  public Boundedness getBoundedness() {
    return endless ? Boundedness.CONTINUOUS_UNBOUNDED : Boundedness.BOUNDED;
  }

  @Override
  public SourceReader<Event, LaneSplit> createReader(SourceReaderContext context) {
    LaneFetcher fetcher =
        new LaneFetcher(
            tables, readers.unpack().openReader(), new Pacer(limit), traits, getBoundedness());
    return isCheckpointed()
        ? new CheckpointedReader(
            fetcher, new TableCounters(context.metricGroup(), table -> traits.tally), context)
        : new LaneReader(
            fetcher, new TableCounters(context.metricGroup(), table -> table), context);
  }

  @Override
  public SplitEnumerator<LaneSplit, Json> createEnumerator(
      SplitEnumeratorContext<LaneSplit> context) {
    return enumerator(context, splits);
  }

  @Override
  public SplitEnumerator<LaneSplit, Json> restoreEnumerator(
      SplitEnumeratorContext<LaneSplit> context, Json state) {
    if (isCheckpointed()) {
      return enumerator(
          context, state.list("pending", Json.class).stream().map(LaneSplit::parse).toList());
    } else if (!state.text("run").equals(run)) {
      throw new JobFailedException("The checkpoint belongs to another run.");
    }
    return createEnumerator(context);
  }

  @Override
  public SimpleVersionedSerializer<LaneSplit> getSplitSerializer() {
    return new JsonSerializer<>(LaneSplit::json, LaneSplit::parse);
  }

  @Override
  public SimpleVersionedSerializer<Json> getEnumeratorCheckpointSerializer() {
    return new JsonSerializer<>(state -> state, state -> state);
  }

  private LaneEnumerator enumerator(
      SplitEnumeratorContext<LaneSplit> context, List<LaneSplit> left) {
    return new LaneEnumerator(
        context,
        pending ->
            new Json()
                .with("run", run)
                .with(
                    "pending",
                    isCheckpointed() ? pending.stream().map(LaneSplit::json).toList() : null),
        left,
        readers.unpack(),
        traits.tails,
        isCheckpointed() && context.currentParallelism() > 1
            ? LaneEnumerator.Handover.AT_CHECKPOINT
            : LaneEnumerator.Handover.AT_COMMIT);
  }

  private boolean isCheckpointed() {
    return traits.keeping == CommitPoints.Keeping.CHECKPOINTS;
  }

  private static long commitMillis(ReadTask task) {
    return task.orders().stream().mapToLong(ReadOrder::commitMillis).max().orElse(0);
  }

  private static int stageOf(Lane lane, ReadTask task, Traits traits) {
    if (traits.tails) {
      return lane.split() == 0 ? 1 : 0;
    }
    return task.endless() ? 0 : task.orders().get(lane.table()).stage();
  }
}
