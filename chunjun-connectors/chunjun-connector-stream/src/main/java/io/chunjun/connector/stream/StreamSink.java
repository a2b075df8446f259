package io.chunjun.connector.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.BatchWriter;
import io.chunjun.core.connector.ReadOrder;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.TargetTable;
import io.chunjun.core.connector.WriterFactory;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.flink.BatchSink;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import io.chunjun.core.row.Bytes;
import io.chunjun.core.row.Lane;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.row.ValueText;
import java.util.List;
import java.util.Locale;

/**
 * Prints each row on a line of standard output, with its values as they are. A row that is taken
 * back starts with a field "-".
 */
final class StreamSink implements SinkSide {
  private static final String REDIRECT = "Redirect standard output to a file instead.";

  static final Option<Boolean> PRINT =
      Option.of("print", OptionType.BOOLEAN, "Whether to print the rows, or only count them.")
          .inSql("print")
          .withDefault(true)
          .withExample(true);
  static final Option<String> DELIMITER =
      Option.of("fieldDelimiter", OptionType.EXACT_TEXT, "What stands between values.")
          .withDefault("\t");
  static final Option<String> NULL_FORMAT =
      Option.of("nullFormat", OptionType.EXACT_TEXT, "What stands for NULL.").withDefault("NULL");
  static final OptionSet OPTIONS =
      OptionSet.of(
          PRINT,
          DELIMITER,
          NULL_FORMAT,
          Option.of("column", OptionType.ANY, "The columns' names.")
              .withoutEffect("All of the reader's columns are printed."),
          Option.of(
                  "encoding",
                  OptionType.scalar("text", text -> text.toUpperCase(Locale.ROOT)),
                  "The output's encoding.")
              .withDefault("UTF-8")
              .unsupported("Pipe the output through iconv."),
          Option.of("path", OptionType.TEXT, "A folder to write to.").unsupported(REDIRECT),
          Option.of("fileName", OptionType.TEXT, "A file to write to.").unsupported(REDIRECT));

  private final Printer printer;

  StreamSink(Options options) {
    printer = new Printer(options.get(PRINT), options.get(DELIMITER), options.get(NULL_FORMAT));
  }

  @Override
  public Plan plan(List<SourceTable> sources) {
    List<TargetTable> targets =
        sources.stream()
            .map(
                source ->
                    new TargetTable(
                        "stream",
                        source.columns().stream().map(TargetTable::anything).toList(),
                        ReadOrder.ANY))
            .toList();
    return new Plan(
        targets, BatchSink.of(sources, targets, FitPolicy.EXACT, printer), Integer.MAX_VALUE);
  }

  /** Each run prints to an output of its own. */
  @Override
  public boolean clearsTargets() {
    return true;
  }

  @Override
  public boolean printsRows() {
    return printer.prints();
  }

  @Override
  public List<Column> columns() {
    return List.of();
  }

  @Override
  public List<String> applyChanges() {
    return List.of();
  }

  private record Printer(boolean prints, String delimiter, String nullText)
      implements WriterFactory, BatchWriter {
    @Override
    public BatchWriter openWriter() {
      return this;
    }

    @Override
    public int write(int table, RowBatch batch, int from, int to) {
      if (!prints) {
        return 0;
      }
      byte[] between = delimiter.getBytes(UTF_8);
      Bytes lines = new Bytes((int) batch.byteSize());
      for (int row = from; row < to; row++) {
        if (batch.retracts(row)) {
          lines.add('-');
          lines.add(between);
        }
        for (int i = 0; i < batch.width(); i++) {
          lines.add(between, 0, i == 0 ? 0 : between.length);
          if (batch.column(i).isNull(row)) {
            lines.add(nullText);
          } else {
            ValueText.write(batch.column(i), row, lines);
          }
        }
        lines.add('\n');
      }
      System.out.write(lines.array(), 0, lines.size());
      if (System.out.checkError()) {
        throw new JobFailedException("Standard output is closed or full.");
      }
      return 0;
    }

    @Override
    public void commit(Lane lane) {}

    @Override
    public void close() {}
  }
}
