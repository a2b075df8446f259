package io.chunjun.connector.postgresql.log;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import io.chunjun.connector.pgguard.Published;
import io.chunjun.connector.postgresql.PostgresSession;
import io.chunjun.core.catalog.TableName;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The cheap questions to the catalog. None of them takes a lock on a user's table. */
final class LogCatalog {
  /** Adds the partitions to a tree. pg_partition_tree would lock them. */
  /** The tables whose ids are the first parameter, with their partitions. */
  static final String TREE =
      "WITH RECURSIVE tree (root, oid) AS (SELECT oid, oid FROM pg_catalog.unnest(?::text::oid[])"
          + " oid\n"
          + Published.DESCENT
          + ")\n";

  /** SQL for the table c's entry in the publication p, with that one's settings. */
  static final String LISTING =
      "pg_catalog.concat({listing}, pubinsert, pubupdate, pubdelete, pubtruncate, pubviaroot,"
          + " pg_catalog.to_jsonb(p) ->> 'pubgencols')";

  private static final String TABLES =
      """
      SELECT c.oid, nullif(nspname, current_schema()), relname
      FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
      WHERE relkind IN ('r', 'p') AND NOT relispartition AND relpersistence <> 't'
        AND nspname NOT IN ('pg_catalog', 'information_schema')
        AND NOT EXISTS (SELECT FROM pg_depend
          WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
      """;

  /** Each change to a catalog's row gives that a new xmin. Users' ids begin at 16384. */
  private static final String STAMPS =
      TREE
          + """
          SELECT c.oid, pg_catalog.md5(concat_ws(' ', parts, relnamespace::regnamespace,
            (SELECT pg_catalog.concat(sum(xmin::text::bigint), CASE WHEN max(atttypid) >= 16384 THEN
                (SELECT pg_catalog.concat(sum(xmin::text::bigint), ' ',
                  (SELECT sum(a.xmin::text::bigint) FROM pg_class t
                    JOIN pg_attribute a ON attrelid = t.oid WHERE t.relkind = 'c')) FROM pg_enum) END)
              FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0),
            (SELECT sum(indexrelid::bigint + xmin::text::bigint
                + (SELECT xmin::text::bigint FROM pg_class WHERE oid = indexrelid))
              FROM pg_index WHERE indrelid = c.oid),
            (SELECT sum(oid::bigint + xmin::text::bigint) FROM pg_constraint WHERE conrelid = c.oid),
            (SELECT sum(oid::bigint) FROM pg_attrdef WHERE adrelid = c.oid),
          """
          + LISTING
          + """
          )) FROM (SELECT root, sum(oid::bigint
              + (SELECT xmin::text::bigint FROM pg_class WHERE oid = tree.oid)) AS parts
            FROM tree GROUP BY root) whole
          JOIN pg_class c ON c.oid = root LEFT JOIN pg_publication p ON pubname = ?
          """;

  private final PostgresSession session;
  private final LogAccess access;

  LogCatalog(PostgresSession session, LogAccess access) {
    this.session = session;
    this.access = access;
  }

  static String array(Collection<Long> oids) {
    return oids.stream().map(String::valueOf).collect(Collectors.joining(",", "{", "}"));
  }

  /** The ids of all base tables. A partitioned table counts as one. */
  Map<TableName, Long> tables() throws SQLException {
    return tables(" ORDER BY nspname, relname");
  }

  Optional<Long> oidOf(TableName table) throws SQLException {
    return tables(
            " AND relname::text = ? AND relname = ?::name AND nspname = coalesce(nullif(?, ''),"
                + " current_schema())",
            table.name(),
            table.name(),
            Strings.nullToEmpty(table.schema()))
        .values()
        .stream()
        .findFirst();
  }

  Optional<TableName> nameOf(long oid) throws SQLException {
    return tables(" AND c.oid = ?::oid", oid).keySet().stream().findFirst();
  }

  /** For each of the tables that exists, a text that differs after any change to it. */
  Map<Long, String> stamps(Collection<Long> oids) throws SQLException {
    return ImmutableMap.copyOf(
        session.query(
            STAMPS.replace("{listing}", Publication.listing(session)),
            row -> Map.entry(row.getLong(1), row.getString(2)),
            array(Set.copyOf(oids)),
            access.publication()));
  }

  /** Empty if the table is gone. */
  String stamp(long oid) throws SQLException {
    return stamps(List.of(oid)).getOrDefault(oid, "");
  }

  String defaultSchema() throws SQLException {
    return session.texts("SELECT coalesce(current_schema(), '')").get(0);
  }

  /** Every transaction with an earlier id has ended. */
  long horizon() throws SQLException {
    return Long.parseLong(
        session.texts("SELECT txid_snapshot_xmin(txid_current_snapshot())").get(0));
  }

  /** A commit is in the log a moment before others see it, or longer if it waits for a standby. */
  boolean sees(long xid) throws SQLException {
    long near = horizon();
    return session.holds(
        "SELECT txid_visible_in_snapshot(?, txid_current_snapshot())", near + (int) (xid - near));
  }

  /**
   * An LSN after every commit so far. It writes to the log and flushes that, so that a reader gets
   * there at once, even on an idle server.
   */
  long mark() throws SQLException {
    return LogPosition.lsn(
        session.texts("SELECT pg_logical_emit_message(true, 'chunjun', '')::text").get(0));
  }

  /** How far a sender can read now. */
  long flushed() throws SQLException {
    long lsn = LogPosition.lsn(session.texts("SELECT pg_current_wal_flush_lsn()::text").get(0));
    // The end of a page can be the middle of a record, where no sender stops.
    return lsn % 8192 == 0 ? mark() : lsn;
  }

  private Map<TableName, Long> tables(String tail, Object... parameters) throws SQLException {
    return ImmutableMap.copyOf(
        session.query(
            TABLES + tail,
            row -> Map.entry(new TableName(row.getString(2), row.getString(3)), row.getLong(1)),
            parameters));
  }
}
