package io.chunjun.clients.cli;

import io.chunjun.clients.reference.JobSchema;
import picocli.CommandLine;

@CommandLine.Command(
    name = "schema",
    description = "Print a JSON Schema of job files, by which editors complete them.")
final class SchemaCommand implements Subcommand {
  @Override
  public int execute(Installation installation) {
    installation.terminal().printAsItIs(JobSchema.of(installation.connectors()));
    return DONE;
  }
}
