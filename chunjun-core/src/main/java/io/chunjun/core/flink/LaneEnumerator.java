package io.chunjun.core.flink;

import static java.util.Objects.requireNonNull;

import io.chunjun.core.connector.ReadTask;
import io.chunjun.core.connector.ReaderFactory;
import io.chunjun.core.json.Json;
import io.chunjun.core.row.Lane;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.jspecify.annotations.Nullable;

/**
 * Hands out splits, one to a reader at a time, and keeps open the view that they share.
 *
 * <p>Invariant: a split starts only when every split of a lower stage is committed. A reader asks
 * for more after it has emitted its split's end, and the sink chained to it commits on that event.
 * Where no sink is chained, a checkpoint that was begun while every reader was idle must have
 * completed.
 */
final class LaneEnumerator implements SplitEnumerator<LaneSplit, Json> {
  private static final long NEVER = Long.MAX_VALUE;

  /** What shows that the rows of a stage have arrived. */
  enum Handover {
    AT_COMMIT,
    AT_CHECKPOINT
  }

  /** The commit point with which a split before a tail has ended. */
  record Ended(Lane lane, String point) implements SourceEvent {}

  private final SplitEnumeratorContext<LaneSplit> context;
  private final Handover handover;
  private final ReaderFactory readers;
  private final boolean tails;
  private final Map<Lane, String> ends = new HashMap<>();
  private final Function<Collection<LaneSplit>, Json> state;
  private final Deque<LaneSplit> pending;
  private final Map<Integer, LaneSplit> running = new HashMap<>();
  private final Deque<Integer> idle = new ArrayDeque<>();
  private ReaderFactory.SharedView view = Map::of;
  private long idleSinceCheckpoint = NEVER;
  private boolean settled;
  private int sharers;

  LaneEnumerator(
      SplitEnumeratorContext<LaneSplit> context,
      Function<Collection<LaneSplit>, Json> state,
      List<LaneSplit> splits,
      ReaderFactory readers,
      boolean tails,
      Handover handover) {
    this.context = context;
    this.handover = handover;
    this.state = state;
    this.pending = new ArrayDeque<>(splits);
    this.readers = readers;
    this.tails = tails;
  }

  @Override
  public void start() {
    view = readers.openSharedView();
  }

  @Override
  public void handleSourceEvent(int reader, SourceEvent event) {
    if (event instanceof Ended ended) {
      ends.put(ended.lane, ended.point);
    }
  }

  @Override
  public void handleSplitRequest(int reader, @Nullable String host) {
    running.remove(reader);
    idle.add(reader);
    handOut();
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) {
    if (checkpoint >= idleSinceCheckpoint && !settled) {
      settled = true;
      handOut();
    }
  }

  private void handOut() {
    List<Integer> starting = new ArrayList<>();
    while (!idle.isEmpty() && (pending.isEmpty() || mayStart(pending.getFirst()))) {
      int next = idle.removeFirst();
      if (pending.isEmpty()) {
        context.signalNoMoreSplits(next);
      } else {
        LaneSplit split = pending.removeFirst();
        running.put(next, isTail(split) ? beginTail(split) : split.seeing(view.tokens()));
        starting.add(next);
      }
    }
    // Those at work share the rate limit, and learn their share before their split.
    Collection<Integer> unaware = running.size() == sharers ? starting : running.keySet();
    sharers = running.size();
    unaware.forEach(busy -> context.sendEventToSourceReader(busy, new Pacer.Sharers(sharers)));
    starting.forEach(next -> context.assignSplit(requireNonNull(running.get(next)), next));
  }

  @Override
  public void addSplitsBack(List<LaneSplit> splits, int reader) {
    running.remove(reader);
    idle.remove(reader);
    idleSinceCheckpoint = NEVER;
    settled = false;
    for (int i = splits.size() - 1; i >= 0; i--) {
      pending.addFirst(splits.get(i));
    }
  }

  @Override
  public void addReader(int reader) {}

  @Override
  public Json snapshotState(long checkpoint) {
    if (idle.size() == context.currentParallelism()) {
      idleSinceCheckpoint = Math.min(idleSinceCheckpoint, checkpoint);
    }
    return state.apply(pending);
  }

  @Override
  public void close() {
    view.close();
  }

  private boolean isTail(LaneSplit split) {
    return tails && split.lane().split() == 0;
  }

  private LaneSplit beginTail(LaneSplit tail) {
    view.beforeTail();
    ReadTask.Assignment planned = tail.assignment();
    return new LaneSplit(
        new ReadTask.Assignment(
            tail.lane(), readers.tailAfter(planned.split(), ends.values()), planned.position()),
        tail.stage(),
        Map.of());
  }

  private boolean mayStart(LaneSplit split) {
    return (handover == Handover.AT_COMMIT || split.stage() == 0 || settled)
        && running.values().stream().allMatch(other -> other.stage() >= split.stage());
  }
}
