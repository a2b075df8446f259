package io.chunjun.connector.postgresql;

import io.chunjun.connector.jdbc.dialect.Syntax;
import io.chunjun.core.catalog.ColumnDefault;
import io.chunjun.core.catalog.NativeFeature;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A sequence.
 *
 * @param name as SQL names it
 * @param options its increment, range and cache, as DDL
 * @param next the value that it gives next, as far as the user may know
 */
record Sequence(
    String name, String type, String options, boolean ascends, BigInteger next, boolean readable) {
  /** Stands for the default of an identity column, which the catalog does not list as one. */
  static final ColumnDefault IDENTITY =
      ColumnDefault.of(ColumnDefault.Form.NEXT_NUMBER, "IDENTITY");

  private static final Pattern ADVANCE =
      Pattern.compile("(?s)SELECT setval.*? FROM (.*?), pg_sequence ");

  private static final String DESCRIPTION =
      """
      SELECT seqrelid::regclass::text, format_type(seqtypid, NULL), seqincrement, seqstart,
             format('INCREMENT BY %s MINVALUE %s MAXVALUE %s START WITH %s CACHE %s %s', seqincrement,
                    seqmin, seqmax, seqstart, seqcache, CASE WHEN seqcycle THEN 'CYCLE' END),
             has_sequence_privilege(seqrelid, 'SELECT')
      FROM {10+ pg_sequence}{10- (
        SELECT c.oid AS seqrelid, 'bigint'::regtype::oid AS seqtypid, coalesce(increment::bigint, 1) AS seqincrement,
               coalesce(start_value::bigint, 1) AS seqstart, coalesce(minimum_value::bigint, 1) AS seqmin,
               coalesce(maximum_value::bigint, 9223372036854775807) AS seqmax, 1 AS seqcache,
               cycle_option = 'YES' AS seqcycle
        FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
        LEFT JOIN information_schema.sequences ON sequence_schema = nspname::text AND sequence_name = relname::text) s}
      WHERE seqrelid = ?::regclass
      """;

  /** The sequence that numbers a column with this default, if any. */
  static Optional<Sequence> behind(
      PostgresSession session, String table, String column, @Nullable ColumnDefault given)
      throws SQLException {
    if (given == null || given.form() != ColumnDefault.Form.NEXT_NUMBER) {
      return Optional.empty();
    }
    Optional<String> called = PostgresDefaults.sequenceOf(given.sql());
    String name =
        called.isPresent()
            ? called.get()
            : session.texts("SELECT pg_get_serial_sequence(?, ?)", table, column).get(0);
    return name == null ? Optional.empty() : Optional.of(named(session, name));
  }

  static Sequence named(PostgresSession session, String name) throws SQLException {
    return session
        .query(
            session.product().sql(DESCRIPTION),
            row -> {
              String position =
                  "SELECT last_value::numeric + is_called::int * "
                      + row.getLong(3)
                      + " FROM "
                      + row.getString(1);
              String next = row.getBoolean(6) ? session.texts(position).get(0) : row.getString(4);
              return new Sequence(
                  row.getString(1),
                  row.getString(2),
                  row.getString(5).strip(),
                  row.getLong(3) > 0,
                  new BigInteger(next),
                  row.getBoolean(6));
            },
            name)
        .get(0);
  }

  /** What a copy lacks if the user may not see where the sequence stands. */
  Optional<NativeFeature> lack() {
    String what = "the position of sequence " + name + ", which this user may not read";
    return readable
        ? Optional.empty()
        : Optional.of(new NativeFeature(what, NativeFeature.Place.AFTER_LOAD, ""));
  }

  /** Whether both statements come from {@link #advanceTo}, for sequences of one name. */
  static boolean advancesSame(String one, String other) {
    Matcher first = ADVANCE.matcher(one);
    Matcher second = ADVANCE.matcher(other);
    return first.lookingAt() && second.lookingAt() && first.group(1).equals(second.group(1));
  }

  /** Moves it on so that it gives this value next, and never back. */
  void advance(PostgresSession session, BigInteger value) throws SQLException {
    // Before version 10 the sequence itself has what pg_sequence has later.
    String sql =
        session.product().since(10)
            ? advanceTo(value, session.syntax())
            : String.format(
                "SELECT setval(%3$s, greatest(min_value, least(max_value, %2$s))::bigint, %2$s NOT"
                    + " BETWEEN min_value AND max_value) FROM %1$s WHERE last_value::numeric +"
                    + " is_called::int * increment_by %4$s %2$s",
                name, value, session.syntax().text(name), ascends ? "<" : ">");
    session.execute(sql);
  }

  /** The statement that moves the sequence on so that it gives this value next, and never back. */
  String advanceTo(BigInteger value, Syntax syntax) {
    // Past the end of its range a sequence can only be marked as used up.
    return String.format(
        "SELECT setval(seqrelid, greatest(seqmin, least(seqmax, %2$s))::bigint, %2$s NOT BETWEEN"
            + " seqmin AND seqmax) FROM %1$s, pg_sequence WHERE seqrelid = %3$s::regclass AND"
            + " last_value::numeric + is_called::int * seqincrement %4$s %2$s",
        name, value, syntax.text(name), ascends ? "<" : ">");
  }
}
