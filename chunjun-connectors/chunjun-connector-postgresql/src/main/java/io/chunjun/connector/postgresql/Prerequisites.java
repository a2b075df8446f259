package io.chunjun.connector.postgresql;

import io.chunjun.core.catalog.NativeFeature;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The extensions, types, collations and sequences that a table needs, in the order of their DDL.
 */
final class Prerequisites {
  /** Object ids below this belong to the system. */
  private static final long FIRST_USER_OID = 16_384;

  private static final String NEEDED =
      """
      WITH self AS (SELECT ?::oid),
      part (classid, objid) AS (
        SELECT 'pg_class'::regclass, (TABLE self)
        UNION ALL SELECT 'pg_class'::regclass, indexrelid FROM pg_index WHERE indrelid = (TABLE self)
        UNION ALL SELECT 'pg_attrdef'::regclass, oid FROM pg_attrdef WHERE adrelid = (TABLE self)
        UNION ALL SELECT 'pg_constraint'::regclass, oid FROM pg_constraint WHERE conrelid = (TABLE self))
      SELECT DISTINCT refclassid::regclass::text, refobjid FROM part JOIN pg_depend USING (classid, objid)
      WHERE deptype = 'n' AND refclassid <> 'pg_namespace'::regclass
        AND (refclassid <> 'pg_class'::regclass OR refobjid IN (SELECT oid FROM pg_class WHERE relkind = 'S'))
      ORDER BY 2
      """;

  private static final String EXTENSION =
      """
      SELECT format('CREATE EXTENSION IF NOT EXISTS %I', extname), extnamespace, nspname = ANY (current_schemas(true))
      FROM pg_depend JOIN pg_extension e ON e.oid = refobjid JOIN pg_namespace n ON n.oid = extnamespace
      WHERE classid = ?::regclass AND objid = ?::oid AND deptype = 'e'
      """;

  private static final String TYPE =
      """
      SELECT typnamespace,
             ARRAY(SELECT typelem UNION ALL SELECT typbasetype UNION ALL SELECT rngsubtype UNION ALL
                   {14+ SELECT rngtypid FROM pg_range m WHERE m.rngmultitypid = t.oid UNION ALL}
                   SELECT atttypid FROM pg_attribute WHERE attrelid = typrelid AND attnum > 0)::bigint[],
             array_remove(ARRAY[CASE typtype
               WHEN 'e' THEN format('CREATE TYPE %s AS ENUM (%s)', t.oid::regtype,
                 (SELECT string_agg(quote_literal(enumlabel), ', ' ORDER BY enumsortorder)
                  FROM pg_enum WHERE enumtypid = t.oid))
               WHEN 'd' THEN format('CREATE DOMAIN %s AS %s %s %s', t.oid::regtype, format_type(typbasetype, typtypmod),
                 'COLLATE ' || {13+ nullif(nullif(typcollation, 0), 100)::regcollation}
                   {13- (SELECT quote_ident(collname) FROM pg_collation k WHERE k.oid = nullif(typcollation, 100))}, CASE WHEN typnotnull THEN 'NOT NULL' END)
               WHEN 'c' THEN (SELECT format('CREATE TYPE %s AS (%s)', t.oid::regtype, string_agg(
                   format('%I %s %s', attname, format_type(atttypid, atttypmod),
                          'COLLATE ' || {13+ nullif(nullif(attcollation, 0), 100)::regcollation}
                   {13- (SELECT quote_ident(collname) FROM pg_collation k WHERE k.oid = nullif(attcollation, 100))}), ', ' ORDER BY attnum))
                 FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
                 WHERE attrelid = typrelid AND attnum > 0 AND NOT attisdropped AND relkind = 'c' HAVING count(*) > 0)
               WHEN 'r' THEN format('CREATE TYPE %s AS RANGE (subtype = %s%s)', t.oid::regtype, rngsubtype::regtype,
                 CASE WHEN rngsubdiff::oid BETWEEN 1 AND 16383 THEN ', subtype_diff = ' || rngsubdiff END)
             END, 'ALTER DOMAIN ' || t.oid::regtype || ' SET DEFAULT ' || pg_get_expr(typdefaultbin, 0)], NULL) ||
             ARRAY(SELECT format('ALTER DOMAIN %s ADD CONSTRAINT %I %s', t.oid::regtype, conname, pg_get_constraintdef(oid))
                   FROM pg_constraint WHERE contypid = t.oid AND contype = 'c' AND convalidated ORDER BY oid),
             ARRAY(SELECT typcollation UNION SELECT attcollation FROM pg_attribute WHERE attrelid = typrelid)::bigint[]
      FROM pg_type t LEFT JOIN pg_range ON rngtypid = t.oid WHERE t.oid = ?::oid
      """;

  /** The locale's column has had three names. */
  private static final String COLLATION =
      """
      SELECT collnamespace, format('CREATE COLLATION %s (provider = %s, locale = %L, deterministic = %s)',
             {13+ oid::regcollation}{13- quote_ident(collname)},
             {10+ CASE collprovider WHEN 'i' THEN 'icu' WHEN 'b' THEN 'builtin' ELSE 'libc' END}{10- 'libc'},
             coalesce({15+ to_jsonb(c) ->> 'colllocale', to_jsonb(c) ->> 'colliculocale',} collcollate),
             {12+ collisdeterministic::text}{12- 'true'})
      FROM pg_collation c WHERE oid = ?::oid
      """;

  private record Definition(long schema, List<Long> neededTypes, List<String> statements) {}

  private final PostgresSession session;
  private final Set<NativeFeature> features = new LinkedHashSet<>();

  Prerequisites(PostgresSession session) {
    this.session = session;
  }

  Set<NativeFeature> of(long table) throws SQLException {
    for (Map.Entry<String, Long> needed :
        session.query(NEEDED, row -> Map.entry(row.getString(1), row.getLong(2)), table)) {
      add(needed.getKey(), needed.getValue());
    }
    return features;
  }

  private void add(String catalog, long oid) throws SQLException {
    if (oid < FIRST_USER_OID) {
      return;
    }
    List<Definition> definitions = session.query(EXTENSION, this::extension, catalog, oid);
    if (definitions.isEmpty()) {
      definitions =
          switch (catalog) {
            case "pg_type" -> session.query(session.product().sql(TYPE), this::type, oid);
            case "pg_collation" ->
                session.query(
                    session.product().sql(COLLATION),
                    row -> new Definition(row.getLong(1), List.of(), List.of(row.getString(2))),
                    oid);
            case "pg_class" ->
                session.query(
                    "SELECT relnamespace, oid::regclass::text FROM pg_class WHERE oid = ?::oid",
                    this::sequence,
                    oid);
            default -> List.of();
          };
    }
    for (Definition definition : definitions) {
      for (long type : definition.neededTypes) {
        add("pg_type", type);
      }
      for (String schema :
          session.texts(
              "SELECT quote_ident(nspname) FROM pg_namespace WHERE oid = ?::oid AND nspname <> ALL"
                  + " (current_schemas(true))",
              definition.schema)) {
        before(NativeStatements.CREATE_SCHEMA + schema);
      }
      definition.statements.forEach(this::before);
    }
  }

  private Definition type(ResultSet row) throws SQLException {
    for (long collation : oids(row, 4)) {
      add("pg_collation", collation);
    }
    return new Definition(
        row.getLong(1), oids(row, 2), List.of((String[]) row.getArray(3).getArray()));
  }

  private Definition extension(ResultSet row) throws SQLException {
    String schema =
        row.getBoolean(3)
            ? ""
            : " SCHEMA "
                + session
                    .texts(
                        "SELECT quote_ident(nspname) FROM pg_namespace WHERE oid = ?::oid",
                        row.getLong(2))
                    .get(0);
    return new Definition(row.getLong(2), List.of(), List.of(row.getString(1) + schema));
  }

  private Definition sequence(ResultSet row) throws SQLException {
    Sequence sequence = Sequence.named(session, row.getString(2));
    sequence.lack().ifPresent(features::add);
    features.add(
        new NativeFeature(
            "",
            NativeFeature.Place.AFTER_LOAD,
            sequence.advanceTo(sequence.next(), session.syntax())));
    return new Definition(
        row.getLong(1),
        List.of(),
        List.of(
            "CREATE SEQUENCE "
                + sequence.name()
                + " AS "
                + sequence.type()
                + " "
                + sequence.options()));
  }

  private void before(String sql) {
    features.add(new NativeFeature("", NativeFeature.Place.BEFORE_CREATE, sql));
  }

  private static List<Long> oids(ResultSet row, int index) throws SQLException {
    return Stream.of((Long[]) row.getArray(index).getArray()).filter(Objects::nonNull).toList();
  }
}
