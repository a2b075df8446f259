package io.chunjun.core.connector;

import io.chunjun.core.probe.Coverage;
import io.chunjun.core.probe.Probes;
import io.chunjun.core.row.Event;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.api.connector.source.Source;

/** A job's reading half, in the launching process. Every job is a list of tables. */
public interface SourceSide extends AutoCloseable {
  List<SourceTable> tables();

  /** Says, without any secret, where a table is. It is the same in every run of a job. */
  String identity(int table);

  /** A job whose table has this name, at another address, must not pass this one's position by. */
  default String positionName(int table) {
    return tables().get(table).label();
  }

  /** For a read that goes on from where its last run ended, what it follows. */
  default Optional<Following> following() {
    return Optional.empty();
  }

  /**
   * For a read that must begin in its source's system, the means to do so. It replaces {@link
   * #plan}.
   */
  default Optional<Subscription> subscription() {
    return Optional.empty();
  }

  /**
   * Lets a source fit its rows to the sink that gets them as they are. It comes before all else.
   */
  default void writtenTo(SinkSide sink) {}

  /** The files that it reads, each with its file system, so that no sink of the job removes one. */
  default Set<String> files() {
    return Set.of();
  }

  /** Whether the read never ends. Every lane then needs a reader of its own. */
  default boolean isEndless() {
    return false;
  }

  /** How many readers can share a source of {@link Following#OFFSETS}. */
  default int mostReaders() {
    return 1;
  }

  /** Whether the readers have {@link SplitReader#openMatching}. */
  default boolean readsByKey() {
    return false;
  }

  /**
   * Runs what the job wants done in the source before it is read. It is called once for a run,
   * before {@link #plan}.
   */
  default void prepare() {}

  /** Cuts the tables, once for a run however often it restarts. There is one order for each. */
  List<SplitPlan> plan(int parallelism, List<ReadOrder> orders);

  /** What a check should say of the tables beyond their columns. */
  default List<Finding> examine() {
    return List.of();
  }

  /** Which rows a table stands for. Unless it says so, it may have had others at an earlier run. */
  default Coverage coverage(int table) {
    return Coverage.opaque("reader");
  }

  /** For a database that can sum its rows up itself. */
  default Optional<Probes> probes() {
    return Optional.empty();
  }

  /**
   * Ascending values that cut a table into splits, by a whole-number column that begins an index.
   */
  default List<BigInteger> cuts(int table, int column, int parallelism) {
    return List.of();
  }

  /**
   * For a read that is {@link #following}: one without a cursor, of all that its runs have covered
   * up to these positions, one for each table. It shares this one's connections.
   */
  default Optional<SourceSide> upTo(List<Optional<String>> positions) {
    return Optional.empty();
  }

  /** Most connectors return a {@code SplitSource}. */
  Source<Event, ?, ?> source(ReadTask task);

  /** What a SQL job reads by in the place of {@link #source}, if anything. */
  default Optional<PartitionedScan> partitionedScan(ReadTask task) {
    return Optional.empty();
  }

  @Override
  default void close() {}

  /**
   * A position means something only for the same cursor and selection.
   *
   * @param selection the filter or query that chooses the rows
   */
  record Following(String cursor, String selection) {
    /**
     * The cursor of a source whose positions are {@link Offsets}. It has one table and one split,
     * whose text gives the first offsets. Each reader gets that split, in a lane of its own.
     */
    public static final String OFFSETS = "(offsets)";
  }
}
