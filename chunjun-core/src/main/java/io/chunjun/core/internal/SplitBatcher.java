package io.chunjun.core.internal;

import static java.util.Objects.requireNonNull;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.Event;
import io.chunjun.core.row.Lane;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.sql.RowCodec;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a query's rows into batches of the split that they come from. Flink's operators pass on
 * only rows, so the query's first step tells it the rest directly.
 *
 * <p>Invariant: the whole query runs in one thread, and holds no row back. So when a call of its
 * first step returns, all that came of it is here.
 */
public final class SplitBatcher extends AbstractStreamOperator<Event>
    implements OneInputStreamOperator<RowData, Event> {
  private static final long serialVersionUID = 1L;

  /** Flink opens a chain's operators from its end, in the task's thread. */
  private static final ThreadLocal<SplitBatcher> JUST_OPENED = new ThreadLocal<>();

  private final List<Column> columns;
  private final RowCodec codec;
  private transient @Nullable RowBatch batch;
  private transient @Nullable Lane lane;
  private transient long taken;

  public SplitBatcher(List<Column> columns, RowCodec codec) {
    this.columns = columns;
    this.codec = codec;
  }

  /** For the first step, as that is opened. */
  public static SplitBatcher ofThisChain() {
    SplitBatcher end = JUST_OPENED.get();
    JUST_OPENED.remove();
    return requireNonNull(end, "Flink has not chained the query's operators");
  }

  @Override
  public void open() {
    JUST_OPENED.set(this);
  }

  @Override
  public void processElement(StreamRecord<RowData> record) {
    RowBatch open = batch();
    codec.add(record.getValue(), open);
    taken++;
    if (open.isFull()) {
      flush();
    }
  }

  /** Runs the query on so many rows of a lane, and sends on what comes of them. */
  public void gather(Lane of, int given, Runnable query) {
    lane = of;
    taken = 0;
    query.run();
    flush();
    if (taken < given) {
      send(new Event.Filtered(of, given - taken));
    }
  }

  /** Sends a batch on whole, if making rows of it and gathering those would give the same cells. */
  public boolean passOn(Lane of, RowBatch rows) {
    List<ColumnVector> vectors = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      ColumnVector vector = rows.column(i);
      ValueType type = columns.get(i).type();
      boolean isSame =
          vector.type().kind() == type.kind()
              && !vector.hasSpecials()
              && !type.has(Trait.NESTED)
              && (type.kind() != Kind.DECIMAL
                  || (type.inLong()
                      && vector.type().inLong()
                      && vector.type().scale() == type.scale()));
      if (!isSame) {
        return false;
      }
      vectors.add(vector.as(type));
    }
    announce();
    send(new Event.Rows(of, 0, rows.withColumns(vectors)));
    return true;
  }

  public void send(Event event) {
    output.collect(new StreamRecord<>(event));
  }

  private void flush() {
    RowBatch full = batch();
    if (full.size() > 0) {
      batch = full.next();
      send(new Event.Rows(requireNonNull(lane), 0, full));
    }
  }

  private RowBatch batch() {
    announce();
    return requireNonNull(batch);
  }

  private void announce() {
    if (batch == null) {
      send(new Event.Schema(0, 0, columns));
      batch = RowBatch.of(columns);
    }
  }
}
