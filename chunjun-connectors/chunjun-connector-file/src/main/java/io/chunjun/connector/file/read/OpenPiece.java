package io.chunjun.connector.file.read;

import static java.util.Objects.requireNonNull;

import com.google.common.io.Closer;
import io.chunjun.connector.file.format.InputFile;
import io.chunjun.connector.file.format.InputFormat;
import io.chunjun.connector.file.format.Partitions;
import io.chunjun.connector.file.format.RecordReader;
import io.chunjun.connector.file.format.RowBuilder;
import io.chunjun.connector.file.volume.Locations;
import io.chunjun.connector.file.volume.Volume;
import io.chunjun.connector.queue.format.Cell;
import io.chunjun.connector.queue.format.UndecodableException;
import io.chunjun.core.catalog.Names;
import io.chunjun.core.fit.Rejection;
import io.chunjun.core.row.RowBatch;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** A piece that is being read. */
final class OpenPiece implements Closeable {
  private final Piece piece;
  private final String name;
  private final String place;
  private final TableShape shape;
  private final Closer opened = Closer.create();
  private final RecordReader reader;
  private final RowBuilder builder;

  /** For each column, an earlier one that reads the same field, or -1. */
  private final int[] twins;

  /** One row with the values that the file's path gives, and the constants. */
  private final RowBatch fixed;

  private final int[] fixedColumns;

  OpenPiece(Volume volume, Piece piece, TableShape shape, String name) throws IOException {
    this.piece = piece;
    this.shape = shape;
    this.name = name;
    this.place = name + ", " + shape.format().unit();
    piece.file().checkUnchanged(volume);
    InputFile input = opened.register(new InputFile(volume, piece.file()));
    try {
      List<String> names =
          shape.format().naming() == InputFormat.Naming.FREE ? shape.names() : List.of();
      this.reader = opened.register(shape.format().open(input, piece.part(), names));
      List<Origin> origins = shape.origins();
      List<Integer> positions =
          reader.columns().isEmpty()
              ? Collections.nCopies(origins.size(), -1)
              : shape.positionsIn(reader.columns(), reader.advice());
      this.twins =
          IntStream.range(0, origins.size())
              .map(
                  i ->
                      positions.get(i) < 0 || positions.indexOf(positions.get(i)) == i
                          ? -1
                          : positions.indexOf(positions.get(i)))
              .toArray();
      this.builder =
          new RowBuilder(
              reader.columns(),
              shape.format().hasTypes(),
              origins.stream().map(Origin::field).toList(),
              IntStream.range(0, origins.size())
                  .mapToObj(i -> twins[i] < 0 ? positions.get(i) : -1)
                  .toList());
      this.fixedColumns =
          IntStream.range(0, origins.size()).filter(i -> origins.get(i).position() < 0).toArray();
      this.fixed = fixedValues();
    } catch (IOException | RuntimeException e) {
      opened.close();
      throw e;
    }
  }

  void skip(long records) throws IOException {
    if (new Scratch(reader, RowBatch.of(shape.columns()), builder).skip(records) < records) {
      throw new IOException(
          "it has fewer records than the run has read. Undo what that has written, and pass"
              + " --fresh");
    }
  }

  /** Adds the next record as a row, or to the bad ones. Returns false at the end. */
  boolean next(RowBatch rows, List<Rejection> bad) throws IOException {
    try {
      if (reader.columns().isEmpty() || !reader.next(builder.into(rows))) {
        return false;
      }
    } catch (UndecodableException e) {
      rows.truncate(rows.size());
      bad.add(
          Rejection.unread(
              place + " " + reader.number() + ": " + e.getMessage(),
              List.of(
                  new Rejection.Cell(Rejection.FILE, name),
                  new Rejection.Cell(shape.format().unit(), reader.number()),
                  new Rejection.Cell("text", reader.text()))));
      return true;
    }
    for (int column : fixedColumns) {
      rows.column(column).addFrom(fixed.column(column), 0);
    }
    for (int i = 0; i < twins.length; i++) {
      if (twins[i] >= 0) {
        rows.column(i).addFrom(rows.column(twins[i]), rows.size());
      }
    }
    rows.locate(place, reader.number());
    rows.endRow();
    return true;
  }

  Set<String> ignored() {
    return shape.takesAll() ? reader.ignored() : Set.of();
  }

  @Override
  public void close() throws IOException {
    opened.close();
  }

  private RowBatch fixedValues() throws IOException {
    RowBatch values = RowBatch.of(shape.columns());
    for (int column : fixedColumns) {
      Origin origin = shape.origins().get(column);
      Optional<String> text = textOf(origin);
      try {
        if (text.isEmpty()) {
          values.column(column).addNull();
        } else {
          new Cell(origin.field())
              .addText(text.get().toCharArray(), 0, text.get().length(), values.column(column));
        }
      } catch (UndecodableException e) {
        throw new IOException(e.getMessage(), e);
      }
    }
    return values;
  }

  private Optional<String> textOf(Origin origin) throws IOException {
    if (origin.place() == Origin.Place.CONSTANT) {
      return Optional.of(origin.text());
    } else if (origin.place() == Origin.Place.FILE_NAME) {
      return Optional.of(Locations.name(piece.file().fullName()));
    }
    Map<String, Optional<String>> folders = Partitions.of(piece.file().path());
    String key =
        Names.match(origin.text(), List.copyOf(folders.keySet()), each -> each)
            .orElseThrow(
                () ->
                    new IOException(
                        "its path has no folder "
                            + origin.text()
                            + "=..., for the column of that name"));
    return requireNonNull(folders.get(key));
  }
}
