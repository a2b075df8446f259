package io.chunjun.clients.check;

import io.chunjun.clients.job.Job;
import io.chunjun.clients.run.OpenJob;
import io.chunjun.clients.run.Run;
import io.chunjun.clients.run.SplitWork;
import io.chunjun.clients.run.Work;
import io.chunjun.core.connector.Finding;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.TargetState;
import io.chunjun.core.connector.TargetTable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Lists what a run of an open job would meet. It changes nothing. */
public record JobCheck(Checklist list, Run run, int parallelism) {
  /** Opens both sides of a job file, so that neither's failure hides the other's. */
  public void of(Job job) {
    JobContext context = run.context(job.readers(), job.zone());
    Optional<SourceSide> source =
        list.ask(
            Finding.Topic.CONNECTION,
            () -> job.reader().connector().openSource(job.reader().options(), context));
    Optional<SinkSide> sink =
        list.ask(
            Finding.Topic.CONNECTION,
            () -> job.writer().connector().openSink(job.writer().options(), context));
    if (source.isPresent() && sink.isPresent()) {
      list.ask(Finding.Topic.TABLE, () -> OpenJob.of(job, source.get(), sink.get()))
          .ifPresent(
              open -> {
                try (open) {
                  of(open);
                }
              });
      return;
    }
    source.ifPresent(SourceSide::close);
    // A database's sink first connects when it is asked for its columns.
    sink.ifPresent(
        open -> {
          try (open) {
            if (job.writer().connector().databases().isPresent()) {
              list.attempt(
                  Finding.Topic.CONNECTION,
                  () -> open.widths(List.of(new SourceTable("", List.of(), -1))));
            }
          }
        });
  }

  public void of(OpenJob job) {
    Work work = job.work();
    SinkSide sink = work.sink();
    TableItems items = new TableItems(list);
    work.readPlaces().forEach(place -> list.pass(Finding.Topic.CONNECTION, "source " + place));
    sink.state()
        .ifPresent(state -> list.pass(Finding.Topic.CONNECTION, "target " + state.identity()));
    if (!work.subscriptions().isEmpty()
        && list.attempt(Finding.Topic.LOG, () -> job.checkSubscriptions(run))) {
      list.pass(
          Finding.Topic.LOG,
          "the source's settings and this user's rights let the job read on from its start");
    }
    for (int table = 0; table < work.tables().size(); table++) {
      TargetTable target = work.targets().get(table);
      items.table(work.tables().get(table), target.label());
      items.types(
          target.label(),
          work.tables().get(table).columns(),
          target.columns(),
          work.policyOf(table));
    }
    list.attempt(Finding.Topic.GRANTS, () -> list.addAll(work.examine()));
    if (work instanceof SplitWork splits
        && work.subscriptions().isEmpty()
        && !work.isEndless()
        && !work.keepsPosition()) {
      items.splits(
          splits.source(), work.targets().stream().map(TargetTable::order).toList(), parallelism);
    }
    Stream.concat(sink.before().stream(), sink.after().stream())
        .forEach(
            script ->
                list.pass(
                    Finding.Topic.DDL,
                    script.name() + (script.name().endsWith("]") ? ": " + script.text() : "")));
    sink.state()
        .ifPresentOrElse(
            state -> targets(state, work),
            () ->
                list.pass(
                    Finding.Topic.GUARANTEE, "none is needed: the job's own output keeps no rows"));
    list.passOtherwise(Finding.Topic.CASCADES, "no foreign key acts on what the job writes");
    list.passOtherwise(Finding.Topic.DDL, "none would run");
  }

  private void targets(TargetState state, Work work) {
    list.attempt(Finding.Topic.GRANTS, () -> list.addAll(state.examine()));
    if (work.isEndless()) {
      list.attempt(Finding.Topic.GUARANTEE, state::checkEndless);
    }
    list.passOtherwise(
        Finding.Topic.GUARANTEE,
        "exactly once, if this user may keep a ledger in the target; otherwise the run says so at"
            + " its start");
  }
}
