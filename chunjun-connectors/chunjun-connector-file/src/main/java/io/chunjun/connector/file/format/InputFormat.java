package io.chunjun.connector.file.format;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/**
 * Reads the files of one format. It travels with the job. An {@code IOException} fails the job, and
 * its message follows "Cannot read FILE: ".
 */
public interface InputFormat extends Serializable {
  /** How a file's columns are told apart. */
  enum Naming {
    /** By their positions only. */
    NONE,
    /** By a header or a schema. */
    FIXED,
    /** Each record names its own. */
    FREE
  }

  Naming naming();

  /** Whether a file gives its columns' types. If not, the job's types say how values are read. */
  boolean hasTypes();

  /** Whether its files are text, which can be empty although they have bytes. */
  default boolean isText() {
    return false;
  }

  /** What a record's number counts: line, row or record. */
  String unit();

  /**
   * Cuts a file that {@link InputFile#isPlain} into parts of about this many bytes. Each is a text
   * for {@link #open}, in which the empty one is all of a file.
   */
  default List<String> cut(InputFile file, long bytes) throws IOException {
    return List.of("");
  }

  /** {@code names} are the columns that the job reads, if it knows them yet. */
  RecordReader open(InputFile file, String part, List<String> names) throws IOException;

  /** For a job that takes these free names to be all there are: any other makes a bad record. */
  default InputFormat closed() {
    return this;
  }
}
