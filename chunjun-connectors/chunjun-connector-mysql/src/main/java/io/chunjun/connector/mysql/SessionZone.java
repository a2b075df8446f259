package io.chunjun.connector.mysql;

import static java.util.stream.Collectors.joining;

import io.chunjun.core.type.Micros;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The time zone in which a connection shows and takes TIMESTAMP values. */
public final class SessionZone {
  private static final String DIGITS =
      IntStream.range(0, 10)
          .mapToObj(i -> "SELECT " + i + " n")
          .collect(joining(" UNION ALL ", "(", ")"));

  /** The offsets at a thousand moments, 24 days apart, from 1971 to 2036. */
  private static final String OFFSETS =
      "SELECT DISTINCT TIMESTAMPDIFF(SECOND, '1970-01-01', FROM_UNIXTIME(t)) - t FROM (SELECT"
          + " 31536000 + (a.n * 100 + b.n * 10 + c.n) * 2073600 t FROM "
          + DIGITS
          + " a, "
          + DIGITS
          + " b, "
          + DIGITS
          + " c) moments";

  /** Every version takes offsets of up to this many seconds. */
  private static final int WIDEST_OFFSET = 13 * 3600 - 60;

  private final MySqlSession session;
  private @Nullable String name;
  private @Nullable ZoneId known;
  private boolean lookedUp;
  private boolean pinned;
  private long pinnedMicros;

  SessionZone(MySqlSession session) {
    this.session = session;
  }

  /** The zone, if it is sure. The system's is named by an abbreviation, which many zones share. */
  public @Nullable ZoneId known() throws SQLException {
    if (!lookedUp) {
      if (name().equals("SYSTEM")) {
        List<Integer> offsets = session.query(OFFSETS, row -> row.getInt(1));
        known = offsets.size() == 1 ? ZoneOffset.ofTotalSeconds(offsets.get(0)) : null;
      } else if (name().matches("[+-]\\d\\d:\\d\\d")
          || ZoneId.getAvailableZoneIds().contains(name())) {
        known = ZoneId.of(name()).normalized();
      }
      lookedUp = true;
    }
    return known;
  }

  /**
   * Replaces the zone by the offset that it has now. At a fixed offset each instant has a text of
   * its own, while CURRENT_TIMESTAMP in defaults and triggers still reads as it did.
   */
  void pin() throws SQLException {
    unpin();
    int seconds = (int) session.number("TIMESTAMPDIFF(SECOND, UTC_TIMESTAMP(), NOW())");
    seconds = Math.abs(seconds) > WIDEST_OFFSET || seconds % 60 != 0 ? 0 : seconds;
    String offset = seconds == 0 ? "+00:00" : ZoneOffset.ofTotalSeconds(seconds).getId();
    pinnedMicros = seconds * Micros.PER_SECOND;
    if (!offset.equals(name())) {
      session.execute("SET time_zone = '" + offset + "'");
      pinned = true;
    }
  }

  void unpin() throws SQLException {
    if (pinned) {
      session.execute("SET time_zone = " + session.syntax().text(name()));
      pinned = false;
    }
  }

  /** An instant as the clocks show it since the last {@link #pin}; both are in microseconds. */
  long wallClock(long instant) {
    return instant + pinnedMicros;
  }

  private String name() throws SQLException {
    if (name == null) {
      name = session.texts("SELECT @@time_zone").get(0);
    }
    return name;
  }
}
