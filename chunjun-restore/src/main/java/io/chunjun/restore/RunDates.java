package io.chunjun.restore;

import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/**
 * The time that a run's built-in dates stand for. It is in the run's ledger entry, and noted in the
 * state folder too, as the dates can be part of the way to that ledger.
 *
 * @param command a hash of the job's file name and parameters
 */
public record RunDates(String command, LocalDateTime clock) {
  /**
   * An unfinished run that has dates.
   *
   * @param isRecent whether it could go on by itself
   */
  public record Stored(RunDates dates, String route, String key, boolean isRecent) {}

  public static RunDates of(String origin, LocalDateTime clock) {
    return new RunDates(JobIdentity.hash(origin), clock);
  }

  /** Those with which this command last began a run that it has not seen finish. */
  public Optional<RunDates> noted(Path state) {
    return StateFiles.read(fileIn(state)).flatMap(RunDates::parse);
  }

  public void note(Path state) {
    StateFiles.write(fileIn(state), text());
  }

  public void forget(Path state) {
    StateFiles.discard(fileIn(state));
  }

  static Optional<RunDates> parse(String text) {
    String[] parts = text.split(" ", 2);
    try {
      return Optional.of(new RunDates(parts[0], LocalDateTime.parse(parts[parts.length - 1])));
    } catch (DateTimeParseException damaged) {
      return Optional.empty();
    }
  }

  String text() {
    return command + " " + clock;
  }

  private Path fileIn(Path state) {
    return state.resolve("dates").resolve(command);
  }
}
