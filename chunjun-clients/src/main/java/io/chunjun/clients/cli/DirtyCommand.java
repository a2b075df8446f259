package io.chunjun.clients.cli;

import io.chunjun.clients.run.Host;
import io.chunjun.clients.run.OpenJob;
import io.chunjun.clients.run.Run;
import io.chunjun.clients.terminal.Figures;
import io.chunjun.clients.terminal.Terminal;
import io.chunjun.core.connector.Journal;
import io.chunjun.core.error.RefusedException;
import io.chunjun.restore.DirtyRow;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine;

@CommandLine.Command(
    name = "dirty",
    description = "List a job's bad rows, or write them once their cause is fixed.")
final class DirtyCommand implements Subcommand {
  /** What to do with the rows. */
  enum Action {
    LIST,
    REPLAY
  }

  @CommandLine.Parameters(index = "0", paramLabel = "list|replay", description = "What to do.")
  Action action = Action.LIST;

  @CommandLine.Parameters(index = "1", paramLabel = "JOB", description = "The job's file.")
  Path file = Path.of("");

  @CommandLine.Option(names = "--json", description = "List each row whole, as a line of JSON.")
  boolean json;

  @CommandLine.Option(
      names = "--all",
      description = "Replay even if a later run may have written the rows.")
  boolean all;

  @CommandLine.Option(names = "--limit", paramLabel = "N", description = "List at most this many.")
  long limit = Long.MAX_VALUE;

  @CommandLine.Mixin JobFlags flags = new JobFlags();

  @Override
  public int execute(Installation installation) {
    if (limit < 0) {
      throw new RefusedException("--limit must be 0 or more.");
    }
    Host host = installation.host();
    Journal.Totals counts;
    try (OpenJob job = ParsedJob.read(file, flags, installation, Run.silent(host)).open()) {
      if (action == Action.LIST) {
        list(job.book(host).dirtyRows(), host.terminal());
        return DONE;
      }
      counts = job.replay(host, all);
    }
    String rest =
        counts.dirty() == 0
            ? ""
            : " "
                + Figures.count(counts.dirty(), "row")
                + " still cannot be written; see \"chunjun dirty list\".";
    host.terminal()
        .print(
            "Replayed " + Figures.count(counts.written() + counts.filtered(), "row") + "." + rest);
    return counts.dirty() == 0 ? DONE : FAILED;
  }

  private void list(List<DirtyRow> rows, Terminal terminal) {
    for (DirtyRow row : rows.stream().limit(limit).toList()) {
      terminal.print(
          json
              ? row.asJson().toString()
              : row.rejection()
                  .describe(
                      (row.rejection().isUnread()
                              ? "Before any table"
                              : "Table " + row.rejection().table())
                          + ", at "
                          + Instant.ofEpochSecond(row.at().getEpochSecond())));
    }
    terminal.tell(Figures.count(rows.size(), "dirty row") + ".");
  }
}
