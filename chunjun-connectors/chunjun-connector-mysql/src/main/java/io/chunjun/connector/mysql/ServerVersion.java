package io.chunjun.connector.mysql;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Which server a connection has reached.
 *
 * @param number 80019 for 8.0.19
 */
public record ServerVersion(boolean mariaDb, boolean tiDb, int number) {
  private static final Pattern NUMBERS = Pattern.compile("(\\d+)\\.(\\d+)\\.(\\d+)");

  static ServerVersion parse(String version) {
    Matcher parts = NUMBERS.matcher(version.replaceFirst("^5\\.5\\.5-", ""));
    int number = 0;
    if (parts.lookingAt()) {
      for (int i = 1; i <= parts.groupCount(); i++) {
        number = number * 100 + Integer.parseInt(parts.group(i));
      }
    }
    return new ServerVersion(version.contains("MariaDB"), version.contains("TiDB"), number);
  }

  boolean hasExpressionDefaults() {
    return mariaDb || number >= 80_013;
  }

  /** Whether an upsert names its new row. The older VALUES() warns there. */
  boolean hasRowAliases() {
    return !mariaDb && !tiDb && number >= 80_019;
  }

  /** Whether a unique key can cover a whole TEXT or BLOB. */
  public boolean hasLongUniqueKeys() {
    return mariaDb && number >= 100_403;
  }

  /** Whether a type that not all versions have exists here. */
  boolean hasType(String name) {
    return switch (name) {
      case "inet6" -> mariaDb && number >= 100_500;
      case "uuid" -> mariaDb && number >= 100_700;
      case "inet4" -> mariaDb && number >= 101_000;
      default -> true;
    };
  }
}
