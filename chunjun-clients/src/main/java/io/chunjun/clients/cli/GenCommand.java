package io.chunjun.clients.cli;

import io.chunjun.core.error.RefusedException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(name = "gen", description = "Addax's init and connectors.", hidden = true)
final class GenCommand implements Subcommand {
  @CommandLine.Option(
      names = {"-r", "--reader"},
      paramLabel = "READER",
      description = "The connector to read with.")
  @Nullable String reader;

  @CommandLine.Option(
      names = {"-w", "--writer"},
      paramLabel = "WRITER",
      description = "The connector to write with.")
  @Nullable String writer;

  @CommandLine.Option(
      names = {"-l", "--list"},
      description = "List the connectors.")
  boolean lists;

  @Override
  public int execute(Installation installation) {
    if (lists && reader == null && writer == null) {
      return new ConnectorsCommand().execute(installation);
    } else if (lists || reader == null || writer == null) {
      throw new RefusedException("Pass both -r READER and -w WRITER, or gen -l for their names.");
    }
    InitCommand init = new InitCommand();
    init.reader = reader;
    init.writer = writer;
    return init.execute(installation);
  }
}
