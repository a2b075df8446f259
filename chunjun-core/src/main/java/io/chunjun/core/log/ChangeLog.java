package io.chunjun.core.log;

import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.connector.SourceSide;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A database's log of changes, in the launching process. A position is ASCII text that only its own
 * log understands. A table has no schema if it is in the default one.
 */
public interface ChangeLog extends AutoCloseable {
  String defaultSchema();

  /** The database that holds the schemas; nothing where a schema is a database. */
  default Optional<String> database() {
    return Optional.empty();
  }

  /** The base tables that are there now, without the product's own. */
  List<TableName> tables(TableFilter filter);

  /**
   * Refuses wrong settings and missing grants, all at once, each with the statement that fixes it.
   */
  void check();

  /** Why a table cannot be followed, with the statement that fixes it. It changes nothing. */
  Optional<String> obstacle(TableName table);

  /** False if the rows that a foreign key's action changes are missing from the log. */
  boolean logsCascades();

  /**
   * Makes the server keep its log for a new job, in the place of what an earlier job of this name
   * had, and returns the first position.
   */
  String start(LogStart from);

  /**
   * Makes the log carry these tables, and describes them. A read that begins afterwards sees every
   * transaction up to a layout's {@code since}. A table that is gone is left out.
   *
   * @param previous earlier layouts, whose column ids are kept
   */
  List<Layout> capture(List<TableName> tables, Map<TableName, Layout> previous);

  /**
   * As {@link #capture}, for a job that starts at an earlier position with no snapshot. It refuses
   * a table whose columns at that position cannot be known.
   */
  List<Layout> captureAsOf(List<TableName> tables, String position);

  /**
   * Until {@link #close}, keeps what {@link #capture} has made from harming the source's
   * application, also while no reader polls.
   */
  default void watch() {}

  /** Lets the log do without these tables. */
  void release(List<TableName> tables);

  /** A position at or after every transaction that a read has seen so far. Readers do reach it. */
  String end();

  /**
   * The bulk read of captured tables. A split that has seen exactly the transactions up to some
   * position gives that as the commit point of its last fill. For the {@code exact} tables, all
   * splits that one Flink job reads must give the same one.
   */
  SourceSide snapshot(List<Table> tables, Set<TableName> exact);

  LogReaders readers();

  /** What holds the log back on the server even while the job is down, such as "the slot s". */
  default Optional<String> hold() {
    return Optional.empty();
  }

  /**
   * Removes what {@link #start} and {@link #capture} have made, and returns whether there was any.
   */
  boolean drop();

  @Override
  void close();
}
