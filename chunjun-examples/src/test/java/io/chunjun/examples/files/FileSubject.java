package io.chunjun.examples.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.chunjun.connector.kit.contract.JobOptions;
import io.chunjun.connector.kit.contract.Subject;
import io.chunjun.connector.kit.contract.TestRow;
import io.chunjun.connector.kit.contract.TestTable;
import java.util.List;
import java.util.UUID;

/** Folders of JSON lines, for the contract suite. */
public record FileSubject(OwnFiles files) implements Subject {
  @Override
  public String connector() {
    return files.connector();
  }

  @Override
  public TestTable table(String name, TestTable.Shape shape) {
    return new Folder(name, files.root() + "/" + name, files);
  }

  @Override
  public JobOptions unreachable(JobOptions options, int port) {
    return files.unreachable(options, port);
  }

  @Override
  public List<String> secrets() {
    return files.secrets();
  }

  private record Folder(String name, String path, OwnFiles files) implements TestTable {
    @Override
    public void create() {
      files.write(path + "/empty.json", new byte[0]);
    }

    @Override
    public boolean exists() {
      return files.list(path).isPresent();
    }

    @Override
    public JobOptions reader() {
      return files.options(path).with("fileType", "format", "json");
    }

    /** The suite wants several commits. */
    @Override
    public JobOptions writer() {
      return reader().inJson("singleFile", false);
    }

    @Override
    public void put(List<TestRow> rows) {
      String lines = rows.stream().map(row -> row.json() + "\n").collect(joining());
      files.write(path + "/" + UUID.randomUUID() + ".json", lines.getBytes(UTF_8));
    }

    @Override
    public List<TestRow> rows() {
      return files.list(path).orElse(List.of()).stream()
          .filter(file -> !file.matches("[._].*"))
          .sorted()
          .flatMap(file -> new String(files.read(path + "/" + file), UTF_8).lines())
          .map(TestRow::ofJson)
          .toList();
    }

    @Override
    public void close() {
      files.deleteAll(path);
    }
  }
}
