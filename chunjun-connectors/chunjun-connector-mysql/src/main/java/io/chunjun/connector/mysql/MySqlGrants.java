package io.chunjun.connector.mysql;

import io.chunjun.connector.jdbc.catalog.JdbcLedger;
import io.chunjun.connector.jdbc.dialect.Grants;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.connector.jdbc.dialect.Syntax;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Right;
import io.chunjun.core.catalog.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Has the server prepare statements, for which it checks the rights and runs nothing. */
record MySqlGrants(MySqlSession session) implements Grants {
  /** On a database, a table and a column. */
  private static final Set<Integer> DENIED = Set.of(1044, 1142, 1143);

  @Override
  public Optional<String> obstacleToCreating() throws SQLException {
    return isDenied("CREATE TABLE " + session.syntax().quote(JdbcLedger.TABLE) + " (n INT)")
        ? Optional.of(
            Grants.lack("create tables", "GRANT ALL ON " + database() + ".* TO " + user()))
        : Optional.empty();
  }

  @Override
  public Optional<String> obstacleToWriting(Table table, List<Column> columns, Set<Right> rights)
      throws SQLException {
    Syntax syntax = session.syntax();
    String name = syntax.quote(table.name());
    List<String> names = columns.stream().map(Column::name).toList();
    List<String> lacking = new ArrayList<>();
    for (Right right : new TreeSet<>(rights)) {
      boolean isDenied =
          switch (right) {
            // Whether an upsert needs it depends on the server and on the table's keys.
            case SELECT -> false;
            case INSERT ->
                isDenied(
                    "INSERT INTO "
                        + name
                        + " ("
                        + syntax.quoteAll(names)
                        + ") VALUES ("
                        + String.join(", ", Collections.nCopies(names.size(), "?"))
                        + ")");
            case UPDATE -> updatesNone(table);
            case DELETE, CLEAR -> isDenied("DELETE FROM " + name);
          };
      if (isDenied) {
        lacking.add((right == Right.CLEAR ? Right.DELETE : right).name());
      }
    }
    String all = String.join(", ", lacking);
    return lacking.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Grants.lack(
                all + " in " + table.name(),
                "GRANT "
                    + all
                    + " ON "
                    + (table.name().schema() == null ? database() + "." : "")
                    + name
                    + " TO "
                    + user()));
  }

  private boolean updatesNone(Table table) throws SQLException {
    for (String column : table.columnNames()) {
      if (!isDenied(
          "UPDATE "
              + session.syntax().quote(table.name())
              + " SET "
              + session.syntax().quote(column)
              + " = ?")) {
        return false;
      }
    }
    return true;
  }

  private boolean isDenied(String statement) throws SQLException {
    try {
      session.execute("PREPARE chunjun_right FROM " + session.syntax().text(statement));
      session.execute("DEALLOCATE PREPARE chunjun_right");
      return false;
    } catch (SQLException e) {
      if (SqlErrors.isOutage(e)) {
        throw e;
      }
      // Any other error comes after the rights, as that a read-only transaction cannot write.
      return DENIED.contains(e.getErrorCode());
    }
  }

  private String database() throws SQLException {
    return session.syntax().quote(session.texts("SELECT COALESCE(DATABASE(), '')").get(0));
  }

  private String user() throws SQLException {
    String account = session.texts("SELECT CURRENT_USER()").get(0);
    int at = account.lastIndexOf('@');
    return session.syntax().quote(account.substring(0, at))
        + "@"
        + session.syntax().quote(account.substring(at + 1));
  }
}
