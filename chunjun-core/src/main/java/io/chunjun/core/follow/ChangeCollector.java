package io.chunjun.core.follow;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.log.Layout;
import io.chunjun.core.log.LogListener;
import io.chunjun.core.log.LogReader;
import io.chunjun.core.log.LogReaders;
import io.chunjun.core.log.TableEvent;
import io.chunjun.core.row.RowBatch;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Gathers what a log's reader tells into batches.
 *
 * <p>Invariant: a batch has a commit only if it ends at a position, and no table changes its phase
 * inside a batch.
 */
final class ChangeCollector implements LogListener {
  /** A batch ends at the first position past this size, and anywhere past twice that. */
  private static final long FULL_AT_BYTES = 4 << 20;

  private static final Duration LEAST_WAIT = Duration.ofMillis(20);
  private static final Duration LONGEST_WAIT = Duration.ofMillis(250);

  /** Recording a position is a write, which a log on the target's own server would show again. */
  private static final Duration BETWEEN_IDLE_COMMITS = Duration.ofSeconds(2);

  private final List<Feed> feeds;
  private final LogReaders log;
  private final Map<TableName, Integer> positions = new HashMap<>();
  private final Map<Integer, Phase> phases = new HashMap<>();
  private final List<ChangeBatch> ready = new ArrayList<>();

  private Map<Integer, RowBatch> rows = new HashMap<>();
  private List<ChangeBatch.Run> runs = new ArrayList<>();
  private @Nullable OpenRun run;
  private long bytesOfRuns;
  private boolean cascades = true;

  private String firstOverlapEnd = "";
  private String position;
  private String committed;
  private boolean atPosition = true;
  private boolean hasUncommitted;
  private boolean isCaughtUp;
  private Instant upTo = Instant.EPOCH;
  private long batchStartNanos = System.nanoTime();
  private long committedAtNanos = System.nanoTime();
  private boolean halted;

  private record OpenRun(Layout layout, int table, RowBatch batch, int from, long bytesBefore) {}

  ChangeCollector(List<Feed> feeds, LogReaders log, String start) {
    this.feeds = feeds;
    this.log = log;
    this.position = start;
    this.committed = start;
    for (int table = 0; table < feeds.size(); table++) {
      Overlap overlap = feeds.get(table).overlap();
      positions.put(feeds.get(table).layout().name(), table);
      if (overlap.isOpen()) {
        phases.put(table, overlap.exact() ? Phase.COPIED : Phase.UNSURE);
      }
    }
    endOverlaps(end -> false);
  }

  boolean isHalted() {
    return halted;
  }

  /** Polls until there is something to pass on. */
  List<ChangeBatch> next(LogReader reader) {
    batchStartNanos = System.nanoTime();
    do {
      reader.poll(this);
    } while (wantsMore());
    if (!halted) {
      boolean isDue = since(committedAtNanos).compareTo(BETWEEN_IDLE_COMMITS) >= 0;
      boolean records = atPosition && (hasUncommitted || (isDue && !position.equals(committed)));
      cut(records ? new ChangeBatch.Commit(position, log.shown(position), List.of(), false) : null);
    }
    List<ChangeBatch> batches = List.copyOf(ready);
    ready.clear();
    return batches;
  }

  @Override
  public void begin(String at, Instant time) {
    isCaughtUp = false;
    cascades(true);
    if (!phases.isEmpty() && !log.isAtOrBefore(at, firstOverlapEnd)) {
      cut(null);
      endOverlaps(end -> !log.isAtOrBefore(at, end));
    }
  }

  @Override
  public RowBatch change(Layout layout) {
    atPosition = false;
    hasUncommitted = true;
    if (run == null || !run.layout.name().equals(layout.name())) {
      endRun();
      int table = requireNonNull(positions.get(layout.name()), "a table that is not followed");
      RowBatch batch = rows.computeIfAbsent(table, absent -> RowBatch.of(layout.columns()));
      run = new OpenRun(layout, table, batch, batch.size(), batch.byteSize());
    }
    return run.batch;
  }

  @Override
  public void cascades(boolean acted) {
    if (acted != cascades) {
      endRun();
      cascades = acted;
    }
  }

  @Override
  public void reached(String at, Instant time) {
    arrive(at, time);
    if (!halted && hasPassedOverlaps(at)) {
      halt(List.of());
    }
  }

  @Override
  public void tables(List<TableEvent> events, String at, Instant time) {
    arrive(at, time);
    if (!halted) {
      halt(events);
    }
  }

  @Override
  public void caughtUp() {
    isCaughtUp = true;
    if (atPosition) {
      upTo = Instant.now();
    }
  }

  @Override
  public boolean wantsMore() {
    long bytes = bytesOfRuns + (run == null ? 0 : run.batch.byteSize() - run.bytesBefore);
    if (halted || !atPosition) {
      return !halted && ready.isEmpty() && bytes < 2 * FULL_AT_BYTES;
    }
    Duration wait = isCaughtUp && hasUncommitted ? LEAST_WAIT : LONGEST_WAIT;
    return ready.isEmpty() && bytes < FULL_AT_BYTES && since(batchStartNanos).compareTo(wait) < 0;
  }

  private void arrive(String at, Instant time) {
    position = at;
    atPosition = true;
    upTo = Comparators.max(upTo, time);
  }

  /** True once, when the log has passed the last copy. */
  private boolean hasPassedOverlaps(String at) {
    if (!phases.isEmpty() && log.isAtOrBefore(firstOverlapEnd, at)) {
      cut(null);
      endOverlaps(end -> log.isAtOrBefore(end, at));
    }
    return phases.isEmpty() && !firstOverlapEnd.isEmpty();
  }

  private void endOverlaps(Predicate<String> isPassed) {
    phases.keySet().removeIf(table -> isPassed.test(feeds.get(table).overlap().until()));
    phases.keySet().stream()
        .map(table -> feeds.get(table).overlap().until())
        .reduce((one, other) -> log.isAtOrBefore(one, other) ? one : other)
        .ifPresent(first -> firstOverlapEnd = first);
  }

  private void halt(List<TableEvent> events) {
    cut(new ChangeBatch.Commit(position, log.shown(position), List.copyOf(events), true));
    halted = true;
  }

  private void cut(ChangeBatch.@Nullable Commit commit) {
    endRun();
    ready.add(new ChangeBatch(rows, runs, Map.copyOf(phases), commit, upTo));
    rows = new HashMap<>();
    runs = new ArrayList<>();
    bytesOfRuns = 0;
    if (commit != null) {
      committed = commit.position();
      committedAtNanos = System.nanoTime();
      hasUncommitted = false;
    }
  }

  private void endRun() {
    if (run != null) {
      runs.add(new ChangeBatch.Run(run.table, run.from, run.batch.size(), cascades));
      bytesOfRuns += run.batch.byteSize() - run.bytesBefore;
      run = null;
    }
  }

  private static Duration since(long nanos) {
    return Duration.ofNanos(System.nanoTime() - nanos);
  }
}
