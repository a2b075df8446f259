package io.chunjun.connector.postgresql.log;

import com.google.common.base.Strings;
import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.connector.pgguard.Published;
import io.chunjun.connector.postgresql.PostgresSession;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.error.RefusedException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Says why tables cannot be followed, each with the statement that fixes it. */
final class Obstacles {
  private static final String OF_PARTS =
      """
      SELECT root, CASE
        WHEN relkind = 'f' THEN pg_catalog.format('its partition %s is a foreign table, which has no log. '
          'Run: ALTER TABLE %s DETACH PARTITION %1$s;', c.oid::regclass,
          (SELECT inhparent::regclass FROM pg_inherits WHERE inhrelid = c.oid))
        WHEN relpersistence = 'u' AND relkind = 'r' THEN
          pg_catalog.format('%s is unlogged. Run: ALTER TABLE %s SET LOGGED;', it, c.oid::regclass)
        WHEN relkind = 'p' AND c.oid = root AND NOT keyed THEN
          pg_catalog.format('it is partitioned and has no primary key that is checked at once, so updates of '
            'a new partition would fail. Run: ALTER TABLE %s ADD PRIMARY KEY (...);',
            c.oid::regclass)
        WHEN (relkind = 'p' OR c.oid <> root) AND relreplident IN ('n', 'i')
            OR keyed AND relreplident = 'n' THEN
          pg_catalog.format('%s does not log its primary key. Run: ALTER TABLE %s REPLICA IDENTITY DEFAULT;',
            it, c.oid::regclass)
        WHEN relkind = 'r' AND NOT {identity} THEN
          pg_catalog.format('%s has no primary key that is checked at once, nor another replica identity. '
            'Add one, or run: ALTER TABLE %s REPLICA IDENTITY FULL;', it, c.oid::regclass)
        WHEN relreplident = 'f' AND EXISTS (SELECT FROM pg_attribute
            WHERE attrelid = c.oid AND attgenerated = 'v' AND NOT attisdropped) THEN
          pg_catalog.format('%s has a virtual column and REPLICA IDENTITY FULL, so the server would refuse its '
            'updates. Give it a primary key of plain columns, and run: ALTER TABLE %s REPLICA '
            'IDENTITY DEFAULT;', it, c.oid::regclass)
        WHEN relreplident <> 'f' AND EXISTS (SELECT FROM pg_index JOIN pg_attribute
            ON attrelid = indrelid AND attnum = ANY (indkey) AND attgenerated <> ''
            WHERE indrelid = c.oid
              AND CASE relreplident WHEN 'd' THEN indisprimary ELSE indisreplident END) THEN
          pg_catalog.format('%s has a generated column in its key. '
            'Run: ALTER TABLE %s REPLICA IDENTITY FULL;', it, c.oid::regclass)
        WHEN ?::boolean AND relreplident = 'i' THEN (
          SELECT pg_catalog.format('its updates would fail during a DROP INDEX CONCURRENTLY of its '
            'identity, unless that is a constraint. Run: ALTER TABLE %s ADD UNIQUE USING INDEX %I; '
            'or set the source option protectWrites=false.', c.oid::regclass, i.relname)
          FROM pg_index JOIN pg_class i ON i.oid = indexrelid
          WHERE indrelid = c.oid AND indisreplident
            AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid))
        END
      FROM tree JOIN pg_class c USING (oid),
        LATERAL (SELECT CASE c.oid WHEN root THEN 'it' ELSE 'its partition ' || c.oid::regclass END,
          EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary AND indimmediate
            AND indisvalid)) known (it, keyed)
      ORDER BY c.oid <> root, c.oid
      """
          .replace("{identity}", Published.HAS_IDENTITY);

  private static final String OF_RIGHTS =
      """
      SELECT c.oid, CASE
        WHEN NOT has_schema_privilege(relnamespace, 'USAGE') THEN
          pg_catalog.format('%s may not use its schema. Run: GRANT USAGE ON SCHEMA %s TO %1$I;',
            current_user, relnamespace::regnamespace)
        WHEN NOT has_table_privilege(c.oid, 'SELECT') THEN
          pg_catalog.format('%s may not read it. Run: GRANT SELECT ON %s TO %1$I;',
            current_user, c.oid::regclass)
        WHEN ours AND {listing} IS NULL AND NOT pg_has_role(relowner, 'USAGE') THEN
          pg_catalog.format('only its owner may publish it. Run: ALTER TABLE %s OWNER TO %I; or name a '
            'publication that has it in the option publication.', c.oid::regclass, current_user)
        WHEN ours THEN NULL
        WHEN {listing} IS NULL THEN
          pg_catalog.format('the publication %s leaves it out. Run: ALTER PUBLICATION %1$I ADD TABLE ONLY %s;',
            pubname, c.oid::regclass)
        WHEN NOT (pubinsert AND pubupdate AND pubdelete AND pubtruncate) THEN
          pg_catalog.format('the publication %s leaves out some kinds of change. Run: ALTER PUBLICATION %1$I '
            'SET (publish = ''insert, update, delete, truncate'');', pubname)
        WHEN relkind = 'p' AND NOT pubviaroot THEN
          pg_catalog.format('the publication %s names its partitions instead. Run: ALTER PUBLICATION %1$I '
            'SET (publish_via_partition_root = true);', pubname)
        WHEN EXISTS (SELECT FROM pg_publication_rel r WHERE prrelid = c.oid AND prpubid = p.oid
            AND coalesce(pg_catalog.to_jsonb(r) ->> 'prqual', pg_catalog.to_jsonb(r) ->> 'prattrs') IS NOT NULL) THEN
          pg_catalog.format('the publication %s has only some of its rows or columns. Run: ALTER PUBLICATION '
            '%1$I DROP TABLE ONLY %s; ALTER PUBLICATION %1$I ADD TABLE ONLY %2$s;',
            pubname, c.oid::regclass)
        END
      FROM (SELECT ?::boolean AS ours) job, pg_class c LEFT JOIN pg_publication p ON pubname = ?
      WHERE c.oid = ANY (?::text::oid[])
      """;

  private final PostgresSession session;
  private final LogAccess access;
  private final LogCatalog catalog;

  Obstacles(PostgresSession session, LogAccess access) {
    this.session = session;
    this.access = access;
    this.catalog = new LogCatalog(session, access);
  }

  Optional<String> of(TableName table) throws SQLException {
    Optional<Long> oid = catalog.oidOf(table);
    return oid.isEmpty() ? Optional.empty() : of(oid.get());
  }

  Optional<String> of(long oid) throws SQLException {
    return Optional.ofNullable(of(List.of(oid)).get(oid));
  }

  /** The first obstacle of each table that has any. */
  Map<Long, String> of(Collection<Long> oids) throws SQLException {
    if (oids.isEmpty()) {
      return Map.of();
    }
    String array = LogCatalog.array(oids);
    Session.RowMapper<Map.Entry<Long, String>> entry =
        row -> Map.entry(row.getLong(1), Strings.nullToEmpty(row.getString(2)));
    boolean ours = new Publication(session, access).isOurs();
    List<Map.Entry<Long, String>> found =
        new ArrayList<>(
            session.query(
                LogCatalog.TREE + OF_PARTS, entry, array, ours && access.protectsWrites()));
    found.addAll(
        session.query(
            OF_RIGHTS.replace("{listing}", Publication.listing(session)),
            entry,
            ours,
            access.publication(),
            array));
    return found.stream()
        .filter(one -> !one.getValue().isEmpty())
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (first, next) -> first));
  }

  void refuse(TableName table) throws SQLException {
    Optional<String> obstacle = of(table);
    if (obstacle.isPresent()) {
      throw new RefusedException("Cannot follow " + table + ": " + obstacle.get());
    }
  }
}
