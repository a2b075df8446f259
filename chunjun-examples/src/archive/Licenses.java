import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Fills the archive's licenses folder from the jars that are shipped, and fails the build if one
 * holds code whose licence text is missing.
 *
 * <p>Texts come from each library's original jar, as shading keeps only one of several files with
 * the same name.
 */
final class Licenses {
  private static final Pattern LEGAL =
      Pattern.compile("(?i)(?!.*(\\.class|/)$).*(licen[sc]e|notice|copying|copyright).*");

  private static final String HEADING =
      """
      Third-party libraries in this distribution

      Each is unchanged, apart from being merged into the jar named. Its sources are published in
      Maven Central under the same coordinates. Where a library bundles others, as Flink's do,
      the NOTICE among its texts lists them.
      """;

  private record Jar(Path file, Set<String> entries) {
    static Jar read(Path file) throws IOException {
      try (ZipFile zip = new ZipFile(file.toFile())) {
        return new Jar(file, zip.stream().map(ZipEntry::getName).collect(toSet()));
      }
    }

    String name() {
      return file.getFileName().toString();
    }

    boolean isOurs() {
      return name().startsWith("chunjun-");
    }

    Set<String> classes() {
      return entries.stream()
          .filter(entry -> entry.endsWith(".class") && !entry.endsWith("-info.class"))
          .filter(entry -> !entry.startsWith("META-INF/"))
          .collect(toSet());
    }
  }

  private record Library(
      String group,
      String artifact,
      String version,
      List<String> licences,
      String url,
      Jar jar,
      Predicate<String> mayBeIn) {
    boolean isIn(Jar shipped) {
      if (!mayBeIn.test(shipped.name())) {
        return false;
      } else if (!shipped.isOurs()) {
        return shipped.name().equals(jar.name());
      }
      // The second finds a library whose classes were relocated.
      return !Collections.disjoint(shipped.entries(), jar.classes())
          || shipped.entries().contains("META-INF/maven/" + group + "/" + artifact + "/pom.xml");
    }
  }

  private final Path dist;
  private final Path texts;
  private final Path output;
  private final StringBuilder list = new StringBuilder(HEADING);
  private final List<String> problems = new ArrayList<>();

  private Licenses(Path dist, Path texts, Path output) {
    this.dist = dist;
    this.texts = texts;
    this.output = output;
  }

  /**
   * Takes libraries.tsv, their class path, target/dist, our folder of texts, the output, and then
   * the folders of the connectors that list their libraries themselves.
   */
  public static void main(String[] arguments) throws IOException {
    Licenses licenses =
        new Licenses(Path.of(arguments[2]), Path.of(arguments[3]), Path.of(arguments[4]));
    List<Library> libraries = new ArrayList<>();
    Set<String> apart = new HashSet<>();
    for (String argument : List.of(arguments).subList(5, arguments.length)) {
      Path module = Path.of(argument);
      String jar = module.getFileName() + ".jar";
      apart.add(jar);
      libraries.addAll(
          libraries(
              module.resolve("target/libraries.tsv"),
              Files.readString(module.resolve("target/libraries.path")),
              jar::equals));
    }
    libraries.addAll(libraries(Path.of(arguments[0]), arguments[1], jar -> !apart.contains(jar)));
    licenses.write(libraries);
    licenses.problems.forEach(problem -> System.err.println("error: " + problem));
    System.exit(licenses.problems.isEmpty() ? 0 : 1);
  }

  private static List<Library> libraries(Path table, String classPath, Predicate<String> mayBeIn)
      throws IOException {
    List<Library> libraries = new ArrayList<>();
    for (String line : Files.readAllLines(table)) {
      String[] cells = line.split("\t", -1);
      Path folder = Path.of(cells[0].replace('.', '/'), cells[1], cells[2]);
      List<String> licences = Stream.of(cells[3].split("\\|")).map(Licenses::shortName).toList();
      for (String entry : classPath.split(File.pathSeparator)) {
        Path file = Path.of(entry);
        if (file.getParent().endsWith(folder)) {
          libraries.add(
              new Library(
                  cells[0], cells[1], cells[2], licences, cells[4], Jar.read(file), mayBeIn));
        }
      }
    }
    return libraries;
  }

  /** Poms spell a licence in many ways. These are the names of the texts in licenses/common. */
  private static String shortName(String licence) {
    return licence
        .replaceFirst("(?i)^(the )?apache\\D*2(\\.0)?$", "Apache-2.0")
        .replaceFirst("^AL 2\\.0$", "Apache-2.0")
        .replaceFirst("^LGPL 2\\.1$", "LGPL-2.1");
  }

  private void write(List<Library> libraries) throws IOException {
    for (Path old : under(output).sorted(Comparator.reverseOrder()).toList()) {
      Files.delete(old);
    }
    List<Jar> shipped = new ArrayList<>();
    for (String folder : List.of("lib", "connectors", "flink", "server")) {
      for (Path file : under(dist.resolve(folder)).toList()) {
        if (file.toString().endsWith(".jar")) {
          shipped.add(Jar.read(file));
        }
      }
    }
    Set<String> knownClasses = new HashSet<>();
    Set<String> knownJars = new HashSet<>();
    for (Library library : libraries) {
      List<Jar> holders = shipped.stream().filter(library::isIn).toList();
      if (!holders.isEmpty()) {
        add(library, holders);
        knownClasses.addAll(library.jar().classes());
        knownJars.add(library.jar().name());
      }
    }
    for (Jar jar : shipped) {
      if (jar.isOurs()) {
        checkOurs(jar, knownClasses);
      } else if (!knownJars.contains(jar.name())) {
        addUnpacked(jar);
      }
    }
    Files.writeString(output.resolve("THIRD-PARTY.txt"), list);
  }

  private void add(Library library, List<Jar> holders) throws IOException {
    Path folder = output.resolve(library.jar().name().replaceFirst("\\.jar$", ""));
    extract(library.jar(), folder);
    Path supplied = texts.resolve("supplied").resolve(library.group());
    for (Path text : under(supplied).filter(Files::isRegularFile).toList()) {
      Files.copy(
          text, Files.createDirectories(folder).resolve(text.getFileName()), REPLACE_EXISTING);
    }
    for (String licence : library.licences()) {
      Path text = texts.resolve("common").resolve(licence.replace("-or-later", "") + ".txt");
      if (Files.exists(text)) {
        Files.copy(
            text,
            Files.createDirectories(folder).resolve("LICENSE-" + text.getFileName()),
            REPLACE_EXISTING);
      }
    }
    String name = library.group() + ":" + library.artifact() + ":" + library.version();
    if (!hasLicence(folder)) {
      problems.add(
          "%s %s has no licence text in its jar. Put one in %s."
              .formatted(name, library.licences(), supplied.resolve("LICENSE.txt")));
    }
    describe(name, String.join("; ", library.licences()), holders, folder);
    if (!library.url().isEmpty()) {
      list.append("  Home:    ").append(library.url()).append('\n');
    }
  }

  /** A jar that the build took out of another, and that Maven therefore does not know. */
  private void addUnpacked(Jar jar) throws IOException {
    Path folder = output.resolve(jar.name().replaceFirst("\\.jar$", ""));
    extract(jar, folder);
    if (!hasLicence(folder)) {
      problems.add(jar.file() + " is no dependency and has no licence text. Is it left over?");
    }
    describe(jar.name(), "see its texts", List.of(jar), folder);
  }

  private void checkOurs(Jar jar, Set<String> knownClasses) {
    Set<String> unknown = new TreeSet<>(jar.classes());
    unknown.removeIf(name -> name.startsWith("io/chunjun/") || knownClasses.contains(name));
    if (!unknown.isEmpty()) {
      problems.add(
          "%s holds %s, of an unknown library. Make its module a dependency of chunjun-examples."
              .formatted(jar.name(), unknown.iterator().next()));
    }
  }

  private void describe(String name, String licence, List<Jar> holders, Path folder) {
    String places =
        holders.stream().map(jar -> dist.relativize(jar.file()).toString()).collect(joining(", "));
    list.append(
        "\n%s\n  Licence: %s\n  In:      %s\n  Texts:   licenses/%s\n"
            .formatted(name, licence, places, folder.getFileName()));
  }

  private static void extract(Jar jar, Path folder) throws IOException {
    try (ZipFile zip = new ZipFile(jar.file().toFile())) {
      for (String entry : jar.entries().stream().filter(LEGAL.asMatchPredicate()).toList()) {
        Path file = folder.resolve(entry).normalize();
        if (!file.startsWith(folder.normalize())) {
          throw new IOException(jar.file() + " has the entry " + entry);
        }
        Files.createDirectories(file.getParent());
        try (InputStream text = zip.getInputStream(zip.getEntry(entry))) {
          Files.copy(text, file, REPLACE_EXISTING);
        }
      }
    }
  }

  private static boolean hasLicence(Path folder) throws IOException {
    return under(folder)
        .filter(Files::isRegularFile)
        .anyMatch(file -> file.getFileName().toString().matches("(?i)(licen[sc]e|copying).*"));
  }

  /** The folder and all that it holds, in order, or nothing if there is no such folder. */
  private static Stream<Path> under(Path folder) throws IOException {
    if (!Files.exists(folder)) {
      return Stream.empty();
    }
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.sorted().toList().stream();
    }
  }
}
