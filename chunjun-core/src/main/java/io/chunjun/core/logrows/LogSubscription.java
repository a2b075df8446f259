package io.chunjun.core.logrows;

import static java.util.stream.Collectors.joining;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.ReadOrder;
import io.chunjun.core.connector.SplitPlan;
import io.chunjun.core.connector.Subscription;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Suggestions;
import io.chunjun.core.log.ChangeLog;
import io.chunjun.core.log.Layout;
import io.chunjun.core.log.LogStart;
import io.chunjun.core.log.TableFilter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Checks, begins and ends a job's log, in the launching process.
 *
 * @param entries the job's own names and expressions for its tables
 */
record LogSubscription(
    LogJob job, LogOrigin origin, List<String> entries, LogStart start, JobContext context)
    implements Subscription {
  private static final int MOST_OBJECTIONS = 10;

  @Override
  public void check(String name) {
    try (OpenLog open = OpenLog.of(origin, name, context)) {
      open.log().check();
      List<TableName> tables = open.log().tables(job.filter());
      List<String> objections = new ArrayList<>(absent(tables, open.log()));
      for (TableName table : tables) {
        new TableRules(job, origin).namesake(table, tables).ifPresent(objections::add);
        Optional<String> obstacle = open.log().obstacle(table);
        obstacle.ifPresent(why -> objections.add("Table " + table + " cannot be read: " + why));
        open.database()
            .catalog()
            .describe(table)
            .filter(found -> obstacle.isEmpty())
            .ifPresent(found -> objections.addAll(examine(found)));
      }
      refuseIfAny(objections);
      if (tables.isEmpty()) {
        context.note("No table matches yet. Those that appear will be read.");
      }
    }
  }

  @Override
  public SplitPlan begin(String name, int parallelism, ReadOrder order) {
    try (OpenLog open = OpenLog.of(origin, name, context)) {
      ChangeLog log = open.log();
      String position = log.start(start);
      try {
        List<TableName> tables = log.tables(job.filter());
        List<Layout> layouts =
            start instanceof LogStart.At || start instanceof LogStart.Since
                ? log.captureAsOf(tables, position)
                : log.capture(tables, Map.of());
        TableSet.Draft draft = new TableSet.Draft();
        layouts.stream().map(Followed::of).forEach(draft::put);
        checkComputedColumns(draft.followed().values());
        CopyPlan copy = new CopyPlan(open, job.form(), parallelism, order);
        if (start instanceof LogStart.Snapshot) {
          copy.plan(draft);
        }
        List<String> splits = new ArrayList<>(copy.lanes());
        splits.add(0, new LogState(name, position, copy.lastId(), draft.done()).text());
        return new SplitPlan(splits, true);
      } catch (RefusedException | JobFailedException e) {
        try {
          log.drop();
        } catch (RefusedException | JobFailedException also) {
          e.addSuppressed(also);
        }
        throw e;
      }
    }
  }

  @Override
  public String nameIn(String position) {
    return LogState.parse(position).name();
  }

  @Override
  public boolean end(String name) {
    try (OpenLog open = OpenLog.of(origin, name, context)) {
      return open.log().drop();
    }
  }

  @Override
  public Optional<String> hold(String name) {
    try (OpenLog open = OpenLog.of(origin, name, context)) {
      return open.log().hold();
    }
  }

  @Override
  public boolean holdsResources() {
    return origin.hold().isPresent();
  }

  @Override
  public boolean isTemporary() {
    return origin.hold().filter(LogOrigin.Hold::temporary).isPresent();
  }

  private List<String> examine(Table table) {
    TableRules rules = new TableRules(job, origin);
    Binding binding = rules.bindingOf(table);
    RowForm form = job.form();
    Optional<List<String>> partial = origin.images().flatMap(images -> images.partial(table));
    if (partial.isPresent()
        && form.readsOldRows()
        && form.effect() != RowForm.Effect.UPSERT
        && !binding.read(Binding.Side.OLD).stream()
            .map(Column::name)
            .allMatch(partial.get()::contains)) {
      context.note(
          "An old row of table "
              + table.name()
              + " has only its key. For all its values, run "
              + origin.images().orElseThrow().remedy(table)
              + ".");
    }
    return rules.objections(table);
  }

  /** Only a captured table says which of its columns the log leaves out. */
  private void checkComputedColumns(Collection<Followed> tables) {
    TableRules rules = new TableRules(job, origin);
    List<String> objections = new ArrayList<>();
    for (Followed table : tables) {
      rules.lackedField(Binding.of(table, job.form(), origin.header())).ifPresent(objections::add);
      if (!job.form().isFixed() && !table.layout().unlogged().isEmpty()) {
        context.note(
            "The rows of table "
                + table.layout().name()
                + " lack its computed columns, which are not in the log.");
      }
    }
    refuseIfAny(objections);
  }

  /** A plain name that matches nothing is more likely misspelt than early. */
  private List<String> absent(List<TableName> tables, ChangeLog log) {
    List<String> objections = new ArrayList<>();
    for (String entry : entries) {
      TableFilter own =
          new TableFilter(
              TableExpressions.of(List.of(entry), job.defaultSchema()), job.defaultSchema());
      if (TableExpressions.isLiteral(entry) && tables.stream().noneMatch(own::matches)) {
        List<String> names =
            log.tables(TableFilter.everything(job.defaultSchema())).stream()
                .map(TableName::name)
                .toList();
        objections.add(
            "There is no table \""
                + entry
                + "\" that this user can see. "
                + Suggestions.offer(entry.substring(entry.indexOf('.') + 1), names));
      }
    }
    return objections;
  }

  private static void refuseIfAny(List<String> objections) {
    if (!objections.isEmpty()) {
      int more = objections.size() - MOST_OBJECTIONS;
      throw new RefusedException(
          objections.stream().limit(MOST_OBJECTIONS).collect(joining("\n"))
              + (more > 0 ? "\nThere are " + more + " more problems." : ""));
    }
  }
}
