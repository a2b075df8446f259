package io.chunjun.connector.rdbms;

import io.chunjun.connector.jdbc.dialect.Dialect;
import io.chunjun.connector.jdbc.dialect.Endpoint;
import io.chunjun.connector.jdbc.dialect.Purpose;
import io.chunjun.connector.jdbc.dialect.Session;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Connects through a driver that the user supplies.
 *
 * @param driverClass for connections that name none
 */
record RdbmsDialect(Drivers drivers, @Nullable String driverClass) implements Dialect {
  private static final Logger LOG = LoggerFactory.getLogger(RdbmsDialect.class);
  private static final Pattern JDBC_URL = Pattern.compile("(?is)jdbc:[^:\\s]+:.*");

  @Override
  public Session connect(Endpoint endpoint, Purpose purpose) throws SQLException {
    Driver driver =
        drivers.find(endpoint, endpoint.driver() == null ? driverClass : endpoint.driver());
    Connection connection = connectInTime(driver, endpoint);
    try {
      return new RdbmsSession(connection, endpoint, purpose);
    } catch (SQLException | RuntimeException e) {
      discard(connection);
      throw e;
    }
  }

  @Override
  public void checkUrl(String url, Map<String, String> properties) {
    if (!JDBC_URL.matcher(url).matches()) {
      throw new IllegalArgumentException(
          "is not a JDBC URL. Write it as the driver's manual does, such as jdbc:h2:./shop.");
    }
  }

  /** JDBC's own login timeout is one setting for the whole process, so a thread waits instead. */
  private static Connection connectInTime(Driver driver, Endpoint endpoint) throws SQLException {
    Properties properties = endpoint.driverProperties();
    Family.driverDefaults(endpoint.url()).forEach(properties::putIfAbsent);
    CompletableFuture<Connection> result = new CompletableFuture<>();
    Thread thread =
        new Thread(
            () -> {
              try {
                Connection connection = driver.connect(endpoint.url(), properties);
                if (connection == null) {
                  throw new SQLException("the driver does not take this URL");
                } else if (!result.complete(connection)) {
                  discard(connection);
                }
              } catch (SQLException | RuntimeException | LinkageError e) {
                result.completeExceptionally(e);
              }
            },
            "jdbc-connect");
    thread.setDaemon(true);
    thread.setContextClassLoader(driver.getClass().getClassLoader());
    thread.start();
    try {
      return result.orTimeout(endpoint.connectSeconds(), TimeUnit.SECONDS).join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof SQLException cause) {
        throw cause;
      } else if (e.getCause() instanceof TimeoutException) {
        thread.interrupt();
        throw new SQLException(
            "no answer within " + endpoint.connectSeconds() + " s (connectTimeOut)", "08001", e);
      }
      throw new SQLException("the driver failed with " + e.getCause(), e);
    }
  }

  private static void discard(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      LOG.warn("Cannot close an unused connection", e);
    }
  }
}
