package io.chunjun.restore;

import com.google.common.collect.Maps;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.connector.Ledger;
import io.chunjun.core.connector.TargetState;
import io.chunjun.core.connector.TargetTable;
import io.chunjun.core.error.OutageException;
import io.chunjun.core.fit.Coercion;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.fit.MisfitException;
import io.chunjun.core.json.Json;
import io.chunjun.core.probe.Coverage;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.io.Serializable;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/**
 * Remembers in a target's ledger whose rows each table has, so that a repair deletes no other
 * job's.
 *
 * <p>Invariant: a source is recorded before its first row is written, and forgotten only when its
 * table is empty or gone. Each run and repair signs its tables before it changes a row.
 */
public record Origins(Ledger ledger, int mostTries) {
  /** The one entry that outlasts all runs. */
  public static final String KEY = "origins";

  /** Past so many sources, a table counts as having rows from anywhere. */
  private static final int MOST_SOURCES = 64;

  private static final int MOST_TRIES = 50;

  /** Stands for the sources that are not known. */
  static final Origin UNKNOWN = new Origin("*", Map.of());

  /**
   * Where rows come from.
   *
   * @param constants by the target's column, the hash of a value that all of them have
   */
  public record Origin(String source, Map<String, String> constants) implements Serializable {
    /** A filter is no part of it, as a row itself shows whether it meets one. */
    public static Origin of(String identity, Coverage coverage, List<Column> targets) {
      Map<String, String> constants = new TreeMap<>();
      Map<String, String> mapping = new TreeMap<>();
      for (int i = 0; i < targets.size(); i++) {
        Column target = targets.get(i);
        String constant = coverage.constants().get(i);
        if (constant != null) {
          constants.put(target.name(), JobIdentity.hash(spelling(constant, target)));
        }
        mapping.put(target.name(), coverage.stored().getOrDefault(i, ""));
      }
      // Other columns of the same rows go into the same rows, given a key.
      boolean isPlainCopy =
          mapping.entrySet().stream()
                  .allMatch(each -> each.getKey().equalsIgnoreCase(each.getValue()))
              && targets.stream().anyMatch(column -> column.key() && !column.nullable());
      return new Origin(
          JobIdentity.hash(
              identity, coverage.opaque(), (isPlainCopy ? Map.of() : mapping).toString()),
          constants);
    }

    /** All of a table in the database of this identity, as a job's reader would name it too. */
    public static Origin ofTable(String database, TableName table) {
      return of(database + " " + table, Coverage.WHOLE, List.of());
    }

    boolean isApartFrom(Origin own) {
      return !Maps.difference(constants, own.constants).entriesDiffering().isEmpty();
    }

    private static String spelling(String constant, Column target) {
      try {
        Object value =
            new Coercion(ValueType.of(Kind.TEXT), target.type(), FitPolicy.exactIn(ZoneOffset.UTC))
                .apply(constant);
        return value == null ? constant : ValueText.of(value).stripTrailing();
      } catch (MisfitException e) {
        return constant;
      }
    }
  }

  /**
   * A source's rows are about to go into a table.
   *
   * @param cleared whether the run has taken all other rows out
   */
  public record Arrival(String table, Origin origin, boolean cleared, BooleanSupplier hasRows) {}

  public Origins(Ledger ledger) {
    this(ledger, MOST_TRIES);
  }

  /** A transaction that has lost to another job cannot try again. It fails as in an outage. */
  public static Origins inTransaction(Ledger ledger) {
    return new Origins(ledger, 1);
  }

  /**
   * Records where a job's rows come from, if its targets remember that.
   *
   * @param origins one for each of the targets
   * @param clears whether the job has just run a script that empties them
   */
  public static void record(
      TargetState state, List<TargetTable> targets, IntFunction<Origin> origins, boolean clears) {
    List<Ledger> ledgers = state.keepsOrigins() ? state.ledgers() : List.of();
    if (ledgers.isEmpty()) {
      return;
    }
    boolean isSpread = ledgers.size() > 1 || state.ledger().isEmpty();
    Map<String, Boolean> hasRows = new HashMap<>();
    for (int i = 0; i < targets.size(); i++) {
      String label = targets.get(i).label();
      // In several databases, one name stands for several tables.
      if (isSpread || !hasRows.containsKey(label)) {
        state.hasRows(i).ifPresent(has -> hasRows.merge(label, has, Boolean::logicalOr));
      }
    }
    List<Arrival> arrivals = new ArrayList<>();
    for (int i = 0; i < targets.size(); i++) {
      Boolean has = hasRows.get(targets.get(i).label());
      if (has != null) {
        arrivals.add(
            new Arrival(targets.get(i).label(), origins.apply(i), clears && !has, () -> has));
      }
    }
    ledgers.forEach(ledger -> new Origins(ledger).record(arrivals));
  }

  public static String newSignature() {
    return JobIdentity.hash(UUID.randomUUID().toString());
  }

  public void record(List<Arrival> arrivals) {
    sign("", List.of(), arrivals);
  }

  /** Also leaves the signature on these tables, by which a repair knows that they were written. */
  public void sign(String signature, Collection<String> tables, List<Arrival> arrivals) {
    change(
        all -> {
          tables.forEach(table -> all.signatures.put(table, signature));
          arrivals.stream()
              .filter(Arrival::cleared)
              .forEach(each -> all.sources.put(each.table, new TreeMap<>()));
          arrivals.forEach(all::add);
        });
  }

  /** For tables that are not there. */
  public void forget(Collection<String> tables) {
    change(
        all -> {
          tables.forEach(all.sources::remove);
          tables.forEach(all.signatures::remove);
        });
  }

  /** Until the ledger's transaction ends, no run begins to write. */
  public void holdBackRuns() {
    if (ledger.get(KEY).isPresent()) {
      ledger.add(KEY, 0);
    } else {
      ledger.swap(KEY, Ledger.ABSENT, Content.of(Optional.empty()).text());
    }
  }

  /** What is recorded now. */
  public Shares shares() {
    Content all = Content.of(ledger.get(KEY));
    return new Shares(all.sources, all.signatures);
  }

  private void change(Consumer<Content> change) {
    for (int tries = 1; ; tries++) {
      Optional<Ledger.Entry> entry = ledger.get(KEY);
      Content all = Content.of(entry);
      change.accept(all);
      try {
        if (!all.equals(Content.of(entry))) {
          ledger.swap(KEY, entry.map(Ledger.Entry::revision).orElse(Ledger.ABSENT), all.text());
        }
        return;
      } catch (OutageException anotherJobWasQuicker) {
        if (tries == mostTries) {
          throw anotherJobWasQuicker;
        }
      }
    }
  }

  /** The entry, by table. */
  private record Content(Map<String, Map<String, Origin>> sources, Map<String, String> signatures) {
    static Content of(Optional<Ledger.Entry> entry) {
      Content all = new Content(new TreeMap<>(), new TreeMap<>());
      return entry
          .map(found -> Format.open("The ledger's entry " + KEY, found.text(), all::fill))
          .orElse(all);
    }

    void add(Arrival arrival) {
      Map<String, Origin> known =
          sources.computeIfAbsent(
              arrival.table,
              absent ->
                  new TreeMap<>(
                      arrival.hasRows.getAsBoolean() ? Map.of(UNKNOWN.source, UNKNOWN) : Map.of()));
      Origin origin =
          known.size() < MOST_SOURCES || known.containsKey(arrival.origin.source)
              ? arrival.origin
              : UNKNOWN;
      known.merge(
          origin.source,
          origin,
          (old, now) ->
              new Origin(
                  old.source, Maps.difference(old.constants, now.constants).entriesInCommon()));
    }

    String text() {
      List<Json> rows = new ArrayList<>();
      sources.forEach(
          (table, known) ->
              known
                  .values()
                  .forEach(
                      origin ->
                          rows.add(
                              new Json()
                                  .with("table", table)
                                  .with("source", origin.source)
                                  .with("constants", hashes("column", origin.constants)))));
      return Format.start()
          .with("rows", rows)
          .with("signed", hashes("table", signatures))
          .toString();
    }

    private Content fill(Json json) {
      for (Json row : json.list("rows", Json.class)) {
        sources
            .computeIfAbsent(row.text("table"), absent -> new TreeMap<>())
            .put(
                row.text("source"),
                new Origin(
                    row.text("source"), hashes("column", row.list("constants", Json.class))));
      }
      signatures.putAll(hashes("table", json.list("signed", Json.class)));
      return this;
    }

    private static List<Json> hashes(String key, Map<String, String> hashes) {
      return hashes.entrySet().stream()
          .map(each -> new Json().with(key, each.getKey()).with("hash", each.getValue()))
          .toList();
    }

    private static Map<String, String> hashes(String key, List<Json> list) {
      return list.stream()
          .collect(Collectors.toMap(each -> each.text(key), each -> each.text("hash")));
    }
  }
}
