package io.chunjun.core.flink;

import io.chunjun.core.row.Event;
import java.time.Duration;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Passes over a reader's commit points until some time has gone by since the last commit.
 *
 * <p>Invariant: a point is given only if no row has come after it.
 */
final class CommitSpacing {
  private final long nanos;
  private final LongSupplier clock;
  private Event.@Nullable Position waiting;
  private long last;

  CommitSpacing(Duration least, LongSupplier clock) {
    this.nanos = least.toNanos();
    this.clock = clock;
    this.last = clock.getAsLong();
  }

  /** Asked after each fill. A split's last point, or the lack of one, always counts as it is. */
  Optional<Event.Position> due(Optional<Event.Position> offered, boolean hasRows, boolean goesOn) {
    if (offered.isPresent() || hasRows || !goesOn) {
      waiting = offered.orElse(null);
    }
    if (goesOn && (waiting == null || clock.getAsLong() - last < nanos)) {
      return Optional.empty();
    }
    Optional<Event.Position> due = Optional.ofNullable(waiting);
    waiting = null;
    last = clock.getAsLong();
    return due;
  }
}
