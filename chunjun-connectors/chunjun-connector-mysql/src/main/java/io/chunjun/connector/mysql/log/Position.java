package io.chunjun.connector.mysql.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import java.net.URLDecoder;
import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/**
 * A place between two transactions, known by its file and offset, by its GTIDs, or by both.
 *
 * @param server MariaDB's server_id or MySQL's server_uuid
 * @param file empty if only the GTIDs are known
 * @param born when the file was begun, which tells it from a later one of its name; 0 if unknown
 * @param passed how many statements and rows events of the next transaction lie before it as well
 */
record Position(
    String server, String file, long offset, long born, @Nullable Gtids gtids, long passed) {
  /** The offset of a file's first event. */
  static final long FIRST_OFFSET = 4;

  private static final String UNKNOWN = "?";
  private static final CharMatcher PLAIN =
      CharMatcher.inRange('a', 'z').or(CharMatcher.anyOf("0123456789-_.")).precomputed();

  static Position inFile(String server, String file, long offset) {
    return new Position(server, file, offset, 0, null, 0);
  }

  static Position after(String server, Gtids gtids) {
    return new Position(server, "", 0, 0, gtids, 0);
  }

  static Position parse(String text) {
    String[] parts = text.split(";", -1);
    try {
      return new Position(
          parts[0],
          URLDecoder.decode(parts[1], UTF_8),
          Long.parseLong(parts[2]),
          Long.parseLong(parts[3]),
          parts[4].equals(UNKNOWN) ? null : parseGtids(parts[0], parts[4]),
          Long.parseLong(parts[5]));
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw Failures.lost("the saved position is not one of a binary log");
    }
  }

  /** Throws IllegalArgumentException. */
  static Gtids parseGtids(String server, String text) {
    return isMariaDb(server) ? MariaDbGtids.parse(text) : MySqlGtids.parse(text);
  }

  /** The number that a file's name ends in. */
  static long number(String file) {
    return Long.parseLong(file, file.lastIndexOf('.') + 1, file.length(), 10);
  }

  boolean hasFile() {
    return !file.isEmpty();
  }

  Position with(@Nullable Gtids replaced) {
    return new Position(server, file, offset, born, replaced, passed);
  }

  Position inside(long steps) {
    return new Position(server, file, offset, born, gtids, steps);
  }

  /** Two positions that share neither a server nor GTIDs are in no order. */
  boolean isAtOrBefore(Position other) {
    boolean inOneLog = hasFile() && other.hasFile() && server.equals(other.server);
    // MySQL's sets say exactly what a read sees. MariaDB's numbers need not even rise.
    if (gtids != null && other.gtids != null && !(inOneLog && isMariaDb(server))) {
      if (!other.gtids.covers(gtids)) {
        return false;
      } else if (!gtids.covers(other.gtids)) {
        return true;
      } else if (!inOneLog) {
        return passed <= other.passed;
      }
    } else if (!inOneLog) {
      return false;
    }
    int order = compareTo(other.file, other.offset);
    return order < 0 || (order == 0 && passed <= other.passed);
  }

  int compareTo(String otherFile, long otherOffset) {
    return file.equals(otherFile)
        ? Long.compare(offset, otherOffset)
        : Long.compare(number(file), number(otherFile));
  }

  String shown() {
    return hasFile() ? file + ":" + offset : String.valueOf(gtids);
  }

  String stored() {
    return server
        + ";"
        + (PLAIN.matchesAllOf(file) ? file : URLEncoder.encode(file, UTF_8))
        + ";"
        + offset
        + ";"
        + born
        + ";"
        + (gtids == null ? UNKNOWN : gtids)
        + ";"
        + passed;
  }

  private static boolean isMariaDb(String server) {
    return server.indexOf('-') < 0;
  }
}
