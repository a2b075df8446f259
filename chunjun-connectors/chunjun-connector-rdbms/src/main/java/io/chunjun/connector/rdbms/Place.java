package io.chunjun.connector.rdbms;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.core.catalog.TableName;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where tables are, in JDBC's terms. What a job calls a schema is a catalog on a database that has
 * no schemas.
 */
record Place(@Nullable String catalog, @Nullable String schema, boolean hasSchemas, String escape) {
  /** The named schema, or the connection's own. */
  static Place of(RdbmsSession session, @Nullable String name) throws SQLException {
    DatabaseMetaData metaData = session.metaData();
    String escape = requireNonNullElse(metaData.getSearchStringEscape(), "");
    String catalog = session.connection().getCatalog();
    return metaData.supportsSchemasInDataManipulation()
        ? new Place(catalog, name == null ? session.connection().getSchema() : name, true, escape)
        : new Place(name == null ? catalog : name, null, false, escape);
  }

  /** The LIKE pattern that matches only this name. */
  String pattern(String name) {
    return escape.isEmpty()
        ? name
        : name.replace(escape, escape + escape)
            .replace("_", escape + "_")
            .replace("%", escape + "%");
  }

  @Nullable String schemaPattern() {
    return schema == null ? null : pattern(schema);
  }

  /** The table that a row of metadata names, without a schema if it is here. */
  TableName table(ResultSet row, String prefix) throws SQLException {
    String owner = row.getString(prefix + (hasSchemas ? "_SCHEM" : "_CAT"));
    return new TableName(
        Objects.equals(owner, hasSchemas ? schema : catalog) ? null : owner,
        row.getString(prefix + "_NAME"));
  }
}
