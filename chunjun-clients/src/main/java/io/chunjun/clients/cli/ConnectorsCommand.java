package io.chunjun.clients.cli;

import io.chunjun.clients.job.Role;
import io.chunjun.clients.plugins.Index;
import io.chunjun.clients.plugins.Repository;
import io.chunjun.clients.reference.CapabilityTable;
import io.chunjun.clients.reference.OptionTable;
import io.chunjun.clients.terminal.Figures;
import io.chunjun.core.connector.Capability;
import io.chunjun.core.connector.Connector;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Suggestions;
import io.chunjun.core.plugin.Connectors;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
    name = "connectors",
    description = "List the connectors and what they can do, show one's options, or install one.",
    customSynopsis = "chunjun connectors [NAME | install NAME | index FOLDER]")
final class ConnectorsCommand implements Subcommand {
  @CommandLine.Parameters(
      index = "0",
      paramLabel = "NAME",
      arity = "0..1",
      description = "A connector, or install or index.")
  @Nullable String name;

  @CommandLine.Parameters(
      index = "1",
      paramLabel = "NAME | FOLDER",
      arity = "0..1",
      description =
          "The connector to install, or the folder of jars to make a plugin repository of.")
  @Nullable String object;

  @CommandLine.Option(
      names = "--repository",
      paramLabel = "FOLDER | URL",
      description = "Where to install from. By default CHUNJUN_REPOSITORY.")
  @Nullable String repository;

  @Override
  public int execute(Installation installation) {
    if ("install".equals(name) && object != null) {
      installation.terminal().print(install(installation, object));
    } else if ("index".equals(name) && object != null && repository == null) {
      installation
          .terminal()
          .print(
              "Indexed " + Figures.count(Index.write(Path.of(object)).jars().size(), "jar") + ".");
    } else if (object != null
        || repository != null
        || "install".equals(name)
        || "index".equals(name)) {
      throw new RefusedException(
          "Write connectors, connectors NAME, connectors install NAME or connectors index FOLDER.");
    } else {
      show(installation);
    }
    return DONE;
  }

  private String install(Installation installation, String wanted) {
    String place =
        Optional.ofNullable(repository)
            .or(() -> installation.variable(Repository.VARIABLE))
            .orElseThrow(
                () ->
                    new RefusedException(
                        "Name a plugin repository with --repository or "
                            + Repository.VARIABLE
                            + "."));
    Index.Entry jar = new Repository(place).install(wanted, installation.connectorsFolder());
    return "Installed " + jar.file() + ", which has " + String.join(", ", jar.names()) + ".";
  }

  private void show(Installation installation) {
    Connectors connectors = installation.connectors();
    if (name == null) {
      connectors
          .all()
          .forEach(
              connector ->
                  installation
                      .terminal()
                      .print(line(connector) + "\n" + CapabilityTable.can(connector)));
      return;
    }
    Connector connector = find(connectors, name);
    installation.terminal().print(line(connector));
    installation.terminal().print(CapabilityTable.can(connector));
    if (connector.capabilities().size() < Capability.values().length) {
      installation.terminal().print(CapabilityTable.cannot(connector));
    }
    for (Role role : Stream.of(Role.values()).filter(each -> each.isOf(connector)).toList()) {
      installation
          .terminal()
          .print(
              "\n"
                  + role.pluginName(connector)
                  + "\n"
                  + new OptionTable(role.options(connector)).asText());
    }
  }

  private static Connector find(Connectors connectors, String wanted) {
    return Role.READER
        .find(connectors, wanted)
        .or(() -> Role.WRITER.find(connectors, wanted))
        .orElseThrow(
            () ->
                new RefusedException(
                    "There is no connector \""
                        + wanted
                        + "\". "
                        + Suggestions.offer(
                            wanted, connectors.all().stream().map(Connector::name).toList())));
  }

  private static String line(Connector connector) {
    String aliases =
        connector.aliases().isEmpty()
            ? ""
            : " (also named " + String.join(", ", connector.aliases()) + ")";
    return String.format("%-12s %s%s", connector.name(), connector.summary(), aliases);
  }
}
