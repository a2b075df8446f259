package io.chunjun.core.log;

import io.chunjun.core.catalog.TableName;
import java.io.Serializable;
import java.util.Map;

/** What happens to a table, apart from its rows. */
public sealed interface TableEvent extends Serializable {
  /** The table's name until now. */
  TableName name();

  /** A new, empty table, all of whose rows will be in the log. */
  record Created(Layout layout) implements TableEvent {
    @Override
    public TableName name() {
      return layout.name();
    }
  }

  /**
   * A new definition, perhaps under a new name, which is then free.
   *
   * @param fills by the id of each added column that is not NULL in the rows that were there, their
   *     boxed value
   */
  record Altered(TableName name, Layout layout, Map<Integer, Object> fills) implements TableEvent {}

  /** The table has lost all its rows. */
  record Truncated(TableName name) implements TableEvent {}

  /** The table is gone, or has a name outside the filter. */
  record Dropped(TableName name) implements TableEvent {}

  /**
   * The log does not tell the rows or columns of this table, which may be a new one. The reader
   * says no more of it.
   *
   * @param cause a phrase that follows "because"
   */
  record Unclear(TableName name, String cause) implements TableEvent {}
}
