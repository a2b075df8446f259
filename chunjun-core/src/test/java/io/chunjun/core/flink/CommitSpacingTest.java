package io.chunjun.core.flink;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.core.row.Event;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class CommitSpacingTest {
  private static final Optional<Event.Position> POINT =
      Optional.of(new Event.Position("1", "", ""));

  private final AtomicLong now = new AtomicLong();
  private final CommitSpacing spacing = new CommitSpacing(Duration.ofNanos(10), now::get);

  @Test
  void anEarlyPointComesLaterIfTheSourceIsIdle() {
    assertThat(spacing.due(POINT, true, true)).isEmpty();
    now.set(10);
    assertThat(spacing.due(Optional.empty(), false, true)).isEqualTo(POINT);
    assertThat(spacing.due(POINT, true, true)).isEmpty();
  }

  @Test
  void aPointThatRowsHavePassedNeverComes() {
    assertThat(spacing.due(POINT, true, true)).isEmpty();
    now.set(10);
    assertThat(spacing.due(Optional.empty(), true, true)).isEmpty();
    assertThat(spacing.due(Optional.empty(), false, true)).isEmpty();
  }

  @Test
  void theEndOfASplitIsAsItsReaderSays() {
    assertThat(spacing.due(POINT, true, true)).isEmpty();
    assertThat(spacing.due(Optional.empty(), false, false)).isEmpty();
    assertThat(spacing.due(POINT, true, false)).isEqualTo(POINT);
  }
}
