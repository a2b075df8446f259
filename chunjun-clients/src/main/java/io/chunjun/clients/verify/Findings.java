package io.chunjun.clients.verify;

import com.google.common.base.Ascii;
import io.chunjun.core.error.Secrets;
import io.chunjun.core.fit.Misfit;
import io.chunjun.core.fit.Rejection;
import io.chunjun.core.row.ValueText;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one job has found, by comparison. It counts all differences, and lists the first ones. */
final class Findings implements Serializable {
  static final int MOST_LISTED_OF_TABLE = 1_000;

  private static final long serialVersionUID = 1L;

  /** A cluster's result must fit into one of Flink's messages. */
  private static final int MOST_CHARACTERS = 2_000_000;

  private static final int CHARACTERS_BESIDE_CELL = 30;
  private static final int LONGEST_VALUE = 1_000;

  private final Map<Integer, OfTable> tables = new HashMap<>();
  private int characters;

  /**
   * A column and its value.
   *
   * @param text null for NULL
   * @param shown the same for the terminal
   */
  record Cell(String column, @Nullable String text, String shown) implements Serializable {
    static Cell of(String column, @Nullable Object given) {
      Object value = given instanceof Misfit misfit ? misfit.value() : given;
      return new Cell(
          column,
          value == null
              ? null
              : Ascii.truncate(Secrets.mask(ValueText.of(value)), LONGEST_VALUE, "..."),
          Rejection.show(value));
    }
  }

  /**
   * One listed difference.
   *
   * @param key the whole row if it has none
   * @param source the differing columns as they should be
   * @param target the same as they are
   */
  record Row(
      Difference.Type type,
      List<Cell> key,
      List<Cell> source,
      List<Cell> target,
      long count,
      String obstacle)
      implements Serializable {}

  /** One table's share. */
  static final class OfTable implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Map<Difference.Type, Long> counts = new EnumMap<>(Difference.Type.class);
    private final List<Row> listed = new ArrayList<>();
    private long read;
    private long repaired;
    private long ofOthers;
    private long unsettled;
    private boolean hasUnread;

    long count(Difference.Type type) {
      return counts.getOrDefault(type, 0L);
    }

    long differences() {
      return counts.values().stream().mapToLong(Long::longValue).sum();
    }

    List<Row> listed() {
      return listed;
    }

    /** The rows of both sides that had to be matched one by one. */
    long read() {
      return read;
    }

    void countRead(long rows) {
      read += rows;
    }

    long ofOthers() {
      return ofOthers;
    }

    /** The rows that kept changing for as long as they were looked at. */
    long unsettled() {
      return unsettled;
    }

    boolean hasUnread() {
      return hasUnread;
    }

    void countOfOthers(long rows) {
      ofOthers += rows;
    }

    void countUnsettled() {
      unsettled++;
    }
  }

  OfTable of(int comparison) {
    return tables.computeIfAbsent(comparison, absent -> new OfTable());
  }

  long differences() {
    return tables.values().stream().mapToLong(OfTable::differences).sum();
  }

  /** How many rows it has written. */
  long repaired() {
    return tables.values().stream().mapToLong(table -> table.repaired).sum();
  }

  void add(Comparison comparison, Difference difference, boolean isRepaired) {
    OfTable table = of(difference.comparison());
    table.repaired += isRepaired ? difference.count() : 0;
    add(
        table,
        difference.type(),
        difference.count(),
        () -> {
          List<Integer> key = comparison.key();
          boolean hasKey =
              !key.isEmpty()
                  && key.stream().allMatch(column -> difference.row().get(column) != null);
          return new Row(
              difference.type(),
              cells(
                  comparison,
                  difference.row(),
                  hasKey ? key : IntStream.range(0, comparison.columns().size()).boxed().toList()),
              cells(comparison, difference.source(), difference.columns()),
              cells(comparison, difference.target(), difference.columns()),
              difference.count(),
              difference.obstacle());
        });
  }

  /** What a side cannot make a row of has no counterpart that anyone could name. */
  void addUnread(int comparison, boolean isSources, Rejection rejection) {
    Difference.Type type = isSources ? Difference.Type.MISSING : Difference.Type.EXTRA;
    of(comparison).hasUnread = true;
    add(
        of(comparison),
        type,
        1,
        () ->
            new Row(
                type,
                rejection.row().stream().map(cell -> Cell.of(cell.column(), cell.value())).toList(),
                List.of(),
                List.of(),
                1,
                rejection.cause()));
  }

  private void add(OfTable table, Difference.Type type, long count, Supplier<Row> describe) {
    table.counts.merge(type, count, Long::sum);
    if (table.listed.size() < MOST_LISTED_OF_TABLE && characters < MOST_CHARACTERS) {
      Row row = describe.get();
      table.listed.add(row);
      characters +=
          row.obstacle.length()
              + Stream.of(row.key, row.source, row.target)
                  .flatMap(List::stream)
                  .mapToInt(
                      cell ->
                          CHARACTERS_BESIDE_CELL
                              + cell.shown.length()
                              + String.valueOf(cell.text).length())
                  .sum();
    }
  }

  private static List<Cell> cells(
      Comparison comparison, List<@Nullable Object> row, List<Integer> columns) {
    return columns.stream()
        .map(column -> Cell.of(comparison.columns().get(column).name(), row.get(column)))
        .toList();
  }
}
