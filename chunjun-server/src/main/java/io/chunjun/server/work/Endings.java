package io.chunjun.server.work;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.chunjun.clients.cli.Subcommand;
import io.chunjun.clients.terminal.Figures;
import io.chunjun.server.Wire;
import io.chunjun.server.store.RunRow;
import io.chunjun.server.store.Runs;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Says how a run has ended, from what its process has left. */
final class Endings {
  private Endings() {}

  /** Nothing if it was cut short, so that running it again goes on with it. */
  static Optional<Runs.End> of(RunRow run, RunFolder folder, OptionalInt exit) {
    String output = folder.lastAttempt();
    if (run.kind() == RunRow.Kind.REPLAY) {
      return ofReplay(output, exit);
    }
    return folder
        .report()
        .flatMap(
            report ->
                switch (report.path("status").asText()) {
                  case "succeeded" ->
                      Optional.of(new Runs.End(RunRow.Status.SUCCESS, counts(report), "", report));
                  case "equal" ->
                      Optional.of(
                          new Runs.End(RunRow.Status.SUCCESS, Said.lastLine(output), "", report));
                  case "different" ->
                      Optional.of(
                          new Runs.End(
                              RunRow.Status.FAILED,
                              Said.lastLine(output),
                              "The target differs from the source.",
                              report));
                  case "stopped" -> Optional.empty();
                  default ->
                      Optional.of(
                          new Runs.End(
                              RunRow.Status.FAILED,
                              "",
                              Said.error("error: " + report.path("error").asText(), exit),
                              report));
                });
  }

  /** For one that was cut short, and is not to go on by itself. */
  static Runs.End ofInterrupted(RunRow run, RunFolder folder, OptionalInt exit) {
    Optional<JsonNode> stop = folder.report();
    JsonNode counts = stop.or(folder::progress).orElseGet(Wire.JSON::createObjectNode);
    return run.stopping() || stop.isPresent()
        ? new Runs.End(
            RunRow.Status.STOPPED, counts.has("written") ? counts(counts) : "", "", counts)
        : new Runs.End(RunRow.Status.FAILED, "", Said.error(folder.lastAttempt(), exit), counts);
  }

  /** A replay has no report. A second one writes nothing twice, so one in doubt can run again. */
  private static Optional<Runs.End> ofReplay(String output, OptionalInt exit) {
    String said = Said.lastLine(output);
    if (exit.isEmpty() || !said.startsWith("Replayed")) {
      return Optional.empty();
    }
    JsonNode none = Wire.JSON.createObjectNode();
    return Optional.of(
        exit.getAsInt() == Subcommand.DONE
            ? new Runs.End(RunRow.Status.SUCCESS, said, "", none)
            : new Runs.End(RunRow.Status.FAILED, "", said, none));
  }

  private static String counts(JsonNode report) {
    return Figures.count(report.path("read").asLong(), "row")
        + " read, "
        + Stream.of("written", "filtered", "dirty")
            .map(name -> Figures.count(report.path(name).asLong()) + " " + name)
            .collect(joining(", "))
        + ".";
  }
}
