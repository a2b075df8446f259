package io.chunjun.connector.file.format;

import io.chunjun.connector.queue.format.UndecodableException;
import io.chunjun.core.catalog.Column;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one part of a file, on one thread. */
public interface RecordReader extends Closeable {
  /**
   * The file's columns; none if it is empty. With free names they are those that were asked for, or
   * else those of the first records.
   */
  List<Column> columns();

  /** False if its columns' types follow from their values, and it has none. */
  default boolean knowsTypes() {
    return true;
  }

  /**
   * Gives the next record's value, or NULL, for each position that is wanted. The builder is the
   * same in every call. Returns false at the end.
   *
   * @throws UndecodableException for a bad record, after which the next one can be read
   */
  boolean next(RowBuilder row) throws IOException, UndecodableException;

  /** The last record's number in its file, from 1. */
  long number();

  /** As much of the last record as can be shown, if it was bad. */
  default @Nullable String text() {
    return null;
  }

  /** What the user may have to set if the columns are not those that the job expects. */
  default String advice() {
    return "";
  }

  /** Whether the first record has just these texts, in any letter case. */
  default boolean startsWith(List<String> texts) {
    return false;
  }

  /** Some of the free names that no column is for. */
  default Set<String> ignored() {
    return Set.of();
  }
}
