package io.chunjun.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.clients.job.ConfProp;
import io.chunjun.clients.job.Role;
import io.chunjun.clients.job.Settings;
import io.chunjun.clients.job.SyncFile;
import io.chunjun.clients.reference.CapabilityTable;
import io.chunjun.clients.reference.OptionTable;
import io.chunjun.core.connector.Connector;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.SqlSettings;
import io.chunjun.core.plugin.Connectors;
import io.chunjun.core.sql.TableOptions;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The reference pages are made from the declarations. With -Ddocs.write=true this test rewrites
 * them.
 */
class OptionPagesTest {
  private static final Path DOCS = Cli.CHECKOUT.resolve("docs");
  private static final String GENERATED =
      "Generated from the declarations in the code by `bin/test -Dtest=OptionPagesTest"
          + " -Ddocs.write=true`.\n";

  /** By the class that their connectors extend. */
  private static final Map<String, Family> FAMILIES =
      Map.of(
          "JdbcConnector",
          new Family("databases", "every database"),
          "LogConnector",
          new Family("logs", "every reader of a database's log"),
          "QueueConnector",
          new Family("queues", "every queue"),
          "FileConnector",
          new Family("files", "every connector for files"));

  private final List<Connector> connectors =
      Connectors.in(Cli.CHECKOUT.resolve("target/dist/connectors")).all();

  /** Connectors whose common options stand on one page. */
  private record Family(String page, String title) {}

  @Test
  void theReferenceMatchesTheDeclarations() throws IOException {
    Map<String, String> pages = new TreeMap<>();
    pages.put("options.md", general());
    pages.put(
        "capabilities.md",
        "# What each connector can do\n\n"
            + GENERATED
            + "`bin/chunjun connectors` prints the same. The [contract"
            + " suite](writing-a-connector.md#prove-it) tests each\n"
            + "capability, and that a connector refuses those that it lacks.\n\n"
            + CapabilityTable.asMarkdown(connectors)
            + "\n");
    for (Connector connector : connectors) {
      pages.put("options/" + connector.name() + ".md", own(connector));
      familyOf(connector)
          .ifPresent(
              family -> pages.put("options/" + family.page + ".md", shared(family, connector)));
    }

    Path folder = Files.createDirectories(DOCS.resolve("options"));
    if (Boolean.getBoolean("docs.write")) {
      Stream.of(folder.toFile().listFiles()).forEach(File::delete);
      for (Map.Entry<String, String> page : pages.entrySet()) {
        Files.writeString(DOCS.resolve(page.getKey()), page.getValue());
      }
    }
    pages.forEach((name, text) -> assertThat(DOCS.resolve(name)).content(UTF_8).isEqualTo(text));
    assertThat(folder.toFile().list()).allMatch(name -> pages.containsKey("options/" + name));
  }

  private String general() {
    StringBuilder page = new StringBuilder("# Options\n\n" + GENERATED);
    page.append(
        """
        `bin/chunjun connectors NAME` prints a connector's. A dotted name is a member of an object, or of each
        object in a list.

        | Connector | What it is |
        |---|---|
        """);
    connectors.forEach(
        each ->
            page.append(
                String.format("| [`%s`](options/%1$s.md) | %s |\n", each.name(), each.summary())));
    section(page, "Job file", Settings.FILE);
    section(page, "A sync's file", SyncFile.FILE);
    section(page, "-confProp", ConfProp.OPTIONS);
    section(page, "Every SQL table", inSql(TableOptions.OWN));
    return page.toString();
  }

  private String own(Connector connector) {
    String intro =
        connector.summary()
            + ". "
            + familyOf(connector)
                .map(
                    family ->
                        "It also has the options of ["
                            + family.title
                            + "]("
                            + family.page
                            + ".md).")
                .orElse("");
    return page("`" + connector.name() + "`", intro.strip(), connector, false);
  }

  private String shared(Family family, Connector member) {
    String intro =
        kin(member).stream()
            .map(each -> "[`" + each.name() + "`](" + each.name() + ".md)")
            .collect(joining(", ", "These belong to ", "."));
    return page(family.title, intro, member, true);
  }

  /** The connector's lines that its whole family has, or the others. */
  private String page(String title, String intro, Connector connector, boolean common) {
    StringBuilder page =
        new StringBuilder("# Options of " + title + "\n\n" + intro + "\n\n" + GENERATED);
    for (Role role : Stream.of(Role.values()).filter(each -> each.isOf(connector)).toList()) {
      Function<Function<OptionTable, List<String>>, List<String>> chosen =
          part ->
              part.apply(new OptionTable(role.options(connector))).stream()
                  .filter(
                      line ->
                          common
                              == (familyOf(connector).isPresent()
                                  && kin(connector).stream()
                                      .filter(role::isOf)
                                      .allMatch(
                                          other ->
                                              part.apply(new OptionTable(role.options(other)))
                                                  .contains(line))))
                  .toList();
      List<String> lines = chosen.apply(OptionTable::linesInBothForms);
      if (lines.isEmpty()) {
        continue;
      }
      page.append("\n## ").append(role == Role.READER ? "Reader" : "Writer").append("\n\n");
      // A reader that is one of Flink's connectors has that one's options in SQL.
      page.append(
              connector.flinkConnectors().isEmpty() || connector.writes()
                  ? OptionTable.inBothForms(lines, chosen.apply(OptionTable::rules))
                  : new OptionTable(role.options(connector)).asMarkdown())
          .append('\n');
    }
    return page.toString();
  }

  private List<Connector> kin(Connector connector) {
    return connectors.stream()
        .filter(other -> familyOf(other).equals(familyOf(connector)))
        .toList();
  }

  private static Optional<Family> familyOf(Connector connector) {
    return Stream.<Class<?>>iterate(connector.getClass(), Objects::nonNull, Class::getSuperclass)
        .map(type -> FAMILIES.get(type.getSimpleName()))
        .filter(Objects::nonNull)
        .findFirst();
  }

  private static void section(StringBuilder page, String title, OptionSet options) {
    page.append("\n## ")
        .append(title)
        .append("\n\n")
        .append(new OptionTable(options).asMarkdown())
        .append('\n');
  }

  private static OptionSet inSql(OptionSet options) {
    List<Option<?>> renamed = new ArrayList<>();
    SqlSettings.names(options).forEach((name, option) -> renamed.add(named(name, option)));
    return new OptionSet(renamed, List.of());
  }

  private static <T> Option<T> named(String name, Option<T> option) {
    return new Option<>(
        name,
        option.type(),
        option.help(),
        List.of(),
        null,
        option.defaultValue(),
        null,
        option.use(),
        option.reason());
  }
}
