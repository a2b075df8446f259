package io.chunjun.connector.postgresql.log;

import io.chunjun.core.log.Layout;
import io.chunjun.core.log.LogListener;
import io.chunjun.core.log.TableEvent;
import io.chunjun.core.row.RowBatch;
import java.time.Instant;
import java.util.List;

/** Passes a reader's calls on, and notes where that came to rest. */
class Relay implements LogListener {
  private final LogListener next;
  private boolean inTransaction;
  private boolean level;
  private String idleAt = "0/0";

  Relay(LogListener next) {
    this.next = next;
  }

  boolean isLevel() {
    return level;
  }

  /** The last position that was told outside a transaction, and so after a look at the catalog. */
  String idleAt() {
    return idleAt;
  }

  @Override
  public void begin(String position, Instant time) {
    inTransaction = true;
    level = false;
    next.begin(position, time);
  }

  @Override
  public RowBatch change(Layout table) {
    return next.change(table);
  }

  @Override
  public void cascades(boolean acted) {
    next.cascades(acted);
  }

  @Override
  public void reached(String position, Instant time) {
    idleAt = inTransaction ? idleAt : position;
    inTransaction = false;
    next.reached(position, time);
  }

  @Override
  public void tables(List<TableEvent> events, String position, Instant time) {
    idleAt = inTransaction ? idleAt : position;
    level = false;
    next.tables(events, position, time);
  }

  @Override
  public void caughtUp() {
    level = true;
  }

  @Override
  public boolean wantsMore() {
    return next.wantsMore();
  }
}
