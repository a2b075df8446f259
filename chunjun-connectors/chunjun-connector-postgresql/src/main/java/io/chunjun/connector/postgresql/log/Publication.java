package io.chunjun.connector.postgresql.log;

import com.google.common.collect.ImmutableMap;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.connector.pgguard.Published;
import io.chunjun.connector.postgresql.PostgresSession;
import io.chunjun.core.catalog.TableName;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A job's publication. The server refuses updates of a published table that has no replica
 * identity, so no such table is ever put into it, and one that loses its identity is taken out.
 *
 * <p>Its comment says which job made it, whether that job made the slot too, and since when it has
 * had all of its tables.
 */
final class Publication {
  private static final Logger LOG = LoggerFactory.getLogger(Publication.class);
  private static final int FIRST_WITH_SCHEMAS = 15;
  private static final int FIRST_WITH_GENERATED = 18;

  /** The table is gone, or another session has taken it out. */
  private static final Set<String> ALREADY_OUT = Set.of("42P01", "42704");

  private static final Pattern COMPLETE = Pattern.compile(" Complete since (\\S+)\\.$");

  /** Longer than deadlock_timeout, after which autovacuum gives way. Writes do not queue behind. */
  private static final String BEGIN = "BEGIN; SET LOCAL lock_timeout = '2s'";

  private final PostgresSession session;
  private final LogAccess access;
  private final String quoted;

  Publication(PostgresSession session, LogAccess access) {
    this.session = session;
    this.access = access;
    this.quoted = session.syntax().quote(access.publication());
  }

  /** SQL for the id of the entry by which the publication p has the table c; NULL without one. */
  static String listing(PostgresSession session) throws SQLException {
    boolean schemas =
        session.connection().getMetaData().getDatabaseMajorVersion() >= FIRST_WITH_SCHEMAS;
    return "coalesce((SELECT oid FROM pg_publication_rel WHERE prrelid = c.oid AND prpubid ="
        + " p.oid),"
        + (schemas
            ? " (SELECT oid FROM pg_publication_namespace WHERE pnnspid = c.relnamespace AND"
                + " pnpubid = p.oid),"
            : "")
        + " CASE WHEN p.puballtables THEN p.oid END)";
  }

  boolean exists() throws SQLException {
    return comment().isPresent();
  }

  /** Whether it is ours to make, change and drop. */
  boolean isOurs() throws SQLException {
    return !access.namesPublication()
        || comment().map(text -> text.startsWith(signature())).orElse(true);
  }

  boolean ownsSlot() throws SQLException {
    return !access.namesSlot()
        || comment().filter(text -> text.startsWith(signature() + slotClaim())).isPresent();
  }

  /** Whether all its tables are known to have been in it at this LSN. */
  boolean wasCompleteAt(long lsn) throws SQLException {
    Matcher since = COMPLETE.matcher(comment().orElse(""));
    return since.find() && LogPosition.lsn(since.group(1)) <= lsn;
  }

  void create(boolean withSlot) throws SQLException {
    session.execute(
        "BEGIN; CREATE PUBLICATION "
            + quoted
            + " WITH "
            + settings()
            + "; "
            + commenting(signature() + (withSlot ? slotClaim() : ""))
            + "; COMMIT");
  }

  void drop() throws SQLException {
    session.execute("DROP PUBLICATION IF EXISTS " + quoted);
  }

  /** For the id of each of its tables, whether the server allows that one's updates. */
  Map<Long, Boolean> members() throws SQLException {
    return ImmutableMap.copyOf(
        session.query(
            Published.members("pubname = ?"),
            row -> Map.entry(row.getLong("root"), row.getBoolean("fit")),
            access.publication()));
  }

  /** Adds a table, unless it has an obstacle once its lock keeps that from changing. */
  void add(TableName table, Obstacles obstacles) throws SQLException {
    session.execute(BEGIN);
    try {
      session.execute(
          "ALTER PUBLICATION " + quoted + " ADD TABLE ONLY " + session.syntax().quote(table));
      obstacles.refuse(table);
      session.execute(commenting(claims()));
      session.execute("COMMIT");
    } catch (SQLException | RuntimeException e) {
      session.execute("ROLLBACK");
      throw e;
    }
  }

  /** Takes out the tables whose updates would fail, and the strays. One that is locked stays. */
  void weed(LongPredicate isStray) throws SQLException {
    for (Map.Entry<Long, Boolean> member : members().entrySet()) {
      try {
        if ((!member.getValue() || isStray.test(member.getKey())) && isOurs()) {
          remove(member.getKey());
        }
      } catch (SQLException e) {
        if (!Patience.isLockTimeout(e)) {
          throw e;
        }
        LOG.warn("Cannot take table {} out of {} yet", member.getKey(), quoted, e);
      }
    }
  }

  void remove(long oid) throws SQLException {
    session.execute(BEGIN);
    try {
      for (String table :
          session.texts(
              "SELECT prrelid::regclass::text FROM pg_publication_rel JOIN pg_publication p"
                  + " ON p.oid = prpubid WHERE pubname = ? AND prrelid = ?::oid",
              access.publication(),
              oid)) {
        session.execute("ALTER PUBLICATION " + quoted + " DROP TABLE ONLY " + table);
      }
      session.execute("COMMIT");
    } catch (SQLException e) {
      session.execute("ROLLBACK");
      if (!ALREADY_OUT.contains(SqlErrors.state(e))) {
        throw e;
      }
    }
  }

  /**
   * Makes senders forget what they know of it. Before 13.21, 14.18, 15.13, 16.9 and 17.5, decoding
   * a transaction that is older than a table's entry leaves them sure that there is none.
   */
  void refresh() throws SQLException {
    session.execute("ALTER PUBLICATION " + quoted + " SET " + settings());
  }

  void markComplete(long lsn) throws SQLException {
    if (!wasCompleteAt(lsn)) {
      session.execute(commenting(claims() + " Complete since " + LogPosition.text(lsn) + "."));
    }
  }

  /** From version 18, a table that logs whole rows can be updated only if they are logged whole. */
  private String settings() throws SQLException {
    return "(publish = 'insert, update, delete, truncate', publish_via_partition_root = true"
        + (session.connection().getMetaData().getDatabaseMajorVersion() >= FIRST_WITH_GENERATED
            ? ", publish_generated_columns = stored)"
            : ")");
  }

  private Optional<String> comment() throws SQLException {
    return session
        .texts(
            "SELECT coalesce(pg_catalog.obj_description(oid, 'pg_publication'), '') FROM"
                + " pg_publication WHERE pubname = ?",
            access.publication())
        .stream()
        .findFirst();
  }

  private String commenting(String text) {
    return "COMMENT ON PUBLICATION " + quoted + " IS " + session.syntax().text(text);
  }

  private String claims() throws SQLException {
    return signature() + (ownsSlot() ? slotClaim() : "");
  }

  private String signature() {
    return Published.MADE_BY + access.job() + ".";
  }

  private String slotClaim() {
    return " So was the slot " + access.slot() + ".";
  }
}
