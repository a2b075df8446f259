package io.chunjun.connector.sqlite;

import static java.util.Objects.requireNonNull;

import io.chunjun.connector.jdbc.JdbcConnector;
import io.chunjun.connector.jdbc.dialect.Dialect;
import io.chunjun.connector.jdbc.option.WriterOptions;
import io.chunjun.core.catalog.RawTypeConverter;
import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.option.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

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
  public Database openToCheck(Address address, Options options, JobContext context) {
    Path file = SqliteUrl.parse(address.url(), Map.of()).file().toAbsolutePath();
    if (Files.exists(file)
        || options.isSet(WriterOptions.CONNECTION)
        || !Files.isDirectory(requireNonNull(file.getParent()))) {
      return openSource(address, options, context);
    }
    try {
      Path empty = Files.createTempFile("chunjun-", ".db");
      empty.toFile().deleteOnExit();
      context.note("There is no file " + file + " yet, so the sync would create it.");
      return openSource(new Address("jdbc:sqlite:" + empty, null, null), options, context);
    } catch (IOException e) {
      throw new RefusedException("Cannot make an empty database to check against: " + e + ".", e);
    }
  }

  @Override
  protected String exampleUrl() {
    return "jdbc:sqlite:shop.db";
  }
}
