package io.chunjun.connector.mysql;

import io.chunjun.connector.jdbc.catalog.JdbcLedger;
import io.chunjun.connector.jdbc.dialect.Grants;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.connector.jdbc.dialect.Syntax;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Right;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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

  @Override
  public Optional<String> unrecordedWriter(TableName table) throws SQLException {
    // Every server has accounts of its own, so a user that sees one account sees only itself.
    if (session
            .texts("SELECT DISTINCT GRANTEE FROM information_schema.USER_PRIVILEGES LIMIT 2")
            .size()
        < 2) {
      return Optional.of(
          "this user may not see who else writes the table, which takes SELECT on mysql.*");
    }
    Set<String> needed = new HashSet<>(Set.of("SELECT", "INSERT", "UPDATE", "DELETE"));
    if (session.inspector().describe(JdbcLedger.TABLE).isEmpty()) {
      needed.add("CREATE");
    }
    Map<String, Set<String>> onLedger = rightsOn(JdbcLedger.TABLE);
    return rightsOn(table).entrySet().stream()
        .filter(rights -> rights.getValue().contains("INSERT"))
        .map(Map.Entry::getKey)
        .filter(account -> !onLedger.getOrDefault(account, Set.of()).containsAll(needed))
        .findFirst()
        .map(Grants::withoutLedger);
  }

  /** By account or role, at any level. A grant on a database can name it by a pattern. */
  private Map<String, Set<String>> rightsOn(TableName table) throws SQLException {
    Syntax syntax = session.syntax();
    String schema = table.schema() == null ? "DATABASE()" : syntax.text(table.schema());
    String isTable =
        " WHERE TABLE_SCHEMA = " + schema + " AND TABLE_NAME = " + syntax.text(table.name());
    return session
        .query(
            Stream.of(
                    "USER_PRIVILEGES",
                    "SCHEMA_PRIVILEGES WHERE "
                        + schema
                        + " LIKE TABLE_SCHEMA ESCAPE "
                        + syntax.text("\\"),
                    "TABLE_PRIVILEGES" + isTable,
                    "COLUMN_PRIVILEGES" + isTable)
                .map(level -> "SELECT GRANTEE, PRIVILEGE_TYPE FROM information_schema." + level)
                .collect(Collectors.joining(" UNION ")),
            row -> Map.entry(row.getString(1), row.getString(2)))
        .stream()
        .collect(
            Collectors.groupingBy(
                Map.Entry::getKey,
                TreeMap::new,
                Collectors.mapping(Map.Entry::getValue, Collectors.toSet())));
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
