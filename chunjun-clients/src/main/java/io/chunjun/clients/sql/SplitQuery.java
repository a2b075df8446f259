package io.chunjun.clients.sql;

import io.chunjun.clients.cluster.Submission;
import io.chunjun.clients.cluster.Tally;
import io.chunjun.clients.planner.Operators;
import io.chunjun.clients.run.RunOptions;
import io.chunjun.clients.run.Work;
import io.chunjun.core.connector.Journal;
import io.chunjun.core.connector.ReadOrder;
import io.chunjun.core.connector.ReadTask;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.SplitPlan;
import io.chunjun.core.row.Event;
import io.chunjun.core.sql.Launch;
import io.chunjun.restore.ActiveRun;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.data.RowData;

/**
 * A query that takes one table's rows, one by one, into a table that they must not reach twice.
 * Each split goes through it in one piece and is one transaction, as in a job without a query. So
 * no row waits in the ledger for a checkpoint.
 */
record SplitQuery(
    Launch.Start start, UnaryOperator<DataStream<RowData>> steps, Launch.End end, SqlSinks sinks) {
  /** Nothing for any other job. It must end, and have only our own sinks. */
  static Optional<SplitQuery> of(SqlLaunch launch, Operators planned) {
    SqlSinks sinks = launch.sinks();
    if (launch.reads().size() != 1
        || launch.starts().size() != 1
        || sinks.declared().size() != 1
        || launch.ends().size() != 1) {
      return Optional.empty();
    }
    SqlLaunch.Read read = launch.reads().get(0);
    Launch.Start start = launch.starts().get(0);
    Launch.End end = launch.ends().get(0);
    return planned
        .rowByRow(start.planned(), end.planned())
        .filter(
            steps ->
                read.places().size() == 1
                    && read.cursor().isEmpty()
                    && launch.subscribed().isEmpty()
                    && launch.retracted().isEmpty()
                    && sinks.isDatabase(0)
                    && !sinks.isIdempotent(0))
        .map(steps -> new SplitQuery(start, steps, end, sinks));
  }

  List<SplitPlan> plan() {
    try (SourceSide source = start.opener().get()) {
      return source.plan(parallelism(), orders(sinks.firstPlan(0)));
    }
  }

  Optional<Work.Loading> load(
      Work.Attempt attempt, ActiveRun active, ActiveRun.Remainder left, Tally tally) {
    if (left.lanes().isEmpty()) {
      return Optional.empty();
    }
    RunOptions options = attempt.options();
    SinkSide.Plan plan = sinks.planAgain(0);
    try (SourceSide source = start.opener().get()) {
      Source<Event, ?, ?> events =
          source.source(
              new ReadTask(active.id(), orders(plan), left.lanes(), options.rate(), false));
      return Optional.of(
          new Work.Loading(
              Submission.Pipeline.chain(
                  attempt.suited(events),
                  read -> end.step().apply(rowsOf(read)),
                  plan.sink().apply(options.reaches(active.book()) ? left.journal() : Journal.NONE),
                  options.fitted(Math.min(parallelism(), left.lanes().size()), attempt.notes())),
              active.id(),
              source.tables(),
              tally));
    }
  }

  private DataStream<RowData> rowsOf(DataStream<Event> read) {
    return start.planned().getId() == end.planned().getId()
        ? start.stepToEnd().apply(read)
        : steps.apply(start.step().apply(read));
  }

  private int parallelism() {
    return Math.min(start.parallelism(), sinks.firstPlan(0).mostWriters());
  }

  private static List<ReadOrder> orders(SinkSide.Plan plan) {
    return List.of(plan.targets().get(0).order());
  }
}
