package io.chunjun.connector.mysql;

import static java.util.stream.Collectors.joining;

import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.connector.jdbc.dialect.Syntax;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ForeignKey;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Adds one foreign key, around two rules that other engines do not have. It needs the DDL mode. */
final class ForeignKeys {
  /** The columns or the table do not allow the key. Rows that break it are another error. */
  private static final Set<Integer> IMPOSSIBLE =
      Set.of(1170, 1215, 1506, 1822, 1830, 1832, 1833, 1901, 3104, 3780, 3823, 6125);

  private static final Set<Integer> NAME_TAKEN = Set.of(1022, 1061, 1826);
  private static final int CANNOT_CREATE = 1005;

  private final MySqlSession session;
  private final TableName table;
  private final ForeignKey key;

  ForeignKeys(MySqlSession session, TableName table, ForeignKey key) {
    this.session = session;
    this.table = table;
    this.key = key;
  }

  /**
   * Returns why the server cannot have the key, if it cannot.
   *
   * @param spareName for when another table of the database has a key of the same name
   * @param clause spells a key as a table constraint
   */
  Optional<String> add(String spareName, Function<ForeignKey, String> clause) throws SQLException {
    try {
      widenIntegers();
      try {
        session.execute(TableDdl.addingTo(table) + clause.apply(key));
      } catch (SQLException e) {
        if (!NAME_TAKEN.contains(e.getErrorCode()) && !hasErrno(e, 121)) {
          throw e;
        }
        ForeignKey renamed =
            new ForeignKey(
                spareName,
                key.columns(),
                key.parent(),
                key.parentColumns(),
                key.onDelete(),
                key.onUpdate(),
                key.nativeClause());
        session.execute(TableDdl.addingTo(table) + clause.apply(renamed));
      }
      return Optional.empty();
    } catch (SQLException e) {
      if (!IMPOSSIBLE.contains(e.getErrorCode()) && !hasErrno(e, 150)) {
        throw e;
      }
      return Optional.of(SqlErrors.message(e));
    }
  }

  /** Both ends must have the same integer type, so the narrower one takes the other's. */
  private void widenIntegers() throws SQLException {
    Optional<Table> child = session.inspector().describe(table);
    Optional<Table> parent = session.inspector().describe(key.parent());
    for (int i = 0; i < key.columns().size() && child.isPresent() && parent.isPresent(); i++) {
      Optional<Column> from = child.get().column(key.columns().get(i));
      Optional<Column> to = parent.get().column(key.parentColumns().get(i));
      if (from.isPresent() && to.isPresent()) {
        widen(table, from.get(), to.get());
        widen(key.parent(), to.get(), from.get());
      }
    }
  }

  private void widen(TableName owner, Column column, Column other) throws SQLException {
    ValueType type = column.type();
    ValueType wider = other.type();
    if (type.kind() != Kind.INTEGER
        || wider.kind() != Kind.INTEGER
        || !type.within(wider)
        || wider.within(type)) {
      return;
    }
    String rest =
        session.inspector().ddl(owner).column(column.name()).stream()
            .skip(1)
            .filter(word -> !word.equals("unsigned") && !word.equals("zerofill"))
            .collect(joining(" "));
    Syntax syntax = session.syntax();
    session.execute(
        "ALTER TABLE "
            + syntax.quote(owner)
            + " MODIFY "
            + syntax.quote(column.name())
            + " "
            + other.raw().declaration()
            + " "
            + rest);
  }

  /** MariaDB reports InnoDB's reason only inside the message. */
  private static boolean hasErrno(SQLException e, int errno) {
    return e.getErrorCode() == CANNOT_CREATE
        && String.valueOf(e.getMessage()).contains(": " + errno);
  }
}
