package io.chunjun.examples.files;

import io.chunjun.connector.kit.Programs;
import io.chunjun.connector.kit.contract.JobOptions;
import io.chunjun.examples.Cli;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A folder of this machine. */
public record LocalFiles(String root) implements OwnFiles {
  public LocalFiles() {
    this(Cli.newPath("").toString());
  }

  @Override
  public String connector() {
    return "file";
  }

  @Override
  public JobOptions options(String folder) {
    return JobOptions.NONE.with("path", "path", folder);
  }

  @Override
  public Optional<List<String>> list(String folder) {
    return Optional.ofNullable(new File(folder).listFiles(File::isFile))
        .map(files -> Stream.of(files).map(File::getName).toList());
  }

  @Override
  public byte[] read(String file) {
    try {
      return Files.readAllBytes(Path.of(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void write(String file, byte[] content) {
    try {
      Files.createDirectories(Path.of(file).getParent());
      Files.write(Path.of(file), content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void deleteAll(String folder) {
    Programs.run(new ProcessBuilder("rm", "-rf", folder), "").orThrow();
  }

  /** No folder can be below a file. */
  @Override
  public JobOptions unreachable(JobOptions options, int port) {
    return options.with("path", "path", Cli.file(".txt", "") + "/" + port);
  }
}
