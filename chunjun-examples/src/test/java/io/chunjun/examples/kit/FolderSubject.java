package io.chunjun.examples.kit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.Programs;
import io.chunjun.connector.kit.contract.JobOptions;
import io.chunjun.connector.kit.contract.Subject;
import io.chunjun.connector.kit.contract.TestColumn;
import io.chunjun.connector.kit.contract.TestRow;
import io.chunjun.connector.kit.contract.TestTable;
import io.chunjun.core.connector.Capability;
import io.chunjun.examples.Cli;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;

/** The example connector's folders, written and read here without any of its code. */
record FolderSubject(String connector, List<TestColumn> columns) implements Subject {
  @Override
  public TestTable table(String name, TestTable.Shape shape) {
    return new Directory(Cli.newPath(name), this);
  }

  @Override
  public JobOptions unreachable(JobOptions options, int port) {
    return options.with("path", "path", Cli.newPath("-" + port).toString());
  }

  @Override
  public JobOptions optionsFor(Capability capability) {
    return capability == Capability.STREAM_READ
        ? JobOptions.NONE.with("follow", "follow", true)
        : JobOptions.NONE;
  }

  private record Directory(Path path, FolderSubject subject) implements TestTable {
    @Override
    public String name() {
      return path.toString();
    }

    @Override
    public void create() {
      assertThat(path.toFile().mkdir()).isTrue();
    }

    @Override
    public JobOptions reader() {
      return subject.connector.equals("tail")
          ? writer().inJson("column", TestColumn.labels(subject.columns))
          : writer();
    }

    @Override
    public JobOptions writer() {
      return JobOptions.NONE.with("path", "path", name());
    }

    @Override
    public void put(List<TestRow> rows) {
      List<String> lines = new ArrayList<>();
      lines.add(line(column -> column.kind().name().toLowerCase(Locale.ROOT)));
      rows.forEach(row -> lines.add(line(row::get)));
      Path file = Cli.file(".rows", String.join("\n", lines));
      assertThat(file.toFile().renameTo(path.resolve(file.getFileName()).toFile())).isTrue();
    }

    @Override
    public List<TestRow> rows() {
      return Stream.of(path.toFile().listFiles((folder, name) -> name.endsWith(".rows")))
          .flatMap(file -> Assertions.linesOf(file, UTF_8).stream().skip(1))
          .map(Directory::row)
          .toList();
    }

    @Override
    public void close() {
      Programs.run(new ProcessBuilder("rm", "-rf", name()), "").orThrow();
    }

    private String line(Function<TestColumn, String> values) {
      return subject.columns.stream()
          .filter(column -> values.apply(column) != null)
          .map(column -> column.label() + "=" + URLEncoder.encode(values.apply(column), UTF_8))
          .collect(joining("&"));
    }

    private static TestRow row(String line) {
      TestRow row = TestRow.of(0);
      for (String pair : line.split("&")) {
        String[] halves = pair.split("=", 2);
        row =
            row.with(
                TestColumn.valueOf(halves[0].toUpperCase(Locale.ROOT)),
                URLDecoder.decode(halves[1], UTF_8));
      }
      return row;
    }
  }
}
