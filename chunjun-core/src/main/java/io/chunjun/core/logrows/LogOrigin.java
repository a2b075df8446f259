package io.chunjun.core.logrows;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.DatabaseAccess;
import io.chunjun.core.log.Layout;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where a job's log is, and what is peculiar to its system. It travels with the job. */
public interface LogOrigin extends Serializable {
  DatabaseAccess access();

  DatabaseAccess.Address address();

  /** The options of {@code access().sourceOptions()}, as a job file would have them. */
  Map<String, Object> settings();

  /** The fields that come before a change's columns. */
  List<Header> header();

  /** The {@link Header#POSITION} of a position as the log shows it. */
  default String inHeader(String shown) {
    return shown;
  }

  /** What the server keeps for the job; nothing if it keeps its log for nobody in particular. */
  default Optional<Hold> hold() {
    return Optional.empty();
  }

  /** Nothing if the log has all values of every old and new row. */
  default Optional<Images> images() {
    return Optional.empty();
  }

  /**
   * The server's promise to keep its log.
   *
   * @param name the one that the job gives it; empty if it has none
   * @param temporary whether it ends when the job stops
   */
  record Hold(String name, boolean temporary) implements Serializable {}

  /** Tells which values a log leaves out of a change. */
  interface Images {
    /** The columns of the table's old images; nothing if they have all. */
    Optional<List<String>> partial(Table table);

    /** Whether old images are whole at the layout's position. */
    boolean areWhole(Layout layout);

    /** Whether a new image can lack this column, if it is unchanged and old images are partial. */
    boolean mayOmit(Table table, Column column);

    /** The statement that makes them whole. */
    String remedy(Table table);
  }
}
