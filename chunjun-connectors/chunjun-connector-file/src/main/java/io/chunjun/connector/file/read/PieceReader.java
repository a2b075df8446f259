package io.chunjun.connector.file.read;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import io.chunjun.connector.file.volume.Connection;
import io.chunjun.connector.file.volume.Volume;
import io.chunjun.connector.file.volume.Volumes;
import io.chunjun.core.connector.ReadTask;
import io.chunjun.core.connector.ReaderFactory;
import io.chunjun.core.connector.SplitReader;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.fit.Rejection;
import io.chunjun.core.row.Event;
import io.chunjun.core.row.RowBatch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the pieces of one split after another.
 *
 * <p>Invariant: a position is a piece and the records read of it, and means the same after a crash
 * since a file that has changed is not read.
 */
final class PieceReader implements SplitReader {
  private static final long ROWS_IN_A_COMMIT = 250_000;
  private static final long BYTES_IN_A_COMMIT = 128 << 20;
  private static final int MOST_BAD_IN_A_FILL = 1_000;
  private static final int MOST_WARNINGS = 20;

  /** {@code unsplit} says for each table whether its target wants it in one transaction. */
  record Factory(Volumes volumes, List<TableShape> shapes, List<Boolean> unsplit)
      implements ReaderFactory {
    @Override
    public SplitReader openReader() {
      return new PieceReader(this);
    }
  }

  private final Factory job;
  private final Connection connection;
  private final List<Rejection> bad = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final Set<String> warned = new HashSet<>();
  private List<Piece> pieces = List.of();
  private int table;
  private int next;
  private long records;
  private long rowsSinceCommit;
  private long bytesSinceCommit;
  private volatile @Nullable OpenPiece open;
  private volatile boolean isClosed;

  private PieceReader(Factory job) {
    this.job = job;
    this.connection = new Connection(job.volumes);
  }

  @Override
  public void open(ReadTask.Assignment split, Map<String, String> view) {
    pieces = Piece.parse(split.split());
    table = split.lane().table();
    List<String> position =
        Splitter.on(' ').splitToList(requireNonNullElse(split.position(), "0 0"));
    next = Integer.parseInt(position.get(0));
    records = Long.parseLong(position.get(1));
    rowsSinceCommit = 0;
    bytesSinceCommit = 0;
  }

  @Override
  public boolean fill(RowBatch batch) {
    while (next < pieces.size() && hasRoom(batch)) {
      if (isClosed) {
        throw new JobFailedException("The read was broken off.");
      }
      Piece piece = pieces.get(next);
      connection.run("read", piece.file().fullName(), volume -> read(volume, piece, batch));
    }
    rowsSinceCommit += batch.size() + bad.size();
    bytesSinceCommit += batch.byteSize();
    return next < pieces.size();
  }

  @Override
  public List<Rejection> takeUnread() {
    List<Rejection> taken = List.copyOf(bad);
    bad.clear();
    return taken;
  }

  @Override
  public List<String> takeWarnings() {
    List<String> taken = List.copyOf(warnings);
    warnings.clear();
    return taken;
  }

  @Override
  public Optional<Event.Position> commitPoint() {
    if (next == pieces.size()
        || job.unsplit.get(table)
        || (rowsSinceCommit < ROWS_IN_A_COMMIT && bytesSinceCommit < BYTES_IN_A_COMMIT)) {
      return Optional.empty();
    }
    rowsSinceCommit = 0;
    bytesSinceCommit = 0;
    return Optional.of(new Event.Position(next + " " + records, "", ""));
  }

  @Override
  public void close() {
    isClosed = true;
    try (OpenPiece unused = open) {
      connection.close();
    } catch (IOException | RuntimeException e) {
      // Its streams have just been broken off.
    }
  }

  private void read(Volume volume, Piece piece, RowBatch batch) throws IOException {
    OpenPiece reading = open;
    if (reading == null) {
      reading =
          new OpenPiece(
              volume, piece, job.shapes.get(table), connection.shown(piece.file().fullName()));
      open = reading;
      reading.skip(records);
    }
    while (hasRoom(batch)) {
      if (!reading.next(batch, bad)) {
        end(volume, piece, reading);
        return;
      }
      records++;
    }
  }

  private void end(Volume volume, Piece piece, OpenPiece reading) throws IOException {
    for (String field : reading.ignored()) {
      if (warned.size() < MOST_WARNINGS && warned.add(field)) {
        warnings.add(
            "No column is for the field "
                + field
                + " of "
                + connection.shown(piece.file().fullName())
                + ", which is not copied.");
      }
    }
    open = null;
    reading.close();
    piece.file().checkUnchanged(volume);
    next++;
    records = 0;
  }

  private boolean hasRoom(RowBatch batch) {
    return !batch.isFull() && bad.size() < MOST_BAD_IN_A_FILL;
  }
}
