package io.chunjun.connector.postgresql.log;

import io.chunjun.connector.pgguard.Published;
import io.chunjun.connector.postgresql.PostgresSession;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.json.Json;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Takes the close look at a table, which waits briefly for its lock. */
final class Sightings {
  /**
   * ATTACH PARTITION changes all of a table's columns, so a partition with a column that is still
   * as old as its system columns was never attached. A partitioned table's missing values are in
   * its partitions. Files and types are numbered by one counter, and a rewrite makes two types
   * right after the new file, so only TRUNCATE gives an index or the toast table one of those
   * numbers.
   */
  private static final String STATE =
      LogCatalog.TREE
          + """
          SELECT json_build_object('oid', c.oid, 'horizon', txid_snapshot_xmin(txid_current_snapshot()),
            'listing', {entry}, 'file', relfilenode, 'toast', reltoastrelid, 'lastNumber', relnatts,
            'space', reltablespace, 'truncated', EXISTS (SELECT FROM pg_class WHERE
              oid = ANY (ARRAY(SELECT indexrelid FROM pg_index WHERE indrelid = c.oid) || c.reltoastrelid)
              AND relfilenode::bigint - c.relfilenode::bigint IN (1, 2)),
            'attributes', ARRAY(SELECT json_build_object('number', attnum, 'name', attname,
                'type', atttypid, 'modifier', atttypmod, 'generated', {unlogged},
                'writer', a.xmin::text,
                'default', coalesce((SELECT oid FROM pg_attrdef
                  WHERE adrelid = attrelid AND adnum = attnum), 0),
                'facts', ARRAY(WITH RECURSIVE used (oid) AS (SELECT atttypid WHERE atttypid >= 16384
                    UNION SELECT inner_type FROM used JOIN pg_type t USING (oid),
                      LATERAL (VALUES (typbasetype), (typelem)
                        UNION SELECT atttypid FROM pg_attribute WHERE attrelid = typrelid
                        UNION SELECT rngsubtype FROM pg_range WHERE rngtypid = t.oid) i (inner_type)
                      WHERE inner_type >= 16384)
                  SELECT e.oid || ' ' || enumlabel FROM used JOIN pg_enum e ON enumtypid = used.oid
                  UNION SELECT used.oid || ' ' || pg_catalog.string_agg(attnum::text, ',' ORDER BY attnum)
                    FROM used JOIN pg_type USING (oid) JOIN pg_attribute ON attrelid = typrelid
                    WHERE attnum > 0 AND NOT attisdropped GROUP BY used.oid ORDER BY 1))
              FROM pg_attribute a WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
              ORDER BY attnum),
            'missing', ARRAY(SELECT json_build_object('name', attname,
                'text', min(array_to_string(attmissingval, '')))
              FROM tree JOIN pg_attribute ON attrelid = tree.oid
              WHERE atthasmissing AND NOT attisdropped GROUP BY attname),
            'leaves', ARRAY(SELECT json_build_object('oid', l.oid, 'file', l.relfilenode,
                'link', i.xmin::text, 'writer', l.xmin::text,
                'born', EXISTS (SELECT FROM pg_attribute own JOIN pg_attribute first USING (attrelid)
                  WHERE attrelid = l.oid AND own.attnum > 0 AND NOT own.attisdropped
                    AND first.attnum = -1 AND own.xmin = first.xmin AND own.cmin = first.cmin)
                  )
              FROM tree JOIN pg_class l USING (oid) JOIN pg_inherits i ON inhrelid = l.oid
              WHERE l.oid <> root AND l.relkind <> 'p' ORDER BY l.oid),
            'uniques', ARRAY(SELECT indexrelid || ' ' || relname FROM pg_index
              JOIN pg_class i ON i.oid = indexrelid
              WHERE indrelid = c.oid AND (indisunique OR indisexclusion) ORDER BY 1),
            'deferrable', ARRAY(SELECT relname FROM pg_index JOIN pg_class i ON i.oid = indexrelid
              WHERE indrelid = c.oid AND NOT indimmediate),
            'identity', coalesce((SELECT relname FROM pg_index JOIN pg_class i ON i.oid = indexrelid
              WHERE indrelid = c.oid AND indisreplident AND c.relreplident = 'i'), ''))::text
          FROM pg_class c LEFT JOIN pg_publication p ON pubname = ? WHERE c.oid = ?::oid
          """
              .replace("{entry}", LogCatalog.LISTING)
              .replace("{unlogged}", Published.UNLOGGED);

  private final PostgresSession session;
  private final LogAccess access;
  private final LogCatalog catalog;

  Sightings(PostgresSession session, LogAccess access) {
    this.session = session;
    this.access = access;
    this.catalog = new LogCatalog(session, access);
  }

  /** Empty if it is no base table any more. It looks again if the table changes meanwhile. */
  Optional<Sighting> of(long oid) throws SQLException {
    while (true) {
      String stamp = catalog.stamp(oid);
      Optional<TableName> name = catalog.nameOf(oid);
      if (name.isEmpty()) {
        return Optional.empty();
      }
      try {
        Sighting sighting = look(oid, name.get(), stamp);
        if (catalog.stamp(oid).equals(stamp)) {
          return Optional.of(sighting);
        }
      } catch (SQLException | RuntimeException e) {
        if (catalog.stamp(oid).equals(stamp)) {
          throw e;
        }
      }
    }
  }

  private Sighting look(long oid, TableName name, String stamp) throws SQLException {
    Json json =
        Json.parse(
            session
                .texts(
                    STATE.replace("{listing}", Publication.listing(session)),
                    LogCatalog.array(List.of(oid)),
                    access.publication(),
                    oid)
                .get(0));
    TableState state = TableState.of(json.with("stamp", stamp));
    session.forgetTypes();
    Table table =
        withoutDeferred(
            session.inspector().describe(name).orElseThrow(),
            json.list("deferrable", String.class));
    Map<Integer, String> missing = new HashMap<>();
    for (Json value : json.list("missing", Json.class)) {
      int at = table.columnNames().indexOf(value.text("name"));
      missing.put(state.attributes().get(at).number(), value.text("text"));
    }
    return new Sighting(table, state, key(table, json.text("identity")), missing);
  }

  /** Rows in the log can break a constraint that is checked later. */
  private static Table withoutDeferred(Table table, List<String> deferrable) {
    Index primary = table.primaryKey();
    List<Index> indexes = new ArrayList<>();
    for (Index index : table.allIndexes()) {
      if (!deferrable.contains(index.name())) {
        indexes.add(index);
      } else if (index.portable()) {
        indexes.add(new Index(index.name(), false, index.parts(), true, null));
      }
    }
    boolean keepsPrimary = primary != null && indexes.remove(primary);
    return new Table(
        table.name(),
        table.engine(),
        false,
        table.columns(),
        keepsPrimary ? primary : null,
        List.copyOf(indexes),
        table.foreignKeys(),
        table.features(),
        table.comment(),
        table.estimatedRows(),
        table.estimatedBytes());
  }

  /** Where whole rows are logged, any key will do whose columns are logged and never NULL. */
  private static List<String> key(Table table, String identityIndex) {
    Set<String> usable =
        table.columns().stream()
            .filter(column -> !column.nullable() && !column.isGenerated())
            .map(Column::name)
            .collect(Collectors.toSet());
    return table.keys().stream()
        .filter(index -> identityIndex.isEmpty() || index.name().equals(identityIndex))
        .map(Index::columns)
        .filter(usable::containsAll)
        .findFirst()
        .orElse(List.of());
  }
}
