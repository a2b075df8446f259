package io.chunjun.core.transform;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.SplitReader;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.fit.MisfitException;
import io.chunjun.core.fit.Rejection;
import io.chunjun.core.plugin.Packed;
import io.chunjun.core.probe.Coverage;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A job's transformers, in their order. It travels with the job.
 *
 * @param canonical all that decides what they do
 * @param zone the job's, if it has one
 */
public record Steps(List<Named> all, String canonical, @Nullable ZoneId zone)
    implements Serializable {
  public static final Steps NONE = new Steps(List.of(), "", null);

  /** A filter would leave a row in the target that an update has made match. */
  public static final String NOT_FOR_CHANGES =
      "lists functions, which cannot work on updates and deletes. Use transformSql.";

  /** A step, and what the job calls it. */
  public record Named(String name, Packed<Step> step) implements Serializable {}

  /** What has become of a batch's rows. */
  public record Result(List<SplitReader.Part> parts, long filtered, List<Rejection> rejected) {}

  public boolean isEmpty() {
    return all.isEmpty();
  }

  /**
   * What a sink gets of these tables. It refuses a step whose column is not there.
   *
   * @param widths for each table the number of the sink's columns, 0 if it takes any; asked only if
   *     a step can add cells
   */
  public List<SourceTable> tables(List<SourceTable> given, Supplier<List<Integer>> widths) {
    Running running = open();
    List<Integer> wanted = running.widens() ? widths.get() : List.of();
    List<SourceTable> tables = new ArrayList<>();
    for (SourceTable table : given) {
      List<Column> columns =
          table.columns().isEmpty() ? List.of() : running.columns(table.columns());
      if (!wanted.isEmpty() && !columns.isEmpty()) {
        int width = wanted.get(tables.size());
        columns = sized(columns, width == 0 ? 0 : Math.max(width, columns.size()));
      }
      tables.add(new SourceTable(table.label(), columns, table.estimatedRows()));
    }
    return tables;
  }

  /**
   * The sink's columns, for a source that would take its types from them. A type describes the
   * result, so a step must get the value as the source has it. Bytes still need their decoding.
   */
  public List<Column> before(List<Column> targets) {
    List<Step> steps = open().steps;
    List<Column> columns = new ArrayList<>();
    for (Column target : targets) {
      int position = columns.size();
      boolean isSeen =
          steps.stream()
              .anyMatch(step -> !(step instanceof ColumnStep one) || one.position() == position);
      columns.add(
          isSeen && target.type().kind() != Kind.BYTES
              ? Column.of(target.name(), ValueType.ANY)
              : target);
    }
    return columns;
  }

  /** Whether these columns are sure to come out as they go in. */
  public boolean keep(List<Integer> positions) {
    return positions.isEmpty()
        || open().steps.stream()
            .allMatch(
                step ->
                    step instanceof FilterStep
                        || (step instanceof ColumnStep one && !positions.contains(one.position())));
  }

  /** Steps can change any column and drop any row, so nothing is known of what they leave. */
  public Coverage after(Coverage source) {
    return isEmpty()
        ? source
        : Coverage.opaque(String.join("\n", source.filter(), source.opaque(), canonical));
  }

  public Running open() {
    return new Running(
        all.stream().map(Named::name).toList(),
        all.stream().map(named -> named.step.unpack()).toList(),
        zone);
  }

  private static List<Column> sized(List<Column> columns, int width) {
    return IntStream.range(0, width)
        .mapToObj(
            i ->
                i < columns.size()
                    ? columns.get(i)
                    : Column.of("column" + (i + 1), ValueType.of(Kind.TEXT)))
        .toList();
  }

  /** The steps of one writer, which one thread uses. */
  public static final class Running {
    private final List<String> names;
    private final List<Step> steps;
    private final @Nullable ZoneId zone;

    private Running(List<String> names, List<Step> steps, @Nullable ZoneId zone) {
      this.names = names;
      this.steps = steps;
      this.zone = zone;
    }

    /** {@code targets} are the writer's columns, if it has any of its own. */
    public Result apply(List<Column> given, List<Column> targets, RowBatch batch) {
      List<Column> columns = columns(given);
      List<SplitReader.Part> parts = new ArrayList<>();
      List<Rejection> rejected = new ArrayList<>();
      Cells cells = new Cells(given, targets, batch, zone);
      SplitReader.Part part = null;
      long filtered = 0;
      for (int row = 0; row < batch.size(); row++) {
        cells.moveTo(row);
        try {
          if (!keeps(cells)) {
            filtered++;
            continue;
          }
        } catch (MisfitException e) {
          rejected.add(
              Rejection.untransformed(
                  batch.located(row, String.valueOf(e.getMessage())),
                  Rejection.cells(given, batch, row)));
          continue;
        }
        if (part == null || part.columns().size() != cells.size()) {
          List<Column> own = sized(columns, cells.size());
          part = new SplitReader.Part(own, RowBatch.of(own));
          parts.add(part);
        }
        cells.addTo(part.rows());
      }
      return new Result(parts, filtered, rejected);
    }

    private boolean widens() {
      return steps.stream().anyMatch(Step::widens);
    }

    private List<Column> columns(List<Column> given) {
      List<Column> columns = given;
      boolean mayBeWider = false;
      for (Step step : steps) {
        if (!mayBeWider && step instanceof ColumnStep one && one.position() >= columns.size()) {
          throw new RefusedException(Cells.beyond(one.position(), columns.size()));
        }
        columns = step.columns(columns);
        mayBeWider |= step.widens();
      }
      return columns;
    }

    private boolean keeps(Cells cells) throws MisfitException {
      for (int i = 0; i < steps.size(); i++) {
        try {
          if (!steps.get(i).apply(cells)) {
            return false;
          }
        } catch (MisfitException e) {
          throw new MisfitException(names.get(i) + ": " + e.getMessage());
        }
      }
      cells.checkTexts();
      cells.restoreInstants();
      return true;
    }
  }
}
