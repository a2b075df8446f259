package io.chunjun.restore;

import io.chunjun.core.connector.SplitPlan;
import io.chunjun.core.json.Json;
import io.chunjun.core.row.Lane;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A run's entry in the ledger, from before its first change until it has finished.
 *
 * @param scriptsDone how many of the phase's scripts have run
 * @param inScript whether the next one has been started, and so may have run
 * @param dates null unless its job uses built-in dates
 */
public record RunRecord(
    String id,
    Instant started,
    Phase phase,
    int scriptsDone,
    boolean inScript,
    List<OfTable> tables,
    @Nullable RunDates dates) {

  /** How far a run has come. */
  public enum Phase {
    BEFORE,
    LOADING,
    AFTER
  }

  /**
   * One table's part.
   *
   * @param shape the source's label and both sides' columns
   * @param rowsBefore at least this many rows were in the target when loading began
   */
  public record OfTable(String shape, String target, SplitPlan plan, long rowsBefore) {}

  static RunRecord parse(String text) {
    return Format.open(
        "A run's ledger entry",
        text,
        json ->
            new RunRecord(
                json.text("id"),
                Instant.parse(json.text("started")),
                Phase.valueOf(json.text("phase")),
                (int) json.number("scriptsDone"),
                json.flag("inScript"),
                json.list("tables", Json.class).stream()
                    .map(
                        table ->
                            new OfTable(
                                table.text("shape"),
                                table.text("target"),
                                new SplitPlan(
                                    table.list("splits", String.class), table.flag("stable")),
                                table.number("rowsBefore")))
                    .toList(),
                json.find("dates").flatMap(RunDates::parse).orElse(null)));
  }

  String text() {
    List<Json> parts =
        tables.stream()
            .map(
                table ->
                    new Json()
                        .with("shape", table.shape)
                        .with("target", table.target)
                        .with("stable", table.plan.stable())
                        .with("rowsBefore", table.rowsBefore)
                        .with("splits", table.plan.splits()))
            .toList();
    return Format.start()
        .with("id", id)
        .with("started", started.toString())
        .with("phase", phase.name())
        .with("scriptsDone", scriptsDone)
        .with("inScript", inScript)
        .with("dates", dates == null ? null : dates.text())
        .with("tables", parts)
        .toString();
  }

  /** Whether loading has begun, and no script can have moved its rows since. */
  boolean hasRowsAsLoaded() {
    return phase == Phase.LOADING || (phase == Phase.AFTER && scriptsDone == 0 && !inScript);
  }

  RunRecord at(Phase next, int done) {
    return new RunRecord(id, started, next, done, false, tables, dates);
  }

  RunRecord enteringScript() {
    return new RunRecord(id, started, phase, scriptsDone, true, tables, dates);
  }

  RunRecord with(List<OfTable> replaced) {
    return new RunRecord(id, started, phase, scriptsDone, inScript, replaced, dates);
  }

  List<Lane> lanesOf(int table) {
    return IntStream.range(0, tables.get(table).plan.splits().size())
        .mapToObj(split -> new Lane(table, split))
        .toList();
  }
}
