package io.chunjun.core.logrows;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.log.Layout;
import io.chunjun.core.log.TableEvent;
import io.chunjun.core.option.OptionType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * Decides what becomes of the job when its tables change: it goes on with a warning, or stops. One
 * instance serves one place in the log, and changes nothing outside itself.
 */
final class SchemaPolicy {
  private final LogJob job;
  private final LogOrigin origin;
  private final TableRules rules;
  private final TableSet.Draft tables;
  private final String where;
  private final Predicate<Followed> isCopiedLater;
  private final List<String> warnings = new ArrayList<>();
  private final List<TableName> truncated = new ArrayList<>();

  /**
   * {@code where} is the position for people, and {@code isCopiedLater} says whether a table's copy
   * is from after it.
   */
  SchemaPolicy(
      LogJob job,
      LogOrigin origin,
      TableSet before,
      String where,
      Predicate<Followed> isCopiedLater) {
    this.job = job;
    this.origin = origin;
    this.rules = new TableRules(job, origin);
    this.tables = before.draft();
    this.where = where;
    this.isCopiedLater = isCopiedLater;
  }

  TableSet tables() {
    return tables.done();
  }

  List<String> warnings() {
    return warnings;
  }

  /** The tables whose truncation the job passes on. */
  List<TableName> truncated() {
    return truncated;
  }

  /** Throws if the job must stop here. */
  void apply(TableEvent event) {
    TableName name = event.name();
    Followed known = tables.followed().get(name);
    if (event instanceof TableEvent.Created created) {
      admit(Followed.of(created.layout()));
      if (job.keepsRows()) {
        // The rows of a dropped table of that name are there still.
        truncated.add(name);
      }
      warn(name, "is new, and is read too");
    } else if (event instanceof TableEvent.Unclear unclear) {
      unclear(unclear, known);
    } else if (known == null) {
      tables.remove(name);
    } else if (event instanceof TableEvent.Altered altered && outdatesKeptRows(known, altered)) {
      copyAgain(known, altered.layout());
    } else if (event instanceof TableEvent.Altered altered) {
      alter(known, altered.layout());
    } else if (event instanceof TableEvent.Dropped) {
      lose(Loss.DROP_TABLE, name, "was dropped, or renamed out of the job's tables");
      tables.remove(name);
    } else if (!isCopiedLater.test(known)
        && passesOn()
        && !job.passedOver().contains(Loss.TRUNCATE)) {
      truncated.add(name);
    } else if (!isCopiedLater.test(known)) {
      lose(Loss.TRUNCATE, name, "was truncated");
    }
  }

  /** For a table that was captured anew, as the log had lost track of it or never had it. */
  void recapture(Layout layout) {
    Followed known = tables.followed().get(layout.name());
    if (known == null) {
      admit(Followed.of(layout));
    } else {
      Followed next = known.changedTo(layout).cutAt(Cut.NONE);
      if (job.keepsRows()) {
        checkNoneDropped(known.layout(), layout);
      }
      checkSameColumns(known, next);
      admit(next);
    }
  }

  private void unclear(TableEvent.Unclear event, @Nullable Followed known) {
    // A consumer that takes rows back by their values would hold the rows of a second copy twice.
    boolean copies =
        job.form().kinds().contains(RowKind.INSERT)
            && (known == null || job.form().effect() != RowForm.Effect.RETRACT);
    if (known == null) {
      warn(event.name(), "is new, and is read too");
    } else if (job.keepsRows()) {
      warn(event.name(), "is copied again, because " + event.cause());
    } else {
      lose(
          Loss.REWRITE,
          event.name(),
          "has changes that the log does not show, because " + event.cause());
    }
    tables
        .pending()
        .put(event.name(), copies ? TableSet.Task.CAPTURE_AND_COPY : TableSet.Task.CAPTURE);
  }

  /** Whether a store's rows would differ from what a copy now gives: in names, keys or spelling. */
  private boolean outdatesKeptRows(Followed known, TableEvent.Altered event) {
    Layout old = known.layout();
    Layout next = event.layout();
    return job.keepsRows()
        && (!old.name().equals(next.name())
            || !event.fills().isEmpty()
            || !ChangeRecords.Shape.keyNames(old).equals(ChangeRecords.Shape.keyNames(next))
            || !old.columns().stream()
                .allMatch(
                    column ->
                        next.column(old.idOf(column.name()))
                            .filter(now -> LayoutChanges.keepsText(column, now))
                            .isPresent()));
  }

  private void copyAgain(Followed known, Layout layout) {
    TableName name = known.layout().name();
    checkNoneDropped(known.layout(), layout);
    warn(name, "is copied again, as its definition has changed");
    tables.remove(name);
    admit(known.changedTo(layout));
    if (!name.equals(layout.name())) {
      truncated.add(name);
    }
    tables.pending().put(layout.name(), TableSet.Task.CAPTURE_AND_COPY);
  }

  /** A second copy would take the column's values from the store. */
  private void checkNoneDropped(Layout old, Layout next) {
    if (!next.ids().containsAll(old.ids())) {
      lose(
          Loss.DROP_COLUMN,
          old.name(),
          "has changed: " + String.join(", ", LayoutChanges.between(old, next)));
    }
  }

  private void alter(Followed known, Layout layout) {
    TableName name = known.layout().name();
    Followed next = known.changedTo(layout);
    List<String> differences = LayoutChanges.between(known.layout(), layout);
    int earlier = warnings.size();
    checkSameColumns(known, next);
    checkSameValues(known, next);
    if (warnings.size() == earlier && differences.isEmpty()) {
      warn(name, "has another definition, with the same columns");
    } else if (warnings.size() == earlier) {
      String what = "has changed: " + String.join(", ", differences);
      if (!job.skipsDdl() && job.form().isFixed()) {
        throw new JobFailedException(
            sentence(name, what)
                + "\nThe job's columns are still right. Set ddlSkip to true to go on, or use"
                + " \"chunjun sync --follow\", which changes the target too.");
      }
      warn(name, what + (job.form().isFixed() ? ". The job's columns stay as they are" : ""));
    }
    tables.remove(name);
    admit(next);
  }

  private void checkSameColumns(Followed known, Followed next) {
    if (!job.form().isFixed()) {
      return;
    }
    Binding before = bind(known);
    Binding after = bind(next);
    Set<String> lost = new LinkedHashSet<>();
    for (int i = 0; i < before.columns().size(); i++) {
      if (before.idBehind(i) >= 0 && before.idBehind(i) != after.idBehind(i)) {
        lost.add(before.columns().get(i).name());
      }
    }
    job.form().key().stream()
        .filter(name -> known.idOf(name) != next.idOf(name))
        .forEach(lost::add);
    if (!lost.isEmpty()) {
      lose(
          Loss.DROP_COLUMN,
          known.layout().name(),
          "has lost the column that the job reads as " + String.join(", ", lost));
    }
  }

  private void checkSameValues(Followed known, Followed next) {
    Layout old = known.layout();
    if ((!job.form().isFixed() && !passesOn()) || isCopiedLater.test(known)) {
      return;
    }
    for (Column column : bind(known).read(Binding.Side.NEW)) {
      next.layout()
          .column(old.idOf(column.name()))
          .filter(now -> !LayoutChanges.keepsValues(column.type(), now.type()))
          .ifPresent(
              now ->
                  lose(
                      Loss.REWRITE,
                      old.name(),
                      "may have other values in column "
                          + now.name()
                          + ", which went from "
                          + column.raw().declaration()
                          + " to "
                          + now.raw().declaration()));
    }
    if (hasJobsKey(known) && !hasJobsKey(next)) {
      lose(
          Loss.REWRITE,
          old.name(),
          "no longer has the key " + String.join(", ", job.form().key()) + " that its rows go by");
    }
  }

  private boolean hasJobsKey(Followed table) {
    List<Integer> key = job.form().key().stream().map(table::idOf).toList();
    return table.layout().table().keys().stream()
        .anyMatch(index -> index.columns().stream().map(table::idOf).allMatch(key::contains));
  }

  private void admit(Followed table) {
    rules
        .cascade(table.layout().table())
        .or(() -> rules.namesake(table.layout().name(), tables.followed().keySet()))
        .ifPresent(
            cause -> {
              throw new JobFailedException(cause);
            });
    tables.put(table);
  }

  private void lose(Loss loss, TableName table, String what) {
    if (!job.passedOver().contains(loss)) {
      throw new JobFailedException(
          sentence(table, what)
              + "\nThe target would differ from the source. Set the option passOver to "
              + OptionType.spelling(loss.name())
              + " to go on all the same, or "
              + TableRules.START_AGAIN
              + (passesOn() ? "." : ". \"chunjun sync --follow\" applies such changes."));
    }
    warn(table, what + ". The job passes over that");
  }

  private void warn(TableName table, String what) {
    warnings.add(sentence(table, what));
  }

  private String sentence(TableName table, String what) {
    return "At " + where + ", table " + table + " " + what + ".";
  }

  private boolean passesOn() {
    return job.form().effect() == RowForm.Effect.PASS_ON;
  }

  private Binding bind(Followed table) {
    return Binding.of(table, job.form(), origin.header());
  }
}
