package io.chunjun.examples.files;

import io.chunjun.connector.kit.contract.JobOptions;
import io.chunjun.connector.kit.contract.Subject;
import io.chunjun.connector.kit.contract.TestColumn;
import io.chunjun.connector.kit.contract.TestRow;
import io.chunjun.connector.kit.contract.TestTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.UUID;

/** Folders of files, for the contract suite. */
public record FileSubject(String connector, OwnFiles files, OwnFormat format) implements Subject {
  public FileSubject(OwnFiles files) {
    this(files.connector(), files, OwnFormat.JSON_LINES);
  }

  @Override
  public boolean holds(TestColumn column, String value) {
    return format.holds(column, value);
  }

  @Override
  public TestTable table(String name, TestTable.Shape shape) {
    return new Folder(name, files.root() + "/" + name, files, format);
  }

  @Override
  public JobOptions unreachable(JobOptions options, int port) {
    return files.unreachable(options, port);
  }

  @Override
  public List<String> secrets() {
    return files.secrets();
  }

  private record Folder(String name, String path, OwnFiles files, OwnFormat format)
      implements TestTable {
    /** Its file without rows sorts first. */
    @Override
    public void create() {
      write("0", List.of());
    }

    @Override
    public boolean exists() {
      return files.list(path).isPresent();
    }

    @Override
    public JobOptions reader() {
      return format.chosenIn(files.options(path));
    }

    /** The suite wants several commits. */
    @Override
    public JobOptions writer() {
      return reader().inJson("singleFile", false);
    }

    @Override
    public void put(List<TestRow> rows) {
      write(UUID.randomUUID().toString(), rows);
    }

    private void write(String file, List<TestRow> rows) {
      try {
        files.write(path + "/" + file + "." + format.ending(), format.write(rows));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public List<TestRow> rows() {
      return files.list(path).orElse(List.of()).stream()
          .filter(file -> !file.matches("[._].*"))
          .sorted()
          .flatMap(file -> rowsOf(file).stream())
          .toList();
    }

    private List<TestRow> rowsOf(String file) {
      try {
        return format.read(files.read(path + "/" + file));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void close() {
      files.deleteAll(path);
    }
  }
}
