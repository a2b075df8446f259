package io.chunjun.clients.verify;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import io.chunjun.clients.terminal.Figures;
import io.chunjun.core.error.Secrets;
import io.chunjun.core.json.Json;
import io.chunjun.core.option.OptionType;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a comparison has found, for the terminal and as JSON. */
public final class Verdict {
  private static final int MOST_SHOWN_OF_TABLE = 10;
  private static final int LONGEST_LINE = 400;
  private static final String AGAIN =
      "it differs again after it was written. Look for a trigger, or a column that changes values";

  private final List<OfTable> tables;
  private final boolean repairs;
  private final Duration time;

  /**
   * One target table.
   *
   * @param rows how many the sources have
   * @param left what still differs after a repair; without one, what was found
   * @param problem why it could not be compared; empty if it was
   */
  record OfTable(
      List<String> sources,
      String target,
      String method,
      long rows,
      Findings.OfTable found,
      Findings.OfTable left,
      String problem) {
    static OfTable uncompared(String source, String target, String problem) {
      return new OfTable(
          List.of(source),
          target,
          "none",
          0,
          new Findings.OfTable(),
          new Findings.OfTable(),
          problem);
    }

    boolean isEqual() {
      return problem.isEmpty() && left.differences() == 0;
    }

    long repaired() {
      return Math.max(0, found.differences() - left.differences());
    }
  }

  Verdict(List<OfTable> tables, Request request, Duration time) {
    this.tables = tables;
    this.repairs = request.repairs();
    this.time = time;
  }

  public boolean isEqual() {
    return tables.stream().allMatch(OfTable::isEqual);
  }

  /** The tables that have anything to tell, and then the {@link #summary}. */
  public String text() {
    return Stream.concat(
            tables.stream().flatMap(table -> lines(table).stream()), Stream.of(summary()))
        .collect(joining("\n"));
  }

  public String summary() {
    long repaired = total(OfTable::repaired);
    long differing = tables.stream().filter(table -> !table.isEqual()).count();
    return String.format(
        "Verified %s in %s: %s%s, %s.",
        Figures.count(tables.size(), "table"),
        Figures.duration(time),
        Figures.count(total(OfTable::rows), "row"),
        repaired == 0 ? "" : ", " + Figures.count(repaired) + " repaired",
        differing == 0
            ? "no difference" + (repaired == 0 ? "" : " left")
            : Figures.count(total(table -> table.left.differences()), "difference")
                + (repairs ? " left" : "")
                + "; "
                + Figures.count(differing, "table")
                + " unequal");
  }

  public Json json() {
    Json json =
        new Json()
            .with("status", isEqual() ? "equal" : "different")
            .with("rows", total(OfTable::rows));
    for (Difference.Type type : Difference.Type.values()) {
      json.with(word(type), total(table -> table.found.count(type)));
    }
    return json.with("repaired", total(OfTable::repaired))
        .with("left", total(table -> table.left.differences()))
        .with("seconds", BigDecimal.valueOf(time.toMillis(), 3))
        .with("tables", tables.stream().map(this::json).toList());
  }

  private List<String> lines(OfTable table) {
    List<String> lines = new ArrayList<>();
    if (!table.problem.isEmpty()) {
      lines.add(table.target + ": not compared, as " + table.problem + ".");
    } else if (table.found.differences() > 0) {
      lines.add(
          table.target
              + ": "
              + Stream.of(Difference.Type.values())
                  .map(type -> Figures.count(table.found.count(type)) + " " + word(type))
                  .collect(joining(", "))
              + ", among "
              + Figures.count(table.rows, "row"));
      boolean isSplit = repairs && table.repaired() > 0;
      lines.addAll(rows(table.found, repairs && !isSplit ? table.left : null));
      if (isSplit && table.left.differences() > 0) {
        lines.add(
            table.target
                + ": "
                + Figures.count(table.left.differences())
                + " left after the repair");
        lines.addAll(rows(table.left, table.left));
      }
    }
    if (table.found.ofOthers() > 0) {
      lines.add(
          table.target
              + ": only the target has "
              + Figures.count(table.found.ofOthers(), "row")
              + " that the job does not cover, or that can be another's. See --exclusive.");
    }
    if (table.found.unsettled() > 0) {
      lines.add(
          table.target
              + ": "
              + Figures.count(table.found.unsettled(), "row")
              + " kept changing, and could not be compared.");
    }
    return lines;
  }

  /** {@code left} takes the place of what was found, and comes with its obstacles. */
  private List<String> rows(Findings.OfTable found, Findings.@Nullable OfTable left) {
    Findings.OfTable shown = left == null ? found : left;
    List<Findings.Row> rows = shown.listed().stream().limit(MOST_SHOWN_OF_TABLE).toList();
    List<String> lines = new ArrayList<>();
    for (Findings.Row row : rows) {
      String changes =
          IntStream.range(0, row.source().size())
              .mapToObj(
                  i ->
                      row.source().get(i).column()
                          + " is "
                          + row.target().get(i).shown()
                          + ", not "
                          + row.source().get(i).shown())
              .collect(joining("; "));
      String key =
          row.key().stream().map(cell -> cell.column() + "=" + cell.shown()).collect(joining(", "));
      lines.add(
          Ascii.truncate(
              String.format(
                  "  %-8s%s%s%s",
                  word(row.type()),
                  row.count() > 1 ? row.count() + " times " : "",
                  key,
                  changes.isEmpty() ? "" : ": " + changes),
              LONGEST_LINE,
              "..."));
      if (left != null || (!repairs && !row.obstacle().isEmpty())) {
        lines.add("          " + (left == null ? "no repair: " : "left: ") + obstacle(row));
      }
    }
    long more = shown.differences() - rows.stream().mapToLong(Findings.Row::count).sum();
    if (more > 0) {
      lines.add(
          "  and "
              + Figures.count(more)
              + " more; --report lists up to "
              + Figures.count(Findings.MOST_LISTED_OF_TABLE));
    }
    return lines;
  }

  private Json json(OfTable table) {
    Json json =
        new Json()
            .with("sources", table.sources)
            .with("target", table.target)
            .with("method", table.method)
            .with("rows", table.rows)
            .with("matched", table.found.read());
    for (Difference.Type type : Difference.Type.values()) {
      json.with(word(type), table.found.count(type));
    }
    return json.with("repaired", table.repaired())
        .with("left", table.left.differences())
        .with("ofOthers", table.found.ofOthers())
        .with("unsettled", table.found.unsettled())
        .with("notCompared", table.problem.isEmpty() ? null : table.problem)
        .with(
            "differences",
            table.found.listed().stream().map(row -> json(row, row.obstacle())).toList())
        .with(
            "differencesLeft",
            repairs
                ? table.left.listed().stream().map(row -> json(row, obstacle(row))).toList()
                : null);
  }

  private static Json json(Findings.Row row, String obstacle) {
    return new Json()
        .with("type", word(row.type()))
        .with("key", json(row.key()))
        .with("count", row.count())
        .with("source", row.source().isEmpty() ? null : json(row.source()))
        .with("target", row.target().isEmpty() ? null : json(row.target()))
        .with("obstacle", obstacle.isEmpty() ? null : Secrets.mask(obstacle));
  }

  private static Map<String, @Nullable String> json(List<Findings.Cell> cells) {
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    cells.forEach(cell -> values.put(cell.column(), cell.text()));
    return values;
  }

  private static String obstacle(Findings.Row row) {
    return row.obstacle().isEmpty() ? AGAIN : row.obstacle();
  }

  private static String word(Difference.Type type) {
    return OptionType.spelling(type.name());
  }

  private long total(ToLongFunction<OfTable> figure) {
    return tables.stream().mapToLong(figure).sum();
  }
}
