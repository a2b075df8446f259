package io.chunjun.clients.verify;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ForeignKey;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.WriteMode;
import io.chunjun.core.connector.Written;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * One target table, and the source tables whose rows it should have.
 *
 * @param sources their positions in the source's {@link Side}
 * @param scoped the target's position in its side, with at least the rows that the job covers
 * @param whole the same with all rows
 * @param columns those that are compared, in the types that fitted rows have
 * @param forms one for each of them
 * @param doubt why a repair leaves extra rows; empty if it deletes them
 * @param replaces which row with one of the job's keys a repair may write over
 * @param asked what the source is asked about a row that only the target has
 * @param constants by column, the values that such a row must have
 * @param dependents the foreign keys by which deleting one of its rows would change others
 * @param obstacle why no row may be repaired; empty if they may
 */
record Comparison(
    List<Integer> sources,
    int scoped,
    int whole,
    Written written,
    List<Column> columns,
    List<Fingerprints.Form> forms,
    Extras extras,
    String doubt,
    Replaces replaces,
    Cover.Asked asked,
    Map<Integer, Object> constants,
    List<Dependent> dependents,
    String obstacle)
    implements Serializable {
  /** What a row is that only the target has, within what the job covers. */
  enum Extras {
    /** A difference, which a repair deletes. */
    OWN,
    /** A difference, which stays, as it may be somebody else's. */
    UNCLEAR,
    /** Another job's, as far as anyone can tell. */
    OF_OTHERS
  }

  /** A row with one of the job's keys could be another job's. */
  enum Replaces {
    /** The job itself would write over it. */
    ANY_ROW,
    ROW_WITH_CONSTANTS,
    NO_ROW
  }

  /** A foreign key to the target, and its table. */
  record Dependent(Table table, ForeignKey key) implements Serializable {
    boolean actsOnDelete() {
      return !key.onDelete().matches("NO ACTION|RESTRICT");
    }
  }

  String label() {
    return written.table().name().toString();
  }

  /** The positions of the key's columns; none if there is no key. */
  List<Integer> key() {
    return written.key().stream().map(column -> positionOf(column.name())).toList();
  }

  /** The positions of the columns whose values count. */
  List<Integer> compared() {
    return IntStream.range(0, forms.size())
        .filter(column -> forms.get(column) != Fingerprints.Form.VALUE)
        .boxed()
        .toList();
  }

  /** Negative if no such column is compared. */
  int positionOf(String name) {
    return columns.stream().map(Column::name).toList().indexOf(name);
  }

  /** Where the source has a compared column. */
  int inSource(int column) {
    return written.listed().indexOf(written.columns().get(column));
  }

  /**
   * Whether a later row of the source takes the place of one with its key, or is left out for it.
   */
  boolean merges() {
    return written.mode() != WriteMode.INSERT;
  }
}
