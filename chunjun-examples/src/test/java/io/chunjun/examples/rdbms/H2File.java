package io.chunjun.examples.rdbms;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.connector.kit.Programs;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.StringJoiner;

/** An H2 database in a file, read and written with plain JDBC. */
public record H2File(Path file) implements TestDatabase {
  public static final String JAR = Generic.jar(org.h2.Driver.class);

  public static H2File with(String sql) {
    H2File database = new H2File(Cli.newPath(""));
    database.sql(sql);
    return database;
  }

  @Override
  public String connector() {
    return "rdbms";
  }

  @Override
  public String name() {
    return "PUBLIC";
  }

  @Override
  public String jdbcUrl() {
    return "jdbc:h2:" + file;
  }

  @Override
  public String url() {
    return jdbcUrl() + ";USER=" + USER + ";PASSWORD=" + PASSWORD;
  }

  /** Only the first statement's rows are returned. */
  @Override
  public Programs.Result attempt(String sql) {
    try (Connection connection =
            new org.h2.Driver().connect(url() + ";TIME ZONE=UTC", new Properties());
        Statement statement = connection.createStatement()) {
      StringJoiner lines = new StringJoiner("\n");
      if (statement.execute(sql)) {
        ResultSet rows = statement.getResultSet();
        while (rows.next()) {
          StringJoiner line = new StringJoiner("|");
          for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
            line.add(requireNonNullElse(rows.getString(i), "NULL"));
          }
          lines.merge(line);
        }
      }
      return new Programs.Result(0, lines.toString());
    } catch (SQLException e) {
      return new Programs.Result(1, e.getMessage());
    }
  }
}
