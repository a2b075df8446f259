package io.chunjun.connector.jdbc.write;

import io.chunjun.connector.jdbc.dialect.Dialect;
import io.chunjun.core.connector.BatchWriter;
import io.chunjun.core.connector.WriterFactory;
import java.util.List;

/** What every writer of a job needs: one destination for each source table. */
record JdbcWriters(Dialect dialect, List<Destination> destinations) implements WriterFactory {
  @Override
  public BatchWriter openWriter() {
    return new JdbcWriter(dialect, destinations);
  }
}
