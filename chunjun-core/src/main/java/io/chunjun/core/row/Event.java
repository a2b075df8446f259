package io.chunjun.core.row;

import io.chunjun.core.catalog.Column;
import java.io.Serializable;
import java.util.List;

/** What flows from a source to a sink. */
public sealed interface Event extends Serializable {

  /** Announces the columns of the batches that carry this id. It comes before any of them. */
  record Schema(int id, int table, List<Column> columns) implements Event {}

  /** A batch of one lane. */
  record Rows(Lane lane, int schemaId, RowBatch batch) implements Event {}

  /** All rows of the lane have been sent; the sink commits them together. */
  record SplitEnd(Lane lane) implements Event {}
}
