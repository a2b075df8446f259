package io.chunjun.clients.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;

/** The {@code -p} option. */
final class ParameterFlags {
  @CommandLine.Option(
      names = {"-p", "--params"},
      paramLabel = "NAME=VALUE",
      description =
          "A value for the job's $${NAME}. Also takes \"-Dk=v -Dk2=v2\" or a JSON object.")
  List<String> values = new ArrayList<>();
}
