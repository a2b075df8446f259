package io.chunjun.connector.mysql.log;

import static org.awaitility.Awaitility.await;

import io.chunjun.core.log.Layout;
import io.chunjun.core.log.LogListener;
import io.chunjun.core.log.LogReader;
import io.chunjun.core.log.TableEvent;
import io.chunjun.core.row.RowBatch;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Counts changes without keeping them, and lets a poll end as soon as a test has seen enough. */
final class Tally implements LogListener {
  final List<TableEvent> events = new ArrayList<>();
  final List<String> begins = new ArrayList<>();
  long changes;
  long withoutCascades;
  String position;
  boolean caughtUp;

  private RowBatch batch;
  private Layout layout;
  private boolean cascades;
  private BooleanSupplier enough;

  void poll(LogReader reader, BooleanSupplier until) {
    enough = until;
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(1))
        .atMost(Duration.ofMinutes(3))
        .until(
            () -> {
              reader.poll(this);
              return until.getAsBoolean();
            });
  }

  @Override
  public void begin(String at, Instant time) {
    begins.add(at);
    cascades = true;
  }

  @Override
  public RowBatch change(Layout table) {
    changes++;
    if (table != layout || (changes % 256 == 0 && batch.isFull())) {
      layout = table;
      batch = RowBatch.of(table.columns());
    }
    withoutCascades += cascades ? 0 : 1;
    return batch;
  }

  @Override
  public void cascades(boolean acted) {
    cascades = acted;
  }

  @Override
  public void reached(String at, Instant time) {
    position = at;
  }

  @Override
  public void tables(List<TableEvent> happened, String at, Instant time) {
    events.addAll(happened);
    position = at;
  }

  @Override
  public void caughtUp() {
    caughtUp = true;
  }

  @Override
  public boolean wantsMore() {
    return !enough.getAsBoolean();
  }
}
