package io.chunjun.connector.jdbc.dialect;

import io.chunjun.core.connector.Connector;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.error.RefusedException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection with its database's ways. One thread uses it, but any may {@link #abort} it. */
public abstract class Session implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);

  private final Connection connection;
  private final Endpoint endpoint;
  private @Nullable List<String> rehearsed;

  /** Turns the current row of a result into a value. */
  @FunctionalInterface
  public interface RowMapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  /** Statements and their result. */
  @FunctionalInterface
  public interface Work<T> {
    T run() throws SQLException;
  }

  protected Session(Connection connection, Endpoint endpoint) {
    this.connection = connection;
    this.endpoint = endpoint;
  }

  /** Connects, runs the job's session statements, and then secures what they could have undone. */
  public static Session open(Dialect dialect, Endpoint endpoint, Purpose purpose)
      throws SQLException {
    Session session;
    try {
      session = dialect.connect(endpoint, purpose);
    } finally {
      // A connector that is not in a loader of its own shares its drivers with others.
      if (Session.class.getClassLoader() != Connector.class.getClassLoader()) {
        new DriverRelease().run();
      }
    }
    try {
      for (String statement : endpoint.session()) {
        session.runScript(statement);
      }
      session.secure(purpose);
      return session;
    } catch (SQLException | RuntimeException e) {
      session.close();
      throw e;
    }
  }

  /** As {@link #open}, for a job that has not started: a failure refuses it. */
  public static Session openOrRefuse(Dialect dialect, Endpoint endpoint, Purpose purpose) {
    try {
      return open(dialect, endpoint, purpose);
    } catch (SQLException e) {
      throw new RefusedException(
          SqlErrors.cannotConnect(endpoint, e), SqlErrors.failure("Connecting", e));
    }
  }

  public abstract Syntax syntax();

  public abstract Inspector inspector();

  public abstract SchemaEditor editor(JobContext context);

  public abstract Reading reading();

  public abstract Writing writing();

  public Grants grants() {
    return Grants.UNKNOWN;
  }

  /** Applies the settings that exact values depend on. The connection is left in auto-commit. */
  protected void secure(Purpose purpose) throws SQLException {}

  public final Connection connection() {
    return connection;
  }

  public final Endpoint endpoint() {
    return endpoint;
  }

  /** Runs one statement, taking its text as it is. */
  public final void execute(String sql) throws SQLException {
    if (rehearsed != null && !sql.startsWith("SET ")) {
      rehearsed.add(sql);
      return;
    }
    try (Statement statement = plainStatement()) {
      statement.execute(sql);
    }
  }

  /** Returns the statements that some work would execute, of which only settings take effect. */
  public final List<String> rehearse(TableAlterer.Steps work) throws SQLException {
    List<String> statements = new ArrayList<>();
    rehearsed = statements;
    try {
      work.run();
      return statements;
    } finally {
      rehearsed = null;
    }
  }

  /** Runs a user's text, which can hold several statements, and fails if any of them does. */
  public void runScript(String script) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      boolean hasResult = statement.execute(script);
      while (hasResult || statement.getUpdateCount() != -1) {
        hasResult = statement.getMoreResults();
      }
    }
  }

  /** Runs a query with a small result. Without parameters, a question mark is just text. */
  public final <T> List<T> query(String sql, RowMapper<T> mapper, Object... parameters)
      throws SQLException {
    if (parameters.length == 0) {
      try (Statement statement = plainStatement()) {
        return all(statement.executeQuery(sql), mapper);
      }
    }
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      return all(statement.executeQuery(), mapper);
    }
  }

  /** The first column of a query's rows. */
  public final List<String> texts(String sql, Object... parameters) throws SQLException {
    return query(sql, row -> row.getString(1), parameters);
  }

  /** Maps every row of a result, and closes it. */
  public static <T> List<T> all(ResultSet result, RowMapper<T> mapper) throws SQLException {
    try (result) {
      List<T> values = new ArrayList<>();
      while (result.next()) {
        values.add(mapper.map(result));
      }
      return values;
    }
  }

  /** A statement in which the driver does not rewrite JDBC's escapes. */
  public Statement plainStatement() throws SQLException {
    Statement statement = connection.createStatement();
    statement.setEscapeProcessing(false);
    return statement;
  }

  /** Ends the transaction, if the driver keeps one, so that the next query sees new rows. */
  public final void forgetSnapshot() throws SQLException {
    if (!connection.getAutoCommit()) {
      connection.rollback();
    }
  }

  /** Makes this connection ignore foreign keys, and returns the statement that did it. */
  public String switchOffForeignKeys() throws SQLException {
    throw new SQLException(
        "it cannot do so for one connection. Drop them, and add them again later");
  }

  /** Takes a named lock for the life of this connection. Without such locks, it always succeeds. */
  public boolean tryLock(String name) throws SQLException {
    return true;
  }

  /** Breaks the connection off at once, even in the middle of another thread's read. */
  public void abort() {
    try {
      connection.abort(Runnable::run);
    } catch (SQLException e) {
      LOG.warn("Cannot abort the connection to {}", endpoint, e);
    }
  }

  /** Rolls back what is open, since some drivers would commit it, and disconnects. */
  @Override
  public void close() {
    try (connection) {
      if (!connection.isClosed() && !connection.getAutoCommit()) {
        connection.rollback();
      }
    } catch (SQLException e) {
      LOG.warn("Cannot close the connection to {}", endpoint, e);
    }
  }
}
