package io.chunjun.connector.jdbc.dialect;

import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a database's catalog. A null schema is the connection's default one. */
public interface Inspector {
  /** See {@link Catalog#identity}. */
  String identity() throws SQLException;

  List<String> schemaNames() throws SQLException;

  /** The base tables that hold a schema's rows, each row in just one of them. */
  List<String> tableNames(@Nullable String schema) throws SQLException;

  List<String> viewNames(@Nullable String schema) throws SQLException;

  /** The table or view of exactly this name. The result keeps the name's schema, or its lack. */
  Optional<Table> describe(TableName name) throws SQLException;

  /** See {@link Catalog#otherObjects}. */
  List<String> otherObjects() throws SQLException;

  /** See {@link Catalog#referrers}. Those in the default schema come without one. */
  List<TableName> referrers(Table table) throws SQLException;

  /** The schemas with a table of this name, among those that one connection can write. */
  default List<String> schemasWith(String table) throws SQLException {
    return List.of();
  }

  /** See {@link Catalog#heirs}. */
  default List<TableName> heirs(Table table) throws SQLException {
    return List.of();
  }

  /** See {@link Catalog#relatives}. */
  default List<TableName> relatives(Table table) throws SQLException {
    return List.of();
  }
}
