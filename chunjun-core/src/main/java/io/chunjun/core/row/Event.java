package io.chunjun.core.row;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.fit.Rejection;
import io.chunjun.core.follow.ChangeBatch;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What flows from a source to a sink. */
public sealed interface Event extends Serializable {

  /** Announces the columns of the batches that carry this id. It comes before any of them. */
  record Schema(int id, int table, List<Column> columns) implements Event {}

  /**
   * Something of a lane that its source cannot make rows of. It counts as one row, and a bad one.
   */
  record Unread(Lane lane, Rejection rejection) implements Event {}

  /** So many rows of a lane were read, and a query has left them out. */
  record Filtered(Lane lane, long rows) implements Event {}

  /** A stretch of a database's log, of many tables. */
  record Changes(ChangeBatch batch) implements Event {}

  /** A batch of one lane. */
  record Rows(Lane lane, int schemaId, RowBatch batch) implements Event {}

  /**
   * The sink commits the lane's rows since the last such event together.
   *
   * @param position where the lane goes on; null if it is complete
   */
  record SplitEnd(Lane lane, @Nullable Position position) implements Event {}

  /**
   * A place in a lane.
   *
   * @param state what the connector needs in order to go on from there
   * @param start where the lane stood when this run took it up, for people
   * @param shown the same for people, such as the highest cursor value
   */
  record Position(String state, String start, String shown) implements Serializable {}
}
