package io.chunjun.clients.sync;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.chunjun.clients.run.Run;
import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.LoadOrder;
import io.chunjun.core.catalog.NewTable;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.Unfinished;
import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.WriteMode;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Trait;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Copies a whole database: creates what is missing, loads, then builds indexes and foreign keys.
 *
 * <p>Invariant: a refusal leaves the target's tables as they were, and a table is marked as
 * unfinished before it is created or loses a foreign key.
 */
public final class DatabaseSync {
  private static final int MOST_FAILURES_SHOWN = 10;

  /** What the user asked for. */
  public record Request(
      List<String> tables, IfExists ifExists, TypeChoices types, FitPolicy fit, int parallelism) {}

  private final Database source;
  private final Database target;
  private final Catalog catalog;
  private final Request request;
  private final Run run;
  private final JobContext context;

  public DatabaseSync(
      Database source, Database target, Request request, Run run, JobContext context) {
    this.source = source;
    this.target = target;
    this.catalog = target.catalog();
    this.request = request;
    this.run = run;
    this.context = context;
  }

  public void run() {
    run.showStep("Reading the catalogs");
    SyncPlan plan = SyncPlan.of(source.catalog(), catalog, request.tables(), context);
    request.types().check(plan.models());
    List<Table> toClear = plan.toClear(catalog, request.ifExists());
    SourceSide reading = source.source(plan.models().stream().map(DatabaseSync::inUtc).toList());
    Omissions.list(plan, source.catalog(), catalog, request.tables(), context);
    CircularKeys circular = new CircularKeys(plan, catalog);
    Map<String, Unfinished> added = new HashMap<>();
    circular.tables().forEach(name -> added.put(name, Unfinished.FOREIGN_KEYS));
    List<Table> unready = plan.unready(catalog);
    Stream.concat(plan.missing().stream(), unready.stream())
        .forEach(model -> added.put(model.name().name(), Unfinished.EVERYTHING));
    added.keySet().removeAll(plan.marks().keySet());
    // A mark may be left from a table that has been dropped since.
    catalog.markFinished(added.keySet());
    catalog.markUnfinished(added);
    List<Table> tables = new ArrayList<>();
    Run.Copy copy;
    try {
      copy = createAndPlan(plan, circular, reading, tables);
    } catch (RefusedException e) {
      catalog.markFinished(added.keySet());
      throw e;
    }
    load(
        copy,
        circular,
        toClear,
        () -> unready.forEach(model -> catalog.makeReady(plan.existingOf(model), model)));
    for (Table model : unready) {
      tables.set(plan.models().indexOf(model), catalog.describe(model.name().name()).orElseThrow());
    }
    Map<String, Unfinished> marks = new HashMap<>(plan.marks());
    marks.putAll(added);
    finish(plan, circular, tables, marks);
  }

  /** Adds each model's target table to {@code tables}. */
  private Run.Copy createAndPlan(
      SyncPlan plan, CircularKeys circular, SourceSide reading, List<Table> tables) {
    run.showStep("Creating tables");
    List<Table> missing = plan.missing();
    catalog.create(
        missing.stream()
            .map(model -> new NewTable(toCreate(model), request.types().of(model)))
            .toList());
    try {
      for (Table model : plan.models()) {
        String name = model.name().name();
        Table existing = plan.existing().get(name);
        if (existing != null && !request.types().of(model).isEmpty()) {
          context.note("Table " + name + " exists already, so its types stay as they are.");
        }
        tables.add(existing == null ? catalog.describe(name).orElseThrow() : existing);
      }
      noteWallClocks(plan.models(), tables);
      WriteMode mode = request.ifExists() == IfExists.UPSERT ? WriteMode.UPSERT : WriteMode.INSERT;
      run.showStep("Planning splits");
      return run.plan(
          "sync",
          reading,
          target.sink(tables.stream().map(circular::without).toList(), mode),
          request.parallelism());
    } catch (RefusedException e) {
      catalog.drop(missing.stream().map(Table::name).toList());
      throw e;
    }
  }

  private void load(Run.Copy copy, CircularKeys circular, List<Table> toClear, Runnable makeReady) {
    run.startChanging();
    try {
      circular.takeOff();
      makeReady.run();
      List<Table> childrenFirst = new ArrayList<>(toClear.stream().map(circular::without).toList());
      LoadOrder order = new LoadOrder(childrenFirst);
      childrenFirst.sort(Comparator.comparingInt(table -> -order.of(table).stage()));
      catalog.clear(childrenFirst);
      copy.start();
    } catch (JobFailedException e) {
      if (!circular.putBack().isEmpty()) {
        context.note(
            "Foreign keys of "
                + new TreeSet<>(circular.tables())
                + " are off until a sync finishes.");
      }
      throw e;
    }
  }

  private void finish(
      SyncPlan plan, CircularKeys circular, List<Table> tables, Map<String, Unfinished> marks) {
    List<String> failures = new ArrayList<>(circular.putBack());
    if (!failures.isEmpty()) {
      marks.keySet().removeAll(circular.tables());
    }
    failures.addAll(new Finisher(catalog, marks, run::showStep).finish(plan.models(), tables));
    if (!failures.isEmpty()) {
      String more =
          failures.size() > MOST_FAILURES_SHOWN
              ? "\n" + (failures.size() - MOST_FAILURES_SHOWN) + " more steps failed."
              : "";
      throw new JobFailedException(
          failures.stream().limit(MOST_FAILURES_SHOWN).collect(joining("\n"))
              + more
              + "\n"
              + "All rows are copied. Correct the rows or types and sync again with --if-exists"
              + " replace, or add these by hand.");
    }
  }

  /** A column must allow NULL where the job turns its zero dates into that. */
  private Table toCreate(Table model) {
    Index key = model.primaryKey();
    Predicate<Column> losesDates =
        column ->
            request.fit().zeroDateAsNull()
                && column.type().has(Trait.ZERO_DATES)
                && (key == null || !key.columns().contains(column.name()));
    return model.withColumns(
        model.columns().stream().map(c -> losesDates.test(c) ? c.allowingNull() : c).toList());
  }

  /** Only UTC's clocks show every instant once, so a copy that has no zoned type uses them. */
  private static Table inUtc(Table model) {
    return model.withColumns(
        model.columns().stream().map(column -> column.shownIn(ZoneOffset.UTC)).toList());
  }

  private void noteWallClocks(List<Table> models, List<Table> tables) {
    for (int i = 0; i < models.size(); i++) {
      for (Column column : models.get(i).columns()) {
        tables
            .get(i)
            .column(column.name())
            .filter(
                copy ->
                    column.type().kind() == Kind.INSTANT && copy.type().kind() == Kind.TIMESTAMP)
            .ifPresent(
                copy ->
                    context.note(
                        "Instants go into "
                            + copy.raw().name()
                            + " columns as wall-clock times in "
                            + requireNonNullElse(request.fit().zone(), "UTC")
                            + "."));
      }
    }
  }
}
