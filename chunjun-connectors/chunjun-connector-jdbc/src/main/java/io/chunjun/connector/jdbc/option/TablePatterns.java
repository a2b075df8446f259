package io.chunjun.connector.jdbc.option;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Expands the table lists of DataX jobs: commas separate, and {@code t_[00-15]} is a range. */
public final class TablePatterns {
  private static final int MOST_TABLES = 100_000;
  private static final Pattern RANGE = Pattern.compile("\\[(\\d{1,18})-(\\d{1,18})]");
  private static final Pattern ITEM = Pattern.compile("(?:\"[^\"]*+\"|`[^`]*+`|\\{[^}]*+}|[^,])++");
  private static final Pattern REPETITION = Pattern.compile("[+*{]");

  private TablePatterns() {}

  /** Whether a name that no table has is meant as a regular expression, as ChunJun allows. */
  public static boolean isRegex(String name) {
    return REPETITION.matcher(name).find();
  }

  /** Throws IllegalArgumentException for a range that is backwards or too large. */
  public static List<String> expand(List<String> entries) {
    List<String> names = new ArrayList<>();
    for (String entry : entries) {
      if (entry.matches("(?is).*\\b(select|join)\\s.*")) {
        names.add(entry.strip());
        continue;
      }
      ITEM.matcher(entry)
          .results()
          .map(item -> item.group().strip())
          .filter(item -> !item.isEmpty())
          .forEach(item -> expand(item, names));
    }
    return names;
  }

  private static void expand(String item, List<String> names) {
    Matcher range = RANGE.matcher(item);
    if (isRegex(item) || !range.find()) {
      if (names.size() == MOST_TABLES) {
        throw new IllegalArgumentException(
            "names over " + MOST_TABLES + " tables. Narrow the range.");
      }
      names.add(item);
      return;
    }
    long first = Long.parseLong(range.group(1));
    long last = Long.parseLong(range.group(2));
    if (first > last) {
      throw new IllegalArgumentException("has the range " + range.group() + " backwards.");
    }
    for (long number = first; number <= last; number++) {
      String digits = Long.toString(number);
      String padded = "0".repeat(Math.max(0, range.group(1).length() - digits.length())) + digits;
      expand(item.substring(0, range.start()) + padded + item.substring(range.end()), names);
    }
  }
}
