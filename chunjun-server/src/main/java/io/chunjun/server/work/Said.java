package io.chunjun.server.work;

import com.google.common.base.Ascii;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/** Finds the words for a user in what a command has printed. */
final class Said {
  private static final int KILLED = 128 + 9;
  private static final int LONGEST = 4_000;
  private static final Pattern ERROR =
      Pattern.compile("(?ms)^error: (.*?)(?=^(Details: |Failed |error: )|\\z)");

  private Said() {}

  /** {@code exit} is empty for a process that another server has started. */
  static String error(String output, OptionalInt exit) {
    String told =
        ERROR
            .matcher(output)
            .results()
            .map(found -> found.group(1).strip())
            .reduce((first, last) -> last)
            .orElse("");
    if (told.contains("ran out of memory") || told.contains("OutOfMemoryError")) {
      return "The job ran out of memory. Start the server with a larger --job-memory, and resume"
          + " it.";
    } else if (!told.isEmpty()) {
      return Ascii.truncate(told, LONGEST, "...");
    } else if (exit.equals(OptionalInt.of(KILLED))) {
      return "The job's process was killed, as happens when the machine runs out of memory. No"
          + " committed row is lost: resume it.";
    }
    return ("The job's process has ended without a result"
            + (exit.isPresent() ? ", with exit code " + exit.getAsInt() : "")
            + ". "
            + lastLine(output))
        .strip();
  }

  static String lastLine(String output) {
    return Ascii.truncate(
        output.strip().lines().reduce((first, last) -> last).orElse(""), LONGEST, "...");
  }
}
