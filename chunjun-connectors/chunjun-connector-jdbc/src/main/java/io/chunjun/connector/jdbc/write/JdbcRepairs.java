package io.chunjun.connector.jdbc.write;

import io.chunjun.connector.jdbc.catalog.JdbcCatalog;
import io.chunjun.connector.jdbc.catalog.JdbcLedger;
import io.chunjun.connector.jdbc.catalog.Sessions;
import io.chunjun.connector.jdbc.dialect.Endpoint;
import io.chunjun.connector.jdbc.dialect.Purpose;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.Ledger;
import io.chunjun.core.follow.ChangeWriter;
import io.chunjun.core.follow.Repairs;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;

/** A repair's way into one database. */
public record JdbcRepairs(JdbcChangeWriters writers) implements Repairs {
  @Override
  public ChangeWriter openWriter() {
    return writers.open();
  }

  @Override
  public Site openSite() {
    return new JdbcSite(
        new Sessions(writers.dialect(), Purpose.WRITE),
        writers.endpoint(),
        new JobContext(1, null, note -> {}, omission -> {}));
  }

  private record JdbcSite(Sessions sessions, Endpoint endpoint, JobContext context)
      implements Site {
    @Override
    public Catalog catalog() {
      return new JdbcCatalog(sessions, endpoint, context);
    }

    @Override
    public boolean createLedger() {
      try {
        JdbcLedger.create(sessions.of(endpoint), context);
        return true;
      } catch (SQLException e) {
        if (SqlErrors.isOutage(e)) {
          throw SqlErrors.failure("Cannot create " + JdbcLedger.TABLE, e);
        }
        return false;
      }
    }

    @Override
    public Optional<Ledger> ledgerToRead() {
      return JdbcLedger.toRead(catalog(), sessions.of(endpoint));
    }

    @Override
    public Map<String, Ledger> otherLedgers() {
      return JdbcLedger.outside(catalog().defaultSchema(), sessions.of(endpoint));
    }

    @Override
    public void close() {
      sessions.close();
    }
  }
}
