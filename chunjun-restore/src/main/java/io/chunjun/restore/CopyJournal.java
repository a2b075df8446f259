package io.chunjun.restore;

import io.chunjun.core.connector.Journal;
import io.chunjun.core.connector.Ledger;
import io.chunjun.core.fit.Rejection;
import io.chunjun.core.json.Json;
import io.chunjun.core.row.Event;
import java.util.List;

/**
 * Records the splits of followed tables' copies. A copy allows no bad row.
 *
 * <p>Invariant: a split's entry commits with its rows, and only one writer can make it.
 *
 * @param prefixes for each table, the start of its splits' keys
 */
public record CopyJournal(List<String> prefixes) implements Journal {
  /**
   * A committed split.
   *
   * @param cut the log's position that it has seen; empty if that is not known
   */
  public record Done(long rows, String cut) {
    static Done parse(String text) {
      return Format.open(
          "A split's ledger entry", text, json -> new Done(json.number("rows"), json.text("cut")));
    }
  }

  @Override
  public Writer open() {
    return (lane, inTarget) -> {
      Ledger ledger = inTarget.get();
      String key = prefixes.get(lane.table()) + lane.split();
      ledger.swap(key, Ledger.ABSENT, "");
      return new Transaction() {
        @Override
        public void reject(Rejection rejection) {
          throw rejection.overLimit(0);
        }

        @Override
        public void commit(Event.SplitEnd end, Totals totals, Runnable commitRows) {
          Event.Position cut = end.position();
          Json done =
              Format.start()
                  .with("rows", totals.written())
                  .with("cut", cut == null ? "" : cut.state());
          ledger.swap(key, Ledger.ABSENT + 1, done.toString());
          commitRows.run();
        }
      };
    };
  }
}
