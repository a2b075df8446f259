package io.chunjun.connector.postgresql.log;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.log.Layout;
import io.chunjun.core.log.Unchanged;
import io.chunjun.core.row.RowBatch;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.types.RowKind;

/** Moves one table's changes into batches. */
final class RowDecoder {
  private static final int UNLOGGED = -1;

  private final TableName table;
  private final TextDecoder[] decoders;

  /** For each column, its place in the log's rows. */
  private final int[] fields;

  private final boolean[] identifies;
  private final int[] notNullFields;
  private final int[] labelledFields;
  private final byte[][][] labels;

  RowDecoder(Layout layout) {
    List<Column> columns = layout.columns();
    table = layout.name();
    decoders = columns.stream().map(TextDecoder::new).toArray(TextDecoder[]::new);
    fields = new int[columns.size()];
    identifies = new boolean[columns.size()];
    List<Column> logged = new ArrayList<>();
    for (int i = 0; i < fields.length; i++) {
      identifies[i] = layout.key().isEmpty() || layout.key().contains(columns.get(i).name());
      fields[i] = layout.unlogged().contains(layout.ids().get(i)) ? UNLOGGED : logged.size();
      if (fields[i] != UNLOGGED) {
        logged.add(columns.get(i));
      }
    }
    notNullFields =
        IntStream.range(0, logged.size()).filter(i -> !logged.get(i).nullable()).toArray();
    labelledFields =
        IntStream.range(0, logged.size())
            .filter(i -> !logged.get(i).type().labels().isEmpty())
            .toArray();
    labels =
        IntStream.of(labelledFields)
            .mapToObj(
                i ->
                    logged.get(i).type().labels().stream()
                        .map(label -> label.getBytes(StandardCharsets.UTF_8))
                        .toArray(byte[][]::new))
            .toArray(byte[][][]::new);
  }

  /** False if the new row has a NULL or a label that the layout does not allow. */
  boolean fits(Change change) {
    Change.Image row = change.after();
    if (!row.isPresent()) {
      return true;
    }
    for (int field : notNullFields) {
      if (row.length(field) == Change.NULL) {
        return false;
      }
    }
    for (int i = 0; i < labelledFields.length; i++) {
      int length = row.length(labelledFields[i]);
      if (length >= 0
          && !isAmong(labels[i], change.bytes(), row.offset(labelledFields[i]), length)) {
        return false;
      }
    }
    return true;
  }

  /** The log has no old image of an update that keeps its key. */
  void addOld(Change change, RowKind kind, RowBatch batch) {
    boolean logged = change.before().isPresent();
    Change.Image row = logged ? change.before() : change.after();
    for (int i = 0; i < fields.length; i++) {
      int field = fields[i];
      int length =
          field == UNLOGGED || !(logged || identifies[i]) ? Change.NULL : row.length(field);
      if (length >= 0) {
        decoders[i].decode(change.bytes(), row.offset(field), length, batch.column(i));
      } else if (length == Change.UNCHANGED && identifies[i]) {
        throw new JobFailedException(
            "The log leaves out a large key of "
                + table
                + ". Update the server to its latest"
                + " minor version, and copy the table again.");
      } else {
        batch.column(i).addNull();
      }
    }
    batch.endRow(kind);
  }

  void addNew(Change change, RowKind kind, RowBatch batch) {
    Change.Image old = change.before();
    for (int i = 0; i < fields.length; i++) {
      int field = fields[i];
      Change.Image row = change.after();
      int length = field == UNLOGGED ? Change.NULL : row.length(field);
      if (length == Change.UNCHANGED && old.isPresent() && old.length(field) >= 0) {
        row = old;
        length = old.length(field);
      }
      if (length >= 0) {
        decoders[i].decode(change.bytes(), row.offset(field), length, batch.column(i));
      } else if (length == Change.NULL) {
        batch.column(i).addNull();
      } else {
        batch.column(i).addSpecial(Unchanged.VALUE);
      }
    }
    batch.endRow(kind);
  }

  private static boolean isAmong(byte[][] known, byte[] bytes, int at, int length) {
    for (byte[] label : known) {
      if (Arrays.equals(label, 0, label.length, bytes, at, at + length)) {
        return true;
      }
    }
    return false;
  }
}
