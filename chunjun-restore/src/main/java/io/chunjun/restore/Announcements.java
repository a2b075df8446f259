package io.chunjun.restore;

import io.chunjun.core.connector.Ledger;
import io.chunjun.core.connector.TargetState;
import io.chunjun.core.connector.TargetTable;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Says in each database's ledger which of its tables an unfinished run writes, by their own names.
 *
 * <p>Invariant: a run has announced its tables, and then signed them, before it changes anything in
 * them. Signing waits for a repair that is writing.
 */
public record Announcements(RunBook book) {
  private static final String ALL = "writing/";

  /** The tables of all unfinished runs, but for those of one {@link #nameOf name}. */
  public static Set<String> tablesIn(Ledger ledger, String exceptOf) {
    return ledger.read(ALL).entrySet().stream()
        .filter(entry -> !entry.getKey().startsWith(ALL + exceptOf + "/"))
        .flatMap(
            entry ->
                Format.open(
                    "The ledger's entry " + entry.getKey(),
                    entry.getValue().text(),
                    json -> json.list("tables", String.class))
                    .stream())
        .collect(Collectors.toSet());
  }

  public static String nameOf(JobIdentity job) {
    return job.route() + "/" + job.key();
  }

  /** For targets that can be repaired; others are left alone. */
  public void announce(TargetState state, List<TargetTable> targets) {
    if (state.keepsOrigins()) {
      List<String> tables = targets.stream().map(TargetTable::label).distinct().toList();
      state.ledgers().forEach(ledger -> announce(ledger, tables));
    }
  }

  public void announce(Ledger ledger, List<String> tables) {
    String key = ALL + nameOf(book.job()) + "/" + JobIdentity.hash(tables.toArray(String[]::new));
    // A run whose book is elsewhere would never take its entry back.
    if (book.isInTarget() && ledger.get(key).isEmpty()) {
      ledger.swap(key, Ledger.ABSENT, Format.start().with("tables", tables).toString());
    }
    new Origins(ledger).sign(Origins.newSignature(), tables, List.of());
  }

  /** The start of the keys of all versions of a job. */
  static String ofRoute(String route) {
    return ALL + route + "/";
  }
}
