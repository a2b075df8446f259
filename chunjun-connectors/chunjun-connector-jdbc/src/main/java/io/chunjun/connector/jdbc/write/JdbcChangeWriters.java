package io.chunjun.connector.jdbc.write;

import io.chunjun.connector.jdbc.catalog.JdbcLedger;
import io.chunjun.connector.jdbc.catalog.Sessions;
import io.chunjun.connector.jdbc.dialect.Dialect;
import io.chunjun.connector.jdbc.dialect.Endpoint;
import io.chunjun.connector.jdbc.dialect.Purpose;
import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.connector.jdbc.dialect.WriteTarget;
import io.chunjun.connector.jdbc.option.WriterOptions;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.WriteMode;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.follow.ChangeWriter;
import io.chunjun.core.follow.ChangeWriters;
import io.chunjun.core.option.Options;
import java.sql.SQLException;
import java.util.List;

/** Opens the writers of a log's changes. */
public record JdbcChangeWriters(Dialect dialect, Endpoint endpoint, boolean bulk, boolean rounds)
    implements ChangeWriters {
  /** Creates the ledger if it is missing, or refuses. */
  public static ChangeWriters of(
      Sessions sessions, Endpoint endpoint, Options options, JobContext context) {
    try {
      JdbcLedger.create(sessions.of(endpoint), context);
    } catch (SQLException e) {
      throw SqlErrors.refusal(
          "Following a log needs the table "
              + JdbcLedger.TABLE
              + " in the target, but this user cannot create or change it",
          e);
    }
    return withoutLedger(sessions.dialect(), endpoint, options);
  }

  public static JdbcChangeWriters withoutLedger(
      Dialect dialect, Endpoint endpoint, Options options) {
    return new JdbcChangeWriters(
        dialect,
        endpoint,
        options.get(WriterOptions.INSERT_PATH) == WriterOptions.InsertPath.COPY,
        options.get(FitPolicy.ROUND));
  }

  @Override
  public ChangeWriter open() {
    try {
      Session session = Session.open(dialect, endpoint, Purpose.WRITE);
      session.connection().setAutoCommit(false);
      return new JdbcChangeWriter(session, this);
    } catch (SQLException e) {
      throw SqlErrors.failure("Cannot connect to " + endpoint, e);
    }
  }

  WriteTarget target(ChangeWriter.Match key, List<Column> columns, WriteMode mode) {
    return new WriteTarget(key.table(), columns, key.columns(), mode, false, bulk, rounds);
  }
}
