package io.chunjun.connector.postgresql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.chunjun.connector.jdbc.catalog.JdbcLedger;
import io.chunjun.connector.jdbc.dialect.Grants;
import io.chunjun.connector.jdbc.dialect.Syntax;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Right;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Asks the server's own functions, which know of roles, owners and single columns. */
record PostgresGrants(PostgresSession session) implements Grants {
  @Override
  public Optional<String> obstacleToCreating() throws SQLException {
    Optional<String> standby = standby();
    if (standby.isPresent()
        || session.holds("SELECT has_schema_privilege(current_schema(), 'CREATE')")) {
      return standby;
    }
    String schema =
        session.texts("SELECT coalesce(quote_ident(current_schema()), 'public')").get(0);
    return Optional.of(
        Grants.lack(
            "create tables in " + schema,
            "GRANT USAGE, CREATE ON SCHEMA " + schema + " TO " + user()));
  }

  @Override
  public Optional<String> obstacleToWriting(Table table, List<Column> columns, Set<Right> rights)
      throws SQLException {
    Syntax syntax = session.syntax();
    String name = syntax.quote(table.name());
    List<String> lacking = new ArrayList<>();
    for (Right right : new TreeSet<>(rights)) {
      String granted = right == Right.CLEAR ? "TRUNCATE" : right.name();
      String on = "(" + syntax.text(name) + ", ";
      String holds =
          switch (right) {
            case DELETE, CLEAR -> "has_table_privilege" + on + "'" + granted + "')";
            case SELECT, INSERT, UPDATE -> "has_any_column_privilege" + on + "'" + granted + "')";
          };
      String each =
          columns.stream()
              .filter(column -> right == Right.INSERT)
              .map(
                  column ->
                      " AND has_column_privilege" + on + syntax.text(column.name()) + ", 'INSERT')")
              .collect(joining());
      if (!session.holds("SELECT " + holds + each)) {
        lacking.add(granted);
      }
    }
    String all = String.join(", ", lacking);
    return lacking.isEmpty()
        ? standby()
        : Optional.of(
            Grants.lack(
                all + " in " + table.name(), "GRANT " + all + " ON " + name + " TO " + user()));
  }

  @Override
  public Optional<String> unrecordedWriter(TableName table) throws SQLException {
    Syntax syntax = session.syntax();
    String ledger = syntax.text(syntax.quote(JdbcLedger.TABLE));
    String keepsLedger =
        session.inspector().describe(JdbcLedger.TABLE).isEmpty()
            ? "coalesce(has_schema_privilege(oid, current_schema(), 'CREATE'), false)"
            : Stream.of("SELECT", "INSERT", "UPDATE", "DELETE")
                .map(right -> "has_table_privilege(oid, " + ledger + ", '" + right + "')")
                .collect(joining(" AND "));
    return session
        .texts(
            "SELECT rolname FROM pg_roles r WHERE rolcanlogin AND has_any_column_privilege(r.oid,"
                + " (SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE"
                + " relname = ? AND nspname = ?), 'INSERT') AND NOT ("
                + keepsLedger
                + ") ORDER BY 1",
            table.name(),
            requireNonNull(table.schema()))
        .stream()
        .findFirst()
        .map(Grants::withoutLedger);
  }

  @Override
  public boolean hasRowSecurity(Table table) throws SQLException {
    return session.product().since(9.5)
        && session.holds(
            "SELECT row_security_active(?::regclass)", session.syntax().quote(table.name()));
  }

  private Optional<String> standby() throws SQLException {
    return session.holds("SELECT pg_is_in_recovery()")
        ? Optional.of("the server is a standby. Name its primary")
        : Optional.empty();
  }

  private String user() throws SQLException {
    return session.texts("SELECT quote_ident(current_user)").get(0);
  }
}
