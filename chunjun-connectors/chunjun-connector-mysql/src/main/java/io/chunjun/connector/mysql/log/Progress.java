package io.chunjun.connector.mysql.log;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far the events of a dump have got.
 *
 * <p>Invariant: a position has a file only if reading that file from its offset gives the same
 * transactions as its GTIDs would. A dump that starts by GTIDs leaves some out, so its positions
 * get a file only once it has passed all that the server had when it began.
 */
final class Progress {
  /** A transaction of this age in seconds was logged a moment ago. */
  private static final long RECENT = 2;

  private final Position start;
  private final Position endAtStart;
  private final long clockAhead;
  private String file;
  private long offset;
  private long born;
  private @Nullable Gtids gtids;
  private boolean pastEnd;

  Progress(Position start, Position endAtStart, long clockAhead) {
    this.start = start;
    this.endAtStart = endAtStart;
    this.clockAhead = clockAhead;
    this.file = start.file();
    this.offset = DumpRequest.firstOffset(start);
    this.gtids = start.gtids();
  }

  Position start() {
    return start;
  }

  Position position() {
    return start.hasFile() || isPastEnd()
        ? new Position(start.server(), file, offset, born, gtids, 0)
        : new Position(start.server(), "", 0, 0, gtids, 0);
  }

  /** Where the last event ended, even if no reader could start there. */
  Position inFile() {
    return Position.inFile(start.server(), file, offset);
  }

  /** Whether the format of the present file has arrived. */
  boolean isInFile() {
    return born != 0;
  }

  /** Whether the server had to begin before the start, and has not got past it. */
  boolean isBeforeStart() {
    return offset <= start.offset() && file.equals(start.file());
  }

  boolean isPastEnd() {
    pastEnd = pastEnd || (isInFile() && endAtStart.compareTo(file, offset) <= 0);
    return pastEnd;
  }

  boolean isRecent(Instant logged) {
    return Instant.now().getEpochSecond() + clockAhead - logged.getEpochSecond() <= RECENT;
  }

  void pass(LogEvent event) {
    int type = event.type();
    if (type == LogEvent.ROTATE) {
      Input body = event.body();
      offset = body.little(8);
      file = body.text(body.remaining());
      born = 0;
    } else if (type == LogEvent.HEARTBEAT) {
      Input body = event.body();
      if (!start.hasFile() && !pastEnd && body.text(body.remaining()).endsWith(file)) {
        offset = Math.max(offset, event.nextOffset());
      }
    } else if (type == LogEvent.FORMAT) {
      born = event.seconds();
      if (file.equals(start.file()) && start.born() != 0 && start.born() != born) {
        throw Failures.lost(
            "the file "
                + file
                + " is not the one that was read: the log was reset, or it is another server's");
      }
      offset = Math.max(offset, event.nextOffset());
    } else if (event.nextOffset() != 0 && !event.isArtificial()) {
      offset += (event.nextOffset() - offset) & 0xFFFF_FFFFL;
    }
  }

  /** Whether MySQL's transaction was passed already, which its place in the file does not tell. */
  boolean has(@Nullable Gtids transaction) {
    return gtids != null && transaction instanceof MySqlGtids && gtids.covers(transaction);
  }

  /** A transaction without a GTID makes those before it useless. */
  void passTransaction(@Nullable Gtids transaction) {
    gtids = gtids == null || transaction == null ? null : gtids.plus(transaction);
  }

  /** Takes note of those that a file lists as being before it. */
  void passEarlier(Gtids listed) {
    if (gtids == null) {
      gtids = listed;
    } else if (listed instanceof MySqlGtids) {
      gtids = gtids.plus(listed);
    }
  }
}
