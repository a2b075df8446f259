package io.chunjun.examples.files;

import static io.chunjun.examples.JobBuilder.object;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.chunjun.connector.kit.Programs;
import io.chunjun.core.flink.CrashPoint;
import io.chunjun.examples.Cli;
import io.chunjun.examples.JobBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes jobs that read or write local files, and looks at those. */
final class FileJobs {
  private FileJobs() {}

  /** It prints the rows with | between their values, unless it is given a target. */
  static JobBuilder reading(Object path, Object... options) {
    return JobBuilder.fromStream("path", path.toString()).readerNamed("txtfile").reading(options);
  }

  static JobBuilder writing(JobBuilder job, Object path, Object... options) {
    return job.writerNamed("txtfile").writing("path", path.toString()).writing(options);
  }

  static String printed(JobBuilder job) {
    return job.writing("fieldDelimiter", "|").run().succeeded().out();
  }

  /** A new folder with these files: names and texts, or bytes, in turn. */
  static Path folder(Object... files) {
    LocalFiles local = new LocalFiles();
    object(files)
        .forEach(
            (name, content) ->
                local.write(
                    local.root() + "/" + name,
                    content instanceof byte[] bytes ? bytes : content.toString().getBytes(UTF_8)));
    return Path.of(local.root());
  }

  /** The files that another program would read, by their paths below the folder. */
  static Map<String, String> visible(Path folder) {
    Map<String, String> files = new TreeMap<>();
    try (Stream<Path> all = Files.exists(folder) ? Files.walk(folder) : Stream.of()) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        String name = folder.relativize(file).toString();
        if (!name.matches("(.*/)?[._].*")) {
          files.put(name, new String(Files.readAllBytes(file), UTF_8));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (UncheckedIOException movedMeanwhile) {
      return visible(folder);
    }
    return files;
  }

  static List<String> lines(Path folder) {
    return visible(folder).values().stream().flatMap(String::lines).toList();
  }

  static List<String> numbered(int first, int last) {
    return IntStream.rangeClosed(first, last).mapToObj(id -> id + ",v" + id).toList();
  }

  static Cli.Result crash(CrashPoint point, Object... arguments) {
    System.setProperty(CrashPoint.FAIL_AT, point.name());
    try {
      return Cli.run(arguments).failed(point.announcement());
    } finally {
      System.clearProperty(CrashPoint.FAIL_AT);
    }
  }

  static String shell(Path folder, String script) {
    return Programs.run(new ProcessBuilder("sh", "-ec", script).directory(folder.toFile()), "")
        .orThrow();
  }
}
