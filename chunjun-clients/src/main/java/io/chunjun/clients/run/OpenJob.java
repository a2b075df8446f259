package io.chunjun.clients.run;

import static java.util.Objects.requireNonNull;

import io.chunjun.clients.job.Job;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.Journal;
import io.chunjun.core.connector.Ledger;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.TargetState;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.fit.Rejection;
import io.chunjun.restore.Announcements;
import io.chunjun.restore.DirtyRow;
import io.chunjun.restore.JobIdentity;
import io.chunjun.restore.RunBook;
import io.chunjun.restore.StoredRows;
import io.chunjun.restore.Subscriptions;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A job whose sources and targets are connected, and checked against each other. Nothing has
 * changed yet.
 */
public record OpenJob(Work work, Runnable closer) implements AutoCloseable {
  /** A job file's reader and writer, with nothing between them. */
  public static OpenJob of(Job job, Run run) {
    JobContext context = run.context(job.readers(), job.zone());
    SourceSide source = job.reader().connector().openSource(job.reader().options(), context);
    return of(job, source, job.writer().connector().openSink(job.writer().options(), context));
  }

  /** The same for sides that are open. It takes them over. */
  public static OpenJob of(Job job, SourceSide source, SinkSide sink) {
    return of(
        source,
        job.steps().isEmpty() ? sink : new TransformingSink(sink, job.steps()),
        job.canonical());
  }

  /** {@code settings} are all that chooses or changes the rows. It takes both sides over. */
  public static OpenJob of(SourceSide source, SinkSide sink, String settings) {
    Runnable closer =
        () -> {
          try (source) {
            sink.close();
          }
        };
    try {
      source.writtenTo(sink);
      sink.checkSpares(source.files());
      SinkSide.Plan plan = sink.plan(source.tables());
      // Runs whose output is their own have nothing to do with each other.
      JobIdentity identity =
          JobIdentity.ofTables(
              source,
              sink.state().map(TargetState::identity).orElse(""),
              plan.targets(),
              sink.state().isPresent() ? settings : UUID.randomUUID().toString());
      if (!identity.follows()
          && !source.isEndless()
          && sink.state().filter(TargetState::runsOnce).isPresent()) {
        plan = sink.plan(source.tables());
      }
      return new OpenJob(new SplitWork(identity, source, sink, plan), closer);
    } catch (RuntimeException e) {
      closer.run();
      throw e;
    }
  }

  public void copy(Copier copier) {
    if (copier.claim(work.identity(), this::ledger)) {
      copier.copy(
          work,
          new Stages() {
            @Override
            public void checkNewRun() {
              work.sink().state().ifPresent(TargetState::checkRights);
            }

            @Override
            public void announce(Announcements announcements) {
              work.announce(announcements);
            }

            @Override
            public void beforeLoad() {
              work.recordOrigins();
            }
          });
    }
  }

  public RunBook book(Host host) {
    return new RunBook(work.identity(), ledger(), host.state());
  }

  /** Refuses what a log could not give a new run, if the job needs one. It changes nothing. */
  public void checkSubscriptions(Run run) {
    if (!work.subscriptions().isEmpty()) {
      RunBook book = book(run.host());
      if (!book.runKeys().contains(work.identity().key())) {
        new Subscriptions(book, work.subscriptions()).check();
      }
    }
  }

  /** Whether no other machine is running this job. */
  public boolean tryLock() {
    return work.sink()
        .state()
        .map(targets -> targets.tryLock(work.identity().lockName()))
        .orElse(true);
  }

  /** Writes the stored bad rows. Those that are still bad stay, with their new cause. */
  public Journal.Totals replay(Host host, boolean evenOvertaken) {
    RunBook book = book(host);
    List<DirtyRow> all = book.dirtyRows();
    List<DirtyRow> stored = all.stream().filter(row -> !row.rejection().isUnread()).toList();
    // One endless run can write a newer version of a row that it has rejected.
    boolean updates =
        work.isEndless() && work.sink().state().filter(TargetState::isIdempotent).isPresent();
    long overtaken = stored.stream().filter(row -> updates || row.overtaken()).count();
    if (overtaken > 0 && !evenOvertaken) {
      throw new RefusedException(
          "Since "
              + overtaken
              + " of the "
              + stored.size()
              + " dirty rows were rejected, the job may have written them, or newer versions.\n"
              + "Compare \"chunjun dirty list\" with the target, then pass --all to write them"
              + " anyway, or run the job again to copy them from the source.");
    }
    stored.forEach(this::valuesOf);
    Map<Integer, List<DirtyRow>> byTable =
        stored.stream().collect(Collectors.groupingBy(DirtyRow::table));
    Journal.Totals totals = new Journal.Totals(0, 0, all.size() - (long) stored.size(), 0);
    for (int table :
        byTable.keySet().stream()
            .sorted(Comparator.comparingInt(each -> work.targets().get(each).order().stage()))
            .toList()) {
      totals =
          totals.plus(
              StoredRows.write(
                  work.writerOf(table),
                  work.tables().get(table).columns(),
                  requireNonNull(byTable.get(table)),
                  this::valuesOf,
                  row -> row.rejection().retracts(),
                  rows -> book.replaying(table, rows)));
    }
    return totals;
  }

  @Override
  public void close() {
    closer.run();
  }

  private Optional<Ledger> ledger() {
    return work.sink().state().flatMap(TargetState::ledger);
  }

  private List<@Nullable Object> valuesOf(DirtyRow row) {
    List<Rejection.Cell> cells = row.rejection().row();
    if (!cells.stream()
        .map(Rejection.Cell::column)
        .toList()
        .equals(work.targets().get(row.table()).columns().stream().map(Column::name).toList())) {
      throw new RefusedException(
          "The dirty rows of "
              + row.rejection().table()
              + " have other columns than the job has now. Replay them with the job as it was.");
    }
    return cells.stream().map(Rejection.Cell::value).toList();
  }
}
