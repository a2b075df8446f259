package io.chunjun.restore;

import io.chunjun.core.connector.Ledger;
import io.chunjun.core.fit.Rejection;
import io.chunjun.core.json.Json;
import io.chunjun.core.row.ValueText;
import java.time.Instant;

/**
 * A rejected row in the ledger, with its values as the source gave them.
 *
 * @param table the position of its table in the job
 * @param exported whether it has gone to the job's own output for bad rows
 * @param overtaken whether a later run may have written it, or a newer version of it
 */
public record DirtyRow(
    String key,
    long revision,
    int table,
    Instant at,
    Rejection rejection,
    boolean exported,
    boolean overtaken) {

  static DirtyRow parse(String key, Ledger.Entry entry) {
    return Format.open(
        "A dirty row's ledger entry",
        entry.text(),
        json ->
            new DirtyRow(
                key,
                entry.revision(),
                (int) json.number("table"),
                Instant.parse(json.text("at")),
                Rejection.parse(json),
                json.flag("exported"),
                json.flag("overtaken")));
  }

  /** The row's values as text, by column. A NULL has no member. */
  public Json values() {
    Json values = new Json();
    rejection
        .row()
        .forEach(
            cell ->
                values.with(
                    cell.column(), cell.value() == null ? null : ValueText.of(cell.value())));
    return values;
  }

  /** For people and their tools. */
  public Json asJson() {
    return new Json()
        .with("table", rejection.table())
        .with("time", at.toString())
        .with("columns", rejection.offending().stream().map(Rejection.Cell::column).toList())
        .with("cause", rejection.cause())
        .with("overtaken", overtaken)
        .with("delete", rejection.retracts() ? true : null)
        .with("row", values());
  }

  String text() {
    return rejection
        .addTo(Format.start().with("table", table).with("at", at.toString()))
        .with("exported", exported)
        .with("overtaken", overtaken)
        .toString();
  }
}
