package io.chunjun.clients.cli;

import com.google.common.base.Suppliers;
import io.chunjun.clients.job.ConnectorUse;
import io.chunjun.clients.job.Role;
import io.chunjun.clients.run.Run;
import io.chunjun.clients.terminal.Terminal;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Names;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.connector.Capability;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.Store;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.RefusedException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine;

@CommandLine.Command(
    name = "target",
    description = "Create, extend, clear or drop the tables that a job writes.")
final class TargetCommand implements Subcommand {
  /** What to do with each table. */
  enum Action {
    CREATE(Capability.CREATE_TABLE),
    EXTEND(Capability.SCHEMA_CHANGES),
    CLEAR(Capability.CLEAR_TABLE),
    DROP(Capability.DROP_TABLE);

    private final Capability needs;

    Action(Capability needs) {
      this.needs = needs;
    }
  }

  @CommandLine.Parameters(
      index = "0",
      paramLabel = "create|extend|clear|drop",
      description = "Create the missing tables, add the missing columns, delete all rows, or drop.")
  Action action = Action.CREATE;

  @CommandLine.Parameters(index = "1", paramLabel = "JOB", description = "The job's file.")
  Path file = Path.of("");

  @CommandLine.Option(names = "--yes", description = "Really clear or drop.")
  boolean confirmed;

  @CommandLine.Mixin JobFlags flags = new JobFlags();

  @Override
  public int execute(Installation installation) {
    Terminal terminal = installation.terminal();
    Run run = new Run(installation.host());
    ParsedJob job = ParsedJob.read(file, flags, installation, run);
    JobContext context = run.context(job.channels(), null);
    List<ConnectorUse> writers = writersOf(job);
    if (action == Action.CLEAR || action == Action.DROP) {
      confirm(writers, context);
    }
    boolean hasChanged = false;
    for (ConnectorUse writer : writers) {
      try (Store store = writer.inspect(context)) {
        Supplier<Table> model = Suppliers.memoize(() -> store.asWritten(job.modelFor(writer)));
        for (String table : action == Action.CREATE ? store.missing() : store.chosen()) {
          for (Supplier<String> change : changes(store, table, model)) {
            terminal.print(change.get());
            hasChanged = true;
          }
        }
      } catch (RefusedException e) {
        throw hasChanged ? new JobFailedException(String.valueOf(e.getMessage()), e) : e;
      }
    }
    if (!hasChanged) {
      terminal.print("There was nothing to do.");
    } else if (action != Action.EXTEND && action != Action.CREATE) {
      terminal.print("A job that keeps a position goes on from it, until \"chunjun reset\".");
    }
    return DONE;
  }

  private List<ConnectorUse> writersOf(ParsedJob job) {
    List<ConnectorUse> writers =
        job.uses().stream().filter(use -> use.role() == Role.WRITER).toList();
    if (writers.isEmpty()) {

      throw new RefusedException(
          "The job has none of our writers. Its target's connector only reads, or is Flink's own"
              + " and has its own tools.");
    }
    for (ConnectorUse writer : writers) {
      if (!writer.connector().capabilities().contains(action.needs)) {
        throw action.needs.lackedBy(writer.connector().name());
      }
    }
    return writers;
  }

  /** It also finds every table before the first is touched. */
  private void confirm(List<ConnectorUse> writers, JobContext context) {
    List<String> tables = new ArrayList<>();
    for (ConnectorUse writer : writers) {
      try (Store store = writer.inspect(context)) {
        tables.addAll(store.chosen());
      }
    }
    if (!confirmed && !tables.isEmpty()) {
      throw new RefusedException(
          "This would delete all rows of " + String.join(", ", tables) + ". Pass --yes to do so.");
    }
  }

  /** Each makes one change, and says so. */
  private List<Supplier<String>> changes(Store store, String table, Supplier<Table> model) {
    return switch (action) {
      case CREATE ->
          List.of(
              said("Created " + table, () -> store.create(model.get().named(TableName.of(table)))));
      case EXTEND -> {
        List<Column> there = store.describe(table);
        yield model.get().columns().stream()
            .filter(column -> Names.match(column.name(), there, Column::name).isEmpty())
            .map(
                column ->
                    said(
                        "Added " + column.name() + " to " + table,
                        () -> store.addColumn(table, column.allowingNull())))
            .toList();
      }
      case CLEAR -> List.of(said("Cleared " + table, () -> store.clear(table)));
      case DROP -> List.of(said("Dropped " + table, () -> store.drop(table)));
    };
  }

  private static Supplier<String> said(String what, Runnable change) {
    return () -> {
      change.run();
      return what + ".";
    };
  }
}
