package io.chunjun.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.chunjun.clients.job.ConfProp;
import io.chunjun.clients.job.Role;
import io.chunjun.clients.job.Settings;
import io.chunjun.clients.reference.OptionTable;
import io.chunjun.connector.jdbc.option.ReaderOptions;
import io.chunjun.connector.jdbc.option.WriterOptions;
import io.chunjun.core.connector.Connector;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.SqlSettings;
import io.chunjun.core.plugin.Connectors;
import io.chunjun.core.sql.TableOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** docs/options.md is made from the declarations. With -Ddocs.write=true this test rewrites it. */
class OptionPagesTest {
  @Test
  void theReferenceMatchesTheDeclarations() throws IOException {
    StringBuilder page =
        new StringBuilder(
            """
            # Options

            Generated from the declarations in the code by `bin/test -Dtest=OptionPagesTest -Ddocs.write=true`.
            `bin/chunjun connectors NAME` prints the same for one connector. A dotted name is a member of
            an object, or of each object in a list.
            """);
    section(page, "Job file", Settings.FILE);
    section(page, "-confProp", ConfProp.OPTIONS);
    List<Connector> connectors =
        Connectors.in(Cli.CHECKOUT.resolve("target/dist/connectors")).all();
    for (Role role : Role.values()) {
      OptionSet common = role == Role.READER ? ReaderOptions.of("") : WriterOptions.of("");
      Set<String> commonKeys =
          common.options().stream().map(Option::key).collect(Collectors.toSet());
      section(page, "Every database " + OptionType.spelling(role.name()), common);
      for (Connector connector : connectors.stream().filter(role::isOf).toList()) {
        OptionSet all = role.options(connector);
        OptionSet own =
            new OptionSet(
                all.options().stream()
                    .filter(option -> !commonKeys.contains(option.key()))
                    .toList(),
                List.of());
        if (connector.databases().isEmpty()) {
          section(page, role.pluginName(connector), all);
        } else if (!own.options().isEmpty()) {
          section(page, role.pluginName(connector) + ", in addition", own);
        }
      }
    }
    section(page, "Every SQL table", inSql(TableOptions.OWN, OptionSet.of()));
    section(
        page,
        "Every database's SQL table, in addition",
        inSql(ReaderOptions.of("").and(WriterOptions.of("")), TableOptions.OWN));
    Path file = Cli.CHECKOUT.resolve("docs/options.md");
    if (Boolean.getBoolean("docs.write")) {
      Files.writeString(file, page);
    }
    assertThat(file).content(UTF_8).isEqualTo(page.toString());
  }

  private static void section(StringBuilder page, String title, OptionSet options) {
    page.append("\n## ")
        .append(title)
        .append("\n\n")
        .append(new OptionTable(options).asMarkdown())
        .append('\n');
  }

  private static OptionSet inSql(OptionSet options, OptionSet listed) {
    List<Option<?>> renamed = new ArrayList<>();
    Maps.filterKeys(
            SqlSettings.names(options), name -> !SqlSettings.names(listed).containsKey(name))
        .forEach((name, option) -> renamed.add(named(name, option)));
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
