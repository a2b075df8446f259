package io.chunjun.restore;

import io.chunjun.core.catalog.TableName;
import io.chunjun.core.connector.Ledger;
import io.chunjun.core.connector.TargetState;
import io.chunjun.core.connector.TargetTable;
import io.chunjun.core.error.OutageException;
import io.chunjun.core.json.Json;
import io.chunjun.core.probe.Coverage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * Remembers in a target's ledger whose rows each table has, so that a repair deletes no other
 * job's.
 *
 * <p>Invariant: a source is recorded before its first row is written, and forgotten only when its
 * table is empty or gone.
 */
public record Origins(Ledger ledger) {
  /** The one entry that outlasts all runs. */
  public static final String KEY = "origins";

  /** Past so many sources, a table counts as having rows from anywhere. */
  private static final int MOST_SOURCES = 64;

  private static final int MOST_TRIES = 50;

  /** Stands for a source that is not known, and for constants that have varied. */
  private static final String ANY = "*";

  private static final Origin UNKNOWN = new Origin(ANY, ANY);

  /**
   * Where rows come from.
   *
   * @param constants what tells them from other rows; empty if nothing does
   */
  public record Origin(String source, String constants) {
    /** A filter is no part of it, as a row itself shows whether it meets one. */
    public static Origin of(String identity, Coverage coverage) {
      return new Origin(
          JobIdentity.hash(identity, coverage.opaque()),
          coverage.constants().isEmpty()
              ? ""
              : JobIdentity.hash(new TreeMap<>(coverage.constants()).toString()));
    }

    /** All of a table in the database of this identity, as a job's reader would name it too. */
    public static Origin ofTable(String database, TableName table) {
      return of(database + " " + table, Coverage.WHOLE);
    }

    private boolean isApartFrom(Origin own) {
      return !constants.isEmpty()
          && !own.constants.isEmpty()
          && !constants.equals(ANY)
          && !constants.equals(own.constants);
    }
  }

  /**
   * A source's rows are about to go into a table.
   *
   * @param cleared whether the run has taken all other rows out
   */
  public record Arrival(String table, Origin origin, boolean cleared, BooleanSupplier hasRows) {}

  /** Whose rows a table has, as one job sees it. */
  public enum Share {
    /** No run of ours has written it. */
    UNRECORDED,
    /** All that the job covers are its own. */
    OWN,
    /** It may have rows from elsewhere. */
    UNCLEAR,
    /** Another job writes rows that cannot be told from this one's. */
    SHARED
  }

  /**
   * Records where a job's rows come from, if its targets remember that.
   *
   * @param origins one for each of the targets
   * @param clears whether the job has just run a script that empties them
   */
  public static void record(
      TargetState state, List<TargetTable> targets, IntFunction<Origin> origins, boolean clears) {
    Map<String, Optional<Boolean>> hasRows = new HashMap<>();
    List<Arrival> arrivals = new ArrayList<>();
    for (int i = 0; i < targets.size(); i++) {
      int table = i;
      String label = targets.get(table).label();
      hasRows
          .computeIfAbsent(label, absent -> state.hasRows(table))
          .ifPresent(
              has ->
                  arrivals.add(
                      new Arrival(label, origins.apply(table), clears && !has, () -> has)));
    }
    if (!arrivals.isEmpty()) {
      state.ledger().ifPresent(ledger -> new Origins(ledger).record(arrivals));
    }
  }

  public void record(List<Arrival> arrivals) {
    change(
        all -> {
          arrivals.stream()
              .filter(Arrival::cleared)
              .forEach(each -> all.put(nameOf(each.table), new TreeMap<>()));
          for (Arrival each : arrivals) {
            Map<String, String> sources =
                all.computeIfAbsent(
                    nameOf(each.table),
                    absent ->
                        new TreeMap<>(each.hasRows.getAsBoolean() ? Map.of(ANY, ANY) : Map.of()));
            Origin origin =
                sources.size() < MOST_SOURCES || sources.containsKey(each.origin.source)
                    ? each.origin
                    : UNKNOWN;
            sources.merge(
                origin.source, origin.constants, (old, now) -> old.equals(now) ? old : ANY);
          }
        });
  }

  /** For tables that are not there. */
  public void forget(Collection<String> tables) {
    change(all -> tables.forEach(table -> all.remove(nameOf(table))));
  }

  /** From a table and a job's sources of it, that job's share as it is now. */
  public BiFunction<String, List<Origin>, Share> shares() {
    Map<String, Map<String, String>> all = parse(ledger.get(KEY));
    return (table, own) -> {
      List<Origin> known =
          all.getOrDefault(nameOf(table), Map.of()).entrySet().stream()
              .map(each -> new Origin(each.getKey(), each.getValue()))
              .toList();
      List<Origin> others =
          known.stream()
              .filter(
                  other ->
                      own.stream().noneMatch(mine -> mine.source.equals(other.source))
                          && !own.stream().allMatch(other::isApartFrom))
              .toList();
      if (known.isEmpty()) {
        return Share.UNRECORDED;
      } else if (known.stream()
              .noneMatch(other -> own.stream().anyMatch(mine -> mine.source.equals(other.source)))
          || others.equals(List.of(UNKNOWN))) {
        return Share.UNCLEAR;
      }
      return others.isEmpty() ? Share.OWN : Share.SHARED;
    };
  }

  private void change(Consumer<Map<String, Map<String, String>>> change) {
    for (int tries = 1; ; tries++) {
      Optional<Ledger.Entry> entry = ledger.get(KEY);
      Map<String, Map<String, String>> all = parse(entry);
      change.accept(all);
      try {
        if (!all.equals(parse(entry))) {
          ledger.swap(KEY, entry.map(Ledger.Entry::revision).orElse(Ledger.ABSENT), text(all));
        }
        return;
      } catch (OutageException anotherJobWasQuicker) {
        if (tries == MOST_TRIES) {
          throw anotherJobWasQuicker;
        }
      }
    }
  }

  /**
   * Tables whose names differ only in schema or letter case count as one, which errs towards
   * shared.
   */
  private static String nameOf(String table) {
    return table.substring(table.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
  }

  private static Map<String, Map<String, String>> parse(Optional<Ledger.Entry> entry) {
    Map<String, Map<String, String>> all = new TreeMap<>();
    entry.ifPresent(
        found ->
            Format.open(
                "The ledger's entry " + KEY,
                found.text(),
                json -> {
                  json.list("rows", Json.class)
                      .forEach(
                          each ->
                              all.computeIfAbsent(each.text("table"), absent -> new TreeMap<>())
                                  .put(each.text("source"), each.text("constants")));
                  return all;
                }));
    return all;
  }

  private static String text(Map<String, Map<String, String>> all) {
    List<Json> rows = new ArrayList<>();
    all.forEach(
        (table, sources) ->
            sources.forEach(
                (source, constants) ->
                    rows.add(
                        new Json()
                            .with("table", table)
                            .with("source", source)
                            .with("constants", constants))));
    return Format.start().with("rows", rows).toString();
  }
}
