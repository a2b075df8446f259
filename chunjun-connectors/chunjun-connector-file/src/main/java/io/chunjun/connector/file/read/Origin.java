package io.chunjun.connector.file.read;

import io.chunjun.connector.queue.format.Field;
import java.io.Serializable;

/**
 * Where one of a job's columns comes from.
 *
 * @param position among the first file's columns; -1 unless it is read from the file
 * @param text the constant, or the key of its partition folders
 */
record Origin(Place place, Field field, int position, String text) implements Serializable {
  /** The kinds of origin. */
  enum Place {
    FILE,
    CONSTANT,
    PARTITION,
    FILE_NAME
  }
}
