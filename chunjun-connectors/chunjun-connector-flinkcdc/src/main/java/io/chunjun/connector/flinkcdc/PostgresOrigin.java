package io.chunjun.connector.flinkcdc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.chunjun.connector.pgguard.Guard;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.RefusedException;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Predicate;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL database, for Flink CDC. Debezium's own publication would be for all tables, and the
 * application could then not update those without a key. So ours lists only the captured ones.
 *
 * @param schemas a regular expression, as is {@code tables} for {@code schema.table}
 * @param driver pgjdbc's properties, with the login
 */
record PostgresOrigin(
    String host,
    int port,
    String database,
    Properties driver,
    String schemas,
    String tables,
    String slot,
    String publication,
    boolean skipsTruncates,
    boolean protectsWrites)
    implements Origin {
  private static final String TABLES =
      """
      SELECT c.oid, nspname, relname, relreplident, CASE
          WHEN relkind = 'p' OR EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid)
            THEN 'has partitions or heirs'
          WHEN relpersistence <> 'p' THEN 'is unlogged'
          WHEN row_security_active(c.oid) THEN 'hides rows from this user'
          WHEN EXISTS (SELECT FROM pg_constraint WHERE conrelid = c.oid AND contype = 'p' AND condeferrable)
            THEN 'has a deferrable primary key'
        WHEN current_setting('server_version_num')::int >= 180000
          AND EXISTS (SELECT FROM pg_attribute a WHERE attrelid = c.oid AND NOT attisdropped
            AND pg_catalog.to_jsonb(a) ->> 'attgenerated' <> '') THEN 'has a computed column' END
      FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
      WHERE relkind IN ('r', 'p') AND nspname !~ '^(pg_|information_schema$)' ORDER BY 2, 3
      """;
  private static final String COLUMNS =
      """
      SELECT attname, CASE WHEN pg_catalog.to_jsonb(a) ->> 'attgenerated' <> '' THEN ''
          WHEN typtype = 'e' THEN 'text' WHEN typtype = 'b' THEN typname END,
        EXISTS (SELECT FROM pg_index WHERE indrelid = attrelid AND indisprimary
          AND attnum = ANY (indkey[0:indnkeyatts - 1]))::text
      FROM pg_attribute a JOIN pg_type t ON t.oid = atttypid
      WHERE attrelid = ?::oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum
      """;

  private static final String UNPUBLISHED =
      """
      SELECT schemaname, tablename FROM pg_tables WHERE schemaname !~ '^(pg_|information_schema$)'
      EXCEPT SELECT schemaname, tablename FROM pg_publication_tables WHERE pubname = ?
      """;

  /** Newer servers can publish some rows or columns only. */
  private static final String PUBLISHED_WHOLE =
      """
      SELECT 1 FROM pg_publication p JOIN pg_publication_tables t USING (pubname)
      WHERE pubname = ? AND schemaname = ? AND tablename = ?
        AND pubinsert AND pubupdate AND pubdelete AND pubtruncate
        AND NOT EXISTS (SELECT FROM pg_publication_rel r WHERE prpubid = p.oid
          AND prrelid = pg_catalog.format('%I.%I', schemaname, tablename)::regclass
          AND coalesce(pg_catalog.to_jsonb(r) ->> 'prqual', pg_catalog.to_jsonb(r) ->> 'prattrs') IS NOT NULL)
      """;

  @Override
  public String alternative() {
    return "pgwal-x";
  }

  @Override
  public List<CapturedTable> check(List<String> columns) {
    try (Connection connection = connect()) {
      if (!Queries.rows(connection, "SHOW wal_level").get(0).get(0).equals("logical")) {
        throw new RefusedException(
            "Flink CDC needs the logical log of "
                + this
                + ". Run this, and restart the server: ALTER SYSTEM SET wal_level = logical");
      }
      List<List<String>> user =
          Queries.rows(
              connection,
              "SELECT quote_ident(rolname) FROM pg_roles WHERE rolname = current_user AND NOT"
                  + " rolsuper AND NOT rolreplication AND NOT EXISTS (SELECT FROM pg_roles WHERE"
                  + " rolname = 'rds_replication')");
      if (!user.isEmpty()) {
        throw new RefusedException(
            "This user may not read the log of "
                + this
                + ". Run: ALTER ROLE "
                + user.get(0).get(0)
                + " REPLICATION");
      }
      List<CapturedTable> captured = captured(connection);
      PostgresSlot held = slotOn(connection);
      if (!held.hasPublication()) {
        if (protectsWrites && held.guard().standing() == Guard.Standing.LACKING) {
          throw new RefusedException(Guard.lack("'protect-writes' = 'false'"));
        }
      } else if (!held.ownsPublication()) {
        checkPublished(connection, captured);
      }
      return captured;
    } catch (SQLException e) {
      throw Queries.refusal(toString(), e);
    }
  }

  @Override
  public void begin(List<String> columns) throws SQLException {
    try (Connection connection = connect()) {
      List<CapturedTable> captured = captured(connection);
      for (CapturedTable table : captured) {
        checkTimes(connection, table, columns);
      }
      PostgresSlot held = slotOn(connection);
      if (held.ownsPublication()) {
        held.drop();
      }
      if (!held.hasPublication()) {
        held.publish(captured.stream().map(PostgresOrigin::quote).collect(joining(", ")));
      }
    }
  }

  /** Flink CDC would make a new slot, and go on past the gap. */
  @Override
  public void resume() throws SQLException {
    try (Connection connection = connect()) {
      if (!slotOn(connection).exists() || !slotOn(connection).hasPublication()) {
        throw gap("or its publication is gone");
      }
      checkPublished(connection, captured(connection));
    }
  }

  void requireSlotAtOrBefore(long position) throws SQLException {
    try (Connection connection = connect()) {
      if (slotOn(connection).isPast(position)) {
        throw gap("was made again or read by another program");
      }
    }
  }

  /**
   * Comes with each checkpoint, so none passes the rows of a table that the slot does not carry.
   */
  long mark() throws SQLException {
    try (Connection connection = connect()) {
      Predicate<List<String>> matches = matching();
      for (List<String> table : Queries.rows(connection, UNPUBLISHED, publication)) {
        if (matches.test(table)) {
          throw new JobFailedException(
              "Table "
                  + String.join(".", table)
                  + " is not in the publication "
                  + publication
                  + ", so Flink CDC misses its rows.\n"
                  + "Empty the target and run the job with --fresh. Otherwise: "
                  + instead());
        }
      }
      return slotOn(connection).mark();
    }
  }

  @Override
  public boolean release(boolean hasRun) {
    try (Connection connection = connect()) {
      return (hasRun || slotOn(connection).ownsPublication()) && slotOn(connection).drop();
    } catch (SQLException e) {
      throw Queries.refusal(toString(), e);
    }
  }

  @Override
  public void truncated(String table) {
    if (!skipsTruncates) {
      throw new JobFailedException(
          "Flink CDC cannot follow the TRUNCATE of "
              + table
              + ".\n"
              + "Empty the target and run the job with --fresh. \"sync --follow\" follows such"
              + " changes.");
    }
  }

  /** A record's own text would show the password. */
  @Override
  public String toString() {
    return "the PostgreSQL database " + host + ":" + port + "/" + database;
  }

  private List<CapturedTable> captured(Connection connection) throws SQLException {
    Predicate<List<String>> matches = matching();
    List<CapturedTable> captured = new ArrayList<>();
    for (List<String> row : Queries.rows(connection, TABLES)) {
      if (matches.test(row.subList(1, 3))) {
        CapturedTable table = described(connection, row);
        if (!row.get(4).isEmpty()) {
          throw new RefusedException(
              "Table "
                  + table.label()
                  + " "
                  + row.get(4)
                  + ", so Flink CDC would miss changes. "
                  + instead());
        } else if (!row.get(3).equals("f")) {
          throw new RefusedException(
              "Flink CDC loses the large values that an update leaves unchanged, unless the log has"
                  + " whole rows. Run: ALTER TABLE "
                  + quote(table)
                  + " REPLICA IDENTITY FULL\nOtherwise: "
                  + instead());
        }
        captured.add(table);
      }
    }
    if (captured.isEmpty()) {
      throw new RefusedException(
          "No table of " + this + " matches " + tables + ". Check the names.");
    }
    return captured;
  }

  private static CapturedTable described(Connection connection, List<String> table)
      throws SQLException {
    Map<String, Optional<DataType>> types = new LinkedHashMap<>();
    List<String> key = new ArrayList<>();
    for (List<String> column : Queries.rows(connection, COLUMNS, table.get(0))) {
      types.put(column.get(0), Optional.ofNullable(typeOf(column.get(1))));
      if (column.get(2).equals("true")) {
        key.add(column.get(0));
      }
    }
    return new CapturedTable(table.get(1), table.get(2), types, key);
  }

  private static @Nullable DataType typeOf(String name) {
    return switch (name) {
      case "bool" -> DataTypes.BOOLEAN();
      case "int2", "int4", "int8" -> DataTypes.BIGINT();
      case "float4", "float8" -> DataTypes.DOUBLE();
      case "date" -> DataTypes.DATE();
      case "time" -> DataTypes.TIME();
      case "timestamp" -> DataTypes.TIMESTAMP();
      case "timestamptz" -> DataTypes.TIMESTAMP_LTZ();
      case "bytea" -> DataTypes.BYTES();
      case "numeric", "text", "varchar", "bpchar", "json", "jsonb", "uuid", "inet" ->
          DataTypes.STRING();
      default -> null;
    };
  }

  /** The snapshot reads a time as java.sql.Time. */
  private void checkTimes(Connection connection, CapturedTable table, List<String> columns)
      throws SQLException {
    for (String column : columns) {
      if (table.typeOf(column, this).equals(DataTypes.TIME())) {
        String query =
            String.format(
                "SELECT 1 FROM %1$s WHERE %2$s <> %2$s::time(3) OR %2$s = '24:00' LIMIT 1",
                quote(table), quote(column));
        if (!Queries.rows(connection, query).isEmpty()) {
          throw new JobFailedException(
              "Column "
                  + table.label()
                  + "."
                  + column
                  + " holds microseconds or 24:00, which Flink CDC's snapshot would change. "
                  + instead());
        }
      }
    }
  }

  /** Tests a schema and a table. */
  private Predicate<List<String>> matching() {
    Predicate<String> inSchema = Queries.matching(List.of(schemas));
    Predicate<String> wanted = Queries.matching(List.of(tables));
    return name -> inSchema.test(name.get(0)) && wanted.test(String.join(".", name));
  }

  private PostgresSlot slotOn(Connection connection) {
    return new PostgresSlot(connection, slot, publication, schemas + " " + tables);
  }

  private JobFailedException gap(String what) {
    return new JobFailedException(
        "The slot "
            + slot
            + " "
            + what
            + ", so the changes since the job's checkpoint are lost.\n"
            + "Empty the target and run the job with --fresh.");
  }

  private void checkPublished(Connection connection, List<CapturedTable> captured)
      throws SQLException {
    for (CapturedTable table : captured) {
      if (Queries.rows(connection, PUBLISHED_WHOLE, publication, table.schema(), table.name())
          .isEmpty()) {
        throw new RefusedException(
            "The publication "
                + publication
                + " lacks changes of "
                + table.label()
                + (slotOn(connection).ownsPublication()
                    ? ".\nEmpty the target and"
                    : ".\n"
                        + "If it is another job's, choose another slot.name. Else make it publish"
                        + " them all, or drop it. Then")
                + " run the job with --fresh.");
      }
    }
  }

  private Connection connect() throws SQLException {
    String url =
        "jdbc:postgresql://" + host + ":" + port + "/" + URLEncoder.encode(database, UTF_8);
    return requireNonNull(new org.postgresql.Driver().connect(url, driver));
  }

  private static String quote(CapturedTable table) {
    return quote(table.schema()) + "." + quote(table.name());
  }

  private static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
