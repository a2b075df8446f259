package io.chunjun.connector.jdbc.write;

import io.chunjun.connector.jdbc.catalog.TableFinder;
import io.chunjun.connector.jdbc.dialect.Endpoint;
import io.chunjun.connector.jdbc.dialect.WriteTarget;
import io.chunjun.connector.jdbc.option.WriterOptions;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.WriteMode;
import io.chunjun.core.connector.Written;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A table that a job writes.
 *
 * @param listed the columns that pair with the reader's, generated ones included
 */
record Destination(Endpoint endpoint, List<Column> listed, WriteTarget target)
    implements Serializable {

  /** Chooses the key and checks that the write mode can work. */
  static Destination of(
      Endpoint endpoint, Table table, List<Column> listed, WriteMode mode, Options options) {
    List<Column> written = listed.stream().filter(column -> !column.isGenerated()).toList();
    Set<String> seen = new HashSet<>();
    for (Column column : listed) {
      if (!seen.add(column.name())) {
        throw new RefusedException(
            "Column "
                + column.name()
                + " of table "
                + table.name()
                + " would be written twice. List it once.");
      }
    }
    String path = options.path(WriterOptions.UNIQUE_KEY);
    List<Column> key =
        WriterOptions.key(options).stream()
            .map(
                name ->
                    TableFinder.requireColumn(
                        name, written, "what the job writes to " + table.name(), path))
            .toList();
    if (key.isEmpty()) {
      key = firstWrittenKey(table, written);
    }
    if (key.isEmpty() && mode != WriteMode.INSERT) {
      throw new RefusedException(
          "Table "
              + table.name()
              + " has no primary or unique key among the written columns, and "
              + OptionType.spelling(mode.name())
              + " needs one. Add a key, or name its columns in a job's uniqueKey.");
    }
    boolean keepOnNull =
        (mode == WriteMode.UPSERT || mode == WriteMode.UPDATE_ONLY)
            && !options.get(WriterOptions.ALL_REPLACE);
    boolean bulk = options.get(WriterOptions.INSERT_PATH) == WriterOptions.InsertPath.COPY;
    return new Destination(
        endpoint,
        listed,
        new WriteTarget(table, written, key, mode, keepOnNull, bulk, options.get(FitPolicy.ROUND)));
  }

  /** The same table, where a row that is there already is updated. */
  Destination upserting() {
    return new Destination(
        endpoint,
        listed,
        new WriteTarget(
            target.table(),
            target.columns(),
            target.key(),
            WriteMode.UPSERT,
            false,
            target.bulk(),
            target.rounds()));
  }

  /** The same table, for a changelog. */
  Destination applyingChanges() {
    return target.mode() == WriteMode.INSERT ? upserting() : this;
  }

  Written written() {
    return new Written(target.table(), listed, target.key(), target.mode(), target.keepOnNull());
  }

  String label() {
    return target.table().name().toString();
  }

  private static List<Column> firstWrittenKey(Table table, List<Column> written) {
    List<String> names = written.stream().map(Column::name).toList();
    return table.keys().stream()
        .map(Index::columns)
        .filter(names::containsAll)
        .findFirst()
        .orElse(List.of())
        .stream()
        .map(name -> written.get(names.indexOf(name)))
        .toList();
  }
}
