package io.chunjun.core.logrows;

import static java.util.Objects.requireNonNull;

import io.chunjun.core.log.Layout;
import io.chunjun.core.log.LogListener;
import io.chunjun.core.log.TableEvent;
import io.chunjun.core.row.RowBatch;
import java.time.Instant;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Collects what a log's reader tells, one batch at a time, and says when to commit.
 *
 * <p>Invariant: a boundary covers exactly the changes that came before it.
 */
final class Intake implements LogListener {
  /** Changes of many tables in turn are as many small batches, each with room for more. */
  private static final int MOST_TURNS = 256;

  private static final long NANOS_WHEN_CAUGHT_UP = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long NANOS_WHEN_BEHIND = TimeUnit.SECONDS.toNanos(1);
  private static final long NANOS_WHEN_IDLE = TimeUnit.SECONDS.toNanos(2);
  private static final long NANOS_WHEN_STILL = TimeUnit.SECONDS.toNanos(5);

  /** Table events, and the position after them. */
  record Events(List<TableEvent> events, String position) {}

  private final IdentityHashMap<Layout, RowBatch> batches = new IdentityHashMap<>();
  private final List<Change> changes = new ArrayList<>();
  private final boolean countsTurns;

  /** Only a commit shows that a store has lost its ledger, and with it its rows. */
  private final boolean commitsWhenStill;

  private RowBatch model = RowBatch.of(List.of());
  private RowBatch current = model;
  private long bytesOfOthers;
  private int turns;
  private Change.Transaction transaction;
  private String boundary;

  /** How many of this batch's changes the boundary covers; -1 if an earlier batch went past it. */
  private int covered;

  private @Nullable Events events;
  private String committed;
  private long committedAtNanos = System.nanoTime();
  private boolean hasUncommitted;
  private boolean drained;
  private volatile @Nullable Instant caughtUpAt;

  Intake(String position, RowForm form, boolean commitsWhenStill) {
    this.commitsWhenStill = commitsWhenStill;
    this.boundary = position;
    this.committed = position;
    this.transaction = new Change.Transaction(position, Instant.EPOCH);
    this.countsTurns = !form.isFixed();
  }

  /** Begins a batch that is full as soon as the model would be. */
  void start(RowBatch limits) {
    covered = isAtBoundary() ? 0 : -1;
    model = limits;
    current = limits;
    bytesOfOthers = 0;
    turns = 0;
    events = null;
    batches.clear();
    changes.clear();
  }

  List<Change> changes() {
    return changes;
  }

  Optional<Events> events() {
    return Optional.ofNullable(events);
  }

  /** Makes the place after the events the boundary. */
  void passEvents() {
    boundary = requireNonNull(events).position;
    covered = changes.size();
  }

  /** Forgets the changes after the boundary, if none of them has gone out. */
  boolean backToBoundary() {
    if (covered >= 0) {
      changes.subList(covered, changes.size()).clear();
    }
    return covered >= 0;
  }

  boolean isCommitDue() {
    if (!isAtBoundary()) {
      return false;
    } else if (!hasUncommitted && boundary.equals(committed)) {
      return commitsWhenStill && System.nanoTime() - committedAtNanos >= NANOS_WHEN_STILL;
    }
    long withRows = drained ? NANOS_WHEN_CAUGHT_UP : NANOS_WHEN_BEHIND;
    return System.nanoTime() - committedAtNanos >= (hasUncommitted ? withRows : NANOS_WHEN_IDLE);
  }

  /** Returns the boundary, which must cover all changes. */
  String commit() {
    committed = boundary;
    committedAtNanos = System.nanoTime();
    hasUncommitted = false;
    return boundary;
  }

  Optional<Instant> caughtUpAt() {
    return Optional.ofNullable(caughtUpAt);
  }

  @Override
  public void begin(String position, Instant time) {
    transaction = new Change.Transaction(position, time);
    if (caughtUpAt == null) {
      caughtUpAt = time;
    }
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Each table has one batch.
  public RowBatch change(Layout table) {
    RowBatch rows = batches.computeIfAbsent(table, absent -> model.sibling(table.columns()));
    if (rows != current) {
      bytesOfOthers += current.byteSize() - rows.byteSize();
      current = rows;
      turns++;
    }
    changes.add(new Change(table, rows, rows.size(), transaction));
    hasUncommitted = true;
    drained = false;
    return rows;
  }

  @Override
  public void cascades(boolean acted) {}

  @Override
  public void reached(String position, Instant time) {
    boundary = position;
    covered = changes.size();
    advanceTo(time);
  }

  @Override
  public void tables(List<TableEvent> told, String position, Instant time) {
    events = new Events(told, position);
    advanceTo(time);
  }

  @Override
  public void caughtUp() {
    drained = true;
    advanceTo(Instant.now());
  }

  @Override
  public boolean wantsMore() {
    boolean full =
        !changes.isEmpty()
            && (current.isFull()
                || (bytesOfOthers > 0
                    && bytesOfOthers + current.byteSize() >= RowBatch.FULL_AT_BYTES)
                || (countsTurns ? turns : batches.size()) >= MOST_TURNS);
    return events == null && !full && !isCommitDue();
  }

  private boolean isAtBoundary() {
    return covered == changes.size();
  }

  private void advanceTo(Instant time) {
    Instant last = caughtUpAt;
    if (last == null || time.isAfter(last)) {
      caughtUpAt = time;
    }
  }
}
