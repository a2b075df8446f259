package io.chunjun.connector.mysql.log;

import io.chunjun.connector.mysql.MySqlSession;
import io.chunjun.connector.mysql.log.schema.Command;
import io.chunjun.connector.mysql.log.schema.Commands;
import io.chunjun.connector.mysql.log.schema.LoggedStatement;
import io.chunjun.connector.mysql.log.schema.ServerFacts;
import io.chunjun.core.error.RefusedException;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds things in the part of the log that is written already. */
final class LogSearch {
  private static final Pattern FILE_AND_OFFSET = Pattern.compile("(.+\\.\\d{6,})(?::(\\d{1,18}))?");

  private final LogAccess access;
  private final MySqlSession session;
  private final LogStatus status;

  LogSearch(LogAccess access, MySqlSession session) {
    this.access = access.aside();
    this.session = session;
    this.status = new LogStatus(session);
  }

  /** The server must take the position. One with a file learns which file of that name it means. */
  Position confirmed(Position position) {
    try (Transactions log = access.read(position, table -> false)) {
      return log.position();
    }
  }

  /** A file, a file and an offset, or GTIDs. */
  Position at(String text) throws SQLException {
    Matcher place = FILE_AND_OFFSET.matcher(text.strip());
    if (!place.matches()) {
      return confirmed(Position.after(status.server(), gtids(text)));
    }
    String file = place.group(1);
    long offset = place.group(2) == null ? 0 : Long.parseLong(place.group(2));
    Map<String, Long> files = status.files();
    if (offset > files.getOrDefault(file, -1L)) {
      throw new RefusedException(
          "The binary log does not have "
              + text
              + ". It starts at "
              + files.keySet().iterator().next()
              + " and ends at "
              + status.written().shown()
              + ". Choose a position in between, or start with a snapshot.");
    }
    Position found = first(file, next -> next.after().compareTo(file, offset) > 0);
    if (found.compareTo(file, offset) < 0) {
      throw new RefusedException(
          text + " is inside a transaction. The one before it ends at " + found.shown() + ".");
    }
    return found;
  }

  Position since(Instant time) throws SQLException {
    List<String> files = new ArrayList<>(status.files().keySet());
    String server = status.server();
    int low = -1;
    int high = files.size();
    // Finds the last file that was begun before the time.
    while (high - low > 1) {
      int middle = (low + high) / 2;
      Position head = confirmed(Position.inFile(server, files.get(middle), Position.FIRST_OFFSET));
      if (head.born() < time.getEpochSecond()) {
        low = middle;
      } else {
        high = middle;
      }
    }
    if (low < 0 && Position.number(files.get(0)) > 1) {
      throw new RefusedException(
          "The binary log no longer reaches back to "
              + time
              + ". Choose a later time, or start with a snapshot.");
    }
    // A time in whole seconds can stand for any moment of that second.
    Instant second = time.truncatedTo(ChronoUnit.SECONDS);
    return first(
        files.get(Math.max(0, low)),
        next -> next.time().equals(second) || !next.time().isBefore(time));
  }

  /** The statements from a position to now, with the end of each. */
  void statements(Position from, ServerFacts server, BiConsumer<Command, Position> each) {
    long passed = from.passed();
    try (Transactions log = access.read(from, table -> false)) {
      for (Transaction next = log.nextOfBacklog(); next != null; next = log.nextOfBacklog()) {
        try (Work work = next.work()) {
          while (!work.events().isEmpty()) {
            EventBuffer.Entry entry = work.events().next();
            Optional<LoggedStatement> statement =
                new QueryEvent(entry.event())
                    .statement(server, next.kind() == Transaction.Kind.STATEMENT);
            if (statement.isPresent() && entry.step() > passed) {
              each.accept(Commands.parse(statement.get(), server), next.own());
            }
          }
        }
        passed = next.kind() == Transaction.Kind.MOVE ? passed : 0;
      }
    }
  }

  private Gtids gtids(String text) throws SQLException {
    Gtids logged = status.gtids();
    Gtids wanted;
    try {
      wanted = Position.parseGtids(status.server(), text);
    } catch (IllegalArgumentException e) {
      throw new RefusedException(
          "\""
              + text
              + "\" is no position of this server's binary log. Write a file and an offset, as in "
              + status.written().shown()
              + (logged == null ? "." : ", or GTIDs, as in " + logged + "."),
          e);
    }
    if (logged == null) {
      throw new RefusedException(
          "gtid_mode is not ON. Give a file and an offset instead of GTIDs.");
    } else if (!logged.covers(wanted)) {
      throw new RefusedException(
          "The server has not logged all of " + wanted + ". It is at " + logged + ".");
    }
    return wanted;
  }

  /** The position before the first such transaction from a file on, or else the log's end. */
  private Position first(String file, Predicate<Transaction> wanted) throws SQLException {
    Position start = Position.inFile(status.server(), file, Position.FIRST_OFFSET);
    try (Transactions log = access.read(start, table -> false)) {
      for (Transaction next = log.nextOfBacklog(); next != null; next = log.nextOfBacklog()) {
        next.work().close();
        if (next.kind() != Transaction.Kind.MOVE && wanted.test(next)) {
          return withPurged(next.before());
        }
      }
      return withPurged(log.position());
    }
  }

  /** MySQL's files do not list the transactions that came with a restored backup. */
  private Position withPurged(Position position) throws SQLException {
    return position.gtids() instanceof MySqlGtids gtids
        ? position.with(
            gtids.plus(MySqlGtids.parse(session.texts("SELECT @@global.gtid_purged").get(0))))
        : position;
  }
}
