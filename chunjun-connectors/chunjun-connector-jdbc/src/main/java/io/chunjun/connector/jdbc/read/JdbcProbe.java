package io.chunjun.connector.jdbc.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.chunjun.connector.jdbc.catalog.Sessions;
import io.chunjun.connector.jdbc.dialect.Dialect;
import io.chunjun.connector.jdbc.dialect.Endpoint;
import io.chunjun.connector.jdbc.dialect.Purpose;
import io.chunjun.connector.jdbc.dialect.Reading;
import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.connector.jdbc.dialect.Summing;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.probe.Coverage;
import io.chunjun.core.probe.Digest;
import io.chunjun.core.probe.Probe;
import io.chunjun.core.probe.Probes;
import io.chunjun.core.probe.Span;
import io.chunjun.core.probe.Sum;
import io.chunjun.core.row.RowBatch;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Asks about a job's scans, over one connection for each database. */
final class JdbcProbe implements Probe {
  private static final long HASH_OF_A = 0x0cc175b9c0f1b6aL;

  /** Some databases limit the terms of a UNION. */
  private static final int ROWS_IN_QUERY = 200;

  private final Sessions sessions;
  private final List<Scan> scans;
  private final Map<Endpoint, Optional<Summing>> summings = new HashMap<>();
  private volatile @Nullable Session busy;

  /** What a probe needs. */
  record Factory(Dialect dialect, List<Scan> scans) implements Probes {
    @Override
    public Probe open() {
      return new JdbcProbe(this);
    }
  }

  @FunctionalInterface
  private interface Question<T> {
    T ask(Session session, Scan scan) throws SQLException;
  }

  private JdbcProbe(Factory job) {
    this.sessions = new Sessions(job.dialect(), Purpose.READ);
    this.scans = job.scans();
  }

  @Override
  public boolean canSum(int table, Digest digest) {
    return ask(
        table,
        (session, scan) -> {
          Optional<String> hash = hash(session, scan, digest.cells());
          return scan.repeatable()
              && hash.isPresent()
              && tried(session, () -> session.texts(scan.select(hash.get(), Scan.NO_ROWS)))
                  .isPresent();
        });
  }

  @Override
  public Sum sum(int table, Digest digest, String split) {
    return ask(
        table,
        (session, scan) ->
            session
                .query(
                    scan.select(sums(session, scan, digest), conditionOf(split)), JdbcProbe::sumIn)
                .get(0));
  }

  @Override
  public Map<Integer, Sum> sumBuckets(int table, Digest digest, String split) {
    return ask(
        table,
        (session, scan) -> {
          String items = sums(session, scan, digest) + ", " + bucket(session, scan, digest);
          return session
              .query(
                  scan.select(items, conditionOf(split)) + " GROUP BY 3",
                  row -> Map.entry(row.getInt(3), sumIn(row)))
              .stream()
              .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        });
  }

  @Override
  public Optional<Span> extent(int table, int column, String split) {
    return ask(
        table,
        (session, scan) ->
            session
                .query(
                    scan.select(
                        String.format("MIN(%1$s), MAX(%1$s)", name(session, scan, column)),
                        conditionOf(split)),
                    row ->
                        row.getBigDecimal(1) == null
                            ? Optional.<Span>empty()
                            : Optional.of(
                                new Span(
                                    row.getBigDecimal(1).toBigInteger(),
                                    row.getBigDecimal(2).toBigInteger())))
                .get(0));
  }

  @Override
  public String splitOf(int table, int column, List<Span> spans) {
    String name = ask(table, (session, scan) -> name(session, scan, column));
    return spans.stream()
        .map(
            span ->
                (span.first() == null ? "1 = 1" : name + " >= " + span.first())
                    + (span.last() == null ? "" : " AND " + name + " <= " + span.last()))
        .collect(joining(" OR "));
  }

  @Override
  public String splitOf(int table, Digest digest, String split, BitSet buckets) {
    return (split.isEmpty() ? "" : "(" + split + ") AND ")
        + ask(table, (session, scan) -> bucket(session, scan, digest))
        + buckets.stream().mapToObj(Integer::toString).collect(joining(", ", " IN (", ")"));
  }

  @Override
  public BitSet orphans(int table, List<Map<Integer, Object>> rows, List<Integer> key) {
    return among(table, rows, key, Scan::coverage);
  }

  @Override
  public BitSet lacking(int table, List<Map<Integer, Object>> rows, List<Integer> key) {
    return among(table, rows, key, scan -> Coverage.WHOLE);
  }

  @Override
  public Optional<Object> respelt(int table, int column, String text) {
    return ask(
        table,
        (session, scan) -> {
          Column stored = scan.shape().columns().get(column);
          String cast =
              "CAST(" + session.syntax().text(text) + " AS " + stored.raw().declaration() + ")";
          RowBatch value = RowBatch.of(List.of(stored));
          return tried(
                  session,
                  () -> {
                    try (Reading.Cursor row =
                        session
                            .reading()
                            .open(
                                "SELECT " + session.reading().selectItem(stored, cast),
                                List.of(stored))) {
                      return row.fill(value);
                    }
                  })
              .map(any -> value.column(0).get(0));
        });
  }

  @Override
  public void close() {
    Session asking = busy;
    if (asking != null) {
      asking.abort();
    }
    sessions.close();
  }

  private String sums(Session session, Scan scan, Digest digest) throws SQLException {
    return "COUNT(*), SUM(" + hash(session, scan, digest.cells()).orElseThrow() + ")";
  }

  private String bucket(Session session, Scan scan, Digest digest) throws SQLException {
    return "MOD(" + hash(session, scan, digest.key()).orElseThrow() + ", " + BUCKETS + ")";
  }

  /** A text comes after its length, so neither a moved boundary nor a NULL gives the same row. */
  private Optional<String> hash(Session session, Scan scan, List<Digest.Cell> cells)
      throws SQLException {
    Summing summing = summing(session).orElse(null);
    if (summing == null) {
      return Optional.empty();
    }
    List<String> pieces = new ArrayList<>();
    for (Digest.Cell cell : cells) {
      Optional<String> text =
          scan.stored().containsKey(cell.column())
              ? summing.text(
                  scan.shape().columns().get(cell.column()),
                  name(session, scan, cell.column()),
                  cell)
              : Optional.empty();
      if (text.isEmpty()) {
        return text;
      }
      boolean isText = cell.form() == Digest.Form.TEXT || cell.form() == Digest.Form.TRIMMED_TEXT;
      boolean isNullable = scan.shape().columns().get(cell.column()).nullable();
      for (String piece :
          isText ? List.of(summing.length(text.get()), text.get()) : List.of(text.get())) {
        pieces.add(isNullable ? summing.orEmpty(piece) : piece);
      }
    }
    return Optional.of(summing.hash(summing.joined(pieces)));
  }

  /** A server in FIPS mode has no MD5, or gives zeros for it. */
  private Optional<Summing> summing(Session session) throws SQLException {
    if (!summings.containsKey(session.endpoint())) {
      Optional<Summing> own = session.reading().summing();
      boolean works =
          own.isPresent()
              && tried(session, () -> session.texts("SELECT " + own.get().hash("'a'")))
                  .equals(Optional.of(List.of("" + HASH_OF_A)));
      summings.put(session.endpoint(), own.filter(any -> works));
    }
    return requireNonNull(summings.get(session.endpoint()));
  }

  private <T> T ask(int table, Question<T> question) {
    Scan scan = scans.get(table);
    Session session = sessions.of(scan.endpoint());
    busy = session;
    try {
      T answer = question.ask(session, scan);
      session.forgetSnapshot();
      return answer;
    } catch (SQLException e) {
      throw SqlErrors.failure("Comparing " + scan.label() + " failed", e);
    } finally {
      busy = null;
    }
  }

  /** Nothing if the database does not take the statement. */
  private static <T> Optional<T> tried(Session session, Session.Work<T> work) throws SQLException {
    try {
      return Optional.of(work.run());
    } catch (SQLException e) {
      if (SqlErrors.isOutage(e)) {
        throw e;
      }
      session.forgetSnapshot();
      return Optional.empty();
    }
  }

  private static Sum sumIn(ResultSet row) throws SQLException {
    BigDecimal hash = row.getBigDecimal(2);
    return new Sum(row.getLong(1), hash == null ? 0 : hash.toBigInteger().longValue());
  }

  private static String name(Session session, Scan scan, int column) {
    return session.syntax().quote(requireNonNull(scan.stored().get(column)));
  }

  private static @Nullable String conditionOf(String split) {
    return split.isEmpty() ? null : split;
  }

  private BitSet among(
      int table,
      List<Map<Integer, Object>> rows,
      List<Integer> key,
      Function<Scan, Coverage> covered) {
    return rows.isEmpty()
        ? new BitSet()
        : ask(
            table,
            (session, scan) -> {
              Orphans orphans =
                  new Orphans(session.syntax(), session.writing(), scan, covered.apply(scan), key);
              BitSet found = new BitSet();
              for (int from = 0; from < rows.size(); from += ROWS_IN_QUERY) {
                String query =
                    orphans.query(rows.subList(from, Math.min(rows.size(), from + ROWS_IN_QUERY)));
                for (int row : session.query(query, result -> result.getInt(1))) {
                  found.set(from + row);
                }
              }
              return found;
            });
  }
}
