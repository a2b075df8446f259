package io.chunjun.connector.sqlite;

import static java.util.Objects.requireNonNull;

import io.chunjun.connector.jdbc.dialect.Reading;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.row.TemporaryFile;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A query's whole result in a temporary file. Outside WAL mode an open query keeps a writer from
 * committing, while a full pipeline keeps the query from ending; reading ahead breaks that circle.
 */
final class Spool implements Reading.Cursor {
  private static final Logger LOG = LoggerFactory.getLogger(Spool.class);

  private final RowBatch last;
  private final @Nullable FileChannel file;
  private @Nullable ObjectInputStream stored;
  private int storedBatches;

  private Spool(RowBatch last, @Nullable FileChannel file, int storedBatches) {
    this.last = last;
    this.file = file;
    this.storedBatches = storedBatches;
  }

  static Spool of(Reading.Cursor rows, List<Column> columns) throws SQLException {
    RowBatch first = RowBatch.of(columns);
    if (!rows.fill(first)) {
      return new Spool(first, null, 0);
    }
    try {
      FileChannel file = TemporaryFile.open();
      try {
        return store(first, rows, file);
      } catch (IOException | SQLException | RuntimeException e) {
        file.close();
        throw e;
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public boolean fill(RowBatch batch) throws SQLException {
    if (storedBatches == 0) {
      batch.addAll(last);
      return false;
    }
    try {
      if (stored == null) {
        stored =
            new ObjectInputStream(
                new BufferedInputStream(Channels.newInputStream(requireNonNull(file).position(0))));
      }
      batch.addAll((RowBatch) stored.readObject());
      storedBatches--;
      return true;
    } catch (IOException | ClassNotFoundException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      LOG.warn("Cannot close a temporary file", e);
    }
  }

  private static Spool store(RowBatch first, Reading.Cursor rows, FileChannel file)
      throws IOException, SQLException {
    ObjectOutputStream out =
        new ObjectOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
    RowBatch batch = first;
    int count = 0;
    do {
      out.writeObject(batch);
      // Or both streams would keep every batch in memory.
      out.reset();
      count++;
      batch = batch.next();
    } while (rows.fill(batch));
    out.flush();
    return new Spool(batch, file, count);
  }

  private static SQLException failure(Exception e) {
    return new SQLException(
        "cannot keep rows in "
            + System.getProperty("java.io.tmpdir")
            + " ("
            + e
            + "); make room there, or put the database in WAL mode",
        e);
  }
}
