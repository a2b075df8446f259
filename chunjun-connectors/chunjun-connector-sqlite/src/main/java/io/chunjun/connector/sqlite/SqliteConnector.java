package io.chunjun.connector.sqlite;

import io.chunjun.connector.jdbc.JdbcConnector;
import io.chunjun.connector.jdbc.dialect.Dialect;
import io.chunjun.connector.jdbc.option.WriterOptions;
import io.chunjun.core.catalog.RawTypeConverter;
import io.chunjun.core.option.Options;
import java.util.List;

/** Reads and writes SQLite files. */
public final class SqliteConnector extends JdbcConnector {
  @Override
  public String name() {
    return SqliteTypes.ENGINE;
  }

  @Override
  public String summary() {
    return "SQLite files";
  }

  @Override
  public List<String> schemes() {
    return List.of("sqlite");
  }

  @Override
  public RawTypeConverter types() {
    return new SqliteTypes();
  }

  @Override
  protected Dialect dialect(Options options) {
    // A job file names tables that must exist, so a new file would only hide a mistyped path.
    return new SqliteDialect(!options.isSet(WriterOptions.CONNECTION));
  }

  @Override
  protected String exampleUrl() {
    return "jdbc:sqlite:shop.db";
  }
}
