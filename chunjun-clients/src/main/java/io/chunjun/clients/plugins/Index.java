package io.chunjun.clients.plugins;

import static java.util.Objects.requireNonNullElse;
import static java.util.function.Predicate.not;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import io.chunjun.core.connector.Connector;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.json.Json;
import io.chunjun.core.plugin.Connectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a plugin repository holds: its file {@code index.json}, beside the jars. */
public record Index(String version, List<Index.Entry> jars) {
  static final String FILE = "index.json";

  private static final int FORMAT = 1;
  private static final Pattern JAR_NAME = Pattern.compile("\\w[\\w.-]{0,200}\\.jar");

  /** One jar, and the names of its connectors and transformers. */
  public record Entry(String file, long size, String sha256, List<String> names, String summary) {}

  /** Describes the jars of a folder, and writes the result there. */
  public static Index write(Path folder) {
    try (Stream<Path> files = Files.list(folder)) {
      List<Entry> entries = new ArrayList<>();
      for (Path jar : files.filter(file -> file.toString().endsWith(".jar")).sorted().toList()) {
        entries.add(entryOf(jar));
      }
      Index index = new Index(ownVersion(), entries);
      Files.writeString(folder.resolve(FILE), index.json() + "\n");
      return index;
    } catch (IOException e) {
      throw new RefusedException("Cannot write an index of " + folder + " (" + e + ").", e);
    }
  }

  /** Throws IllegalArgumentException with the cause. */
  static Index parse(String text) {
    Json json = Json.parse(text);
    if (json.number("format") != FORMAT) {
      throw new IllegalArgumentException("of a newer format");
    }
    List<Entry> jars =
        json.list("jars", Json.class).stream()
            .map(
                jar ->
                    new Entry(
                        jar.text("file"),
                        jar.number("size"),
                        jar.text("sha256"),
                        jar.list("names", String.class),
                        jar.text("summary")))
            .toList();
    // A name with a path in it would be written outside the folder.
    if (!jars.stream().map(Entry::file).allMatch(JAR_NAME.asMatchPredicate())) {
      throw new IllegalArgumentException("a list of other files than NAME.jar");
    }
    return new Index(json.text("version"), jars);
  }

  public static String ownVersion() {
    return requireNonNullElse(Index.class.getPackage().getImplementationVersion(), "unknown");
  }

  static String sha256(Path file) throws IOException {
    return MoreFiles.asByteSource(file).hash(Hashing.sha256()).toString();
  }

  private static Entry entryOf(Path jar) throws IOException {
    Connectors inside = Connectors.inJar(jar);
    List<Connector> connectors = inside.all();
    List<String> names =
        connectors.isEmpty()
            ? inside.transformerNames().stream()
                .filter(not(Connectors.of().transformerNames()::contains))
                .toList()
            : connectors.stream().map(Connector::name).toList();
    return new Entry(
        jar.getFileName().toString(),
        Files.size(jar),
        sha256(jar),
        names,
        connectors.isEmpty() ? "Transformers." : connectors.get(0).summary());
  }

  private Json json() {
    return new Json()
        .with("format", FORMAT)
        .with("version", version)
        .with(
            "jars",
            jars.stream()
                .map(
                    jar ->
                        new Json()
                            .with("file", jar.file)
                            .with("size", jar.size)
                            .with("sha256", jar.sha256)
                            .with("names", jar.names)
                            .with("summary", jar.summary))
                .toList());
  }
}
