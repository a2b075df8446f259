package io.chunjun.connector.kit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Finds and runs the programs that tests need. */
public final class Programs {
  private static final int MOST_MINUTES = 5;

  /** How a program ended; {@code output} has both of its streams. */
  public record Result(int exit, String output) {
    public String orThrow() {
      if (exit != 0) {
        throw new IllegalStateException("Exit " + exit + ": " + output);
      }
      return output;
    }
  }

  private Programs() {}

  /** Looks on the PATH and where Debian keeps servers, and fails naming the package. */
  public static Path find(String name, String debianPackage) {
    List<Path> folders = new ArrayList<>();
    Stream.of(requireNonNullElse(System.getenv("PATH"), "").split(":"))
        .map(Path::of)
        .forEach(folders::add);
    folders.add(Path.of("/usr/sbin"));
    Stream.of(requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]))
        .sorted(Comparator.reverseOrder())
        .forEach(version -> folders.add(version.toPath().resolve("bin")));
    return folders.stream()
        .map(folder -> folder.resolve(name))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    name
                        + " is missing. Install the package "
                        + debianPackage
                        + ", or run bin/test."));
  }

  /** Runs a program to its end, with the text as its standard input. */
  public static Result run(ProcessBuilder program, String input) {
    try {
      Path in = Files.writeString(Files.createTempFile("chunjun-", ".in"), input);
      Path out = Files.createTempFile("chunjun-", ".out");
      try {
        Process process =
            program
                .redirectInput(in.toFile())
                .redirectOutput(out.toFile())
                .redirectErrorStream(true)
                .start();
        if (!process.waitFor(MOST_MINUTES, TimeUnit.MINUTES)) {
          process.destroyForcibly();
          throw new IllegalStateException(program.command().get(0) + " did not end");
        }
        return new Result(process.exitValue(), new String(Files.readAllBytes(out), UTF_8));
      } finally {
        Files.delete(in);
        Files.delete(out);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  public static int freePort() {
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return probe.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static boolean isRoot() {
    return "root".equals(System.getProperty("user.name"));
  }
}
