package io.chunjun.clients.cli;

import io.chunjun.clients.job.Role;
import io.chunjun.clients.reference.JobTemplate;
import io.chunjun.core.connector.Connector;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.plugin.Connectors;
import picocli.CommandLine;

@CommandLine.Command(name = "init", description = "Print a job file to start from.")
final class InitCommand implements Subcommand {
  @CommandLine.Parameters(
      index = "0",
      paramLabel = "READER",
      description = "The connector to read with.")
  String reader = "";

  @CommandLine.Parameters(
      index = "1",
      paramLabel = "WRITER",
      description = "The connector to write with.")
  String writer = "";

  @Override
  public int execute(Installation installation) {
    Connectors connectors = installation.connectors();
    installation
        .terminal()
        .print(
            JobTemplate.of(
                find(connectors, Role.READER, reader), find(connectors, Role.WRITER, writer)));
    return DONE;
  }

  private static Connector find(Connectors connectors, Role role, String name) {
    return role.find(connectors, name)
        .orElseThrow(() -> new RefusedException(role.unknown(connectors, name)));
  }
}
