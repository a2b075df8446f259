package io.chunjun.connector.flinkcdc;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.core.error.OutageException;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Secrets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** The few statements of the checks. */
final class Queries {
  private Queries() {}

  /** The rows as texts, with the empty text for NULL. */
  static List<List<String>> rows(Connection connection, String sql, String... parameters)
      throws SQLException {
    try (Statement statement =
        parameters.length == 0 ? connection.createStatement() : connection.prepareStatement(sql)) {
      if (statement instanceof PreparedStatement prepared && parameters.length > 0) {
        for (int i = 0; i < parameters.length; i++) {
          prepared.setString(i + 1, parameters[i]);
        }
        return texts(prepared.executeQuery());
      }
      return texts(statement.executeQuery(sql));
    }
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Matches as Debezium does: a whole name, in any letter case. */
  static Predicate<String> matching(List<String> expressions) {
    List<Pattern> patterns = new ArrayList<>();
    for (String expression : expressions) {
      try {
        patterns.add(Pattern.compile(expression.strip(), Pattern.CASE_INSENSITIVE));
      } catch (PatternSyntaxException e) {
        throw new RefusedException(
            "\"" + expression + "\" is no regular expression: " + e.getDescription() + ".", e);
      }
    }
    return name -> patterns.stream().anyMatch(pattern -> pattern.matcher(name).matches());
  }

  static RefusedException refusal(String server, SQLException e) {
    return new RefusedException(
        "Cannot read "
            + server
            + ": "
            + firstLine(e)
            + "\nCheck the host, the port, the login and its grants.",
        isOutage(e) ? new OutageException(firstLine(e), e) : e);
  }

  static boolean isOutage(SQLException e) {
    return String.valueOf(e.getSQLState()).matches("08.*|57P0.");
  }

  static String firstLine(Throwable failure) {
    return Secrets.mask(String.valueOf(failure.getMessage())).lines().findFirst().orElse("");
  }

  private static List<List<String>> texts(ResultSet result) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    int width = result.getMetaData().getColumnCount();
    while (result.next()) {
      List<String> row = new ArrayList<>();
      for (int i = 1; i <= width; i++) {
        row.add(requireNonNullElse(result.getString(i), ""));
      }
      rows.add(row);
    }
    return rows;
  }
}
