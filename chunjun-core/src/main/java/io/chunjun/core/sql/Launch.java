package io.chunjun.core.sql;

import io.chunjun.core.connector.CheckpointJournal;
import io.chunjun.core.connector.Connector;
import io.chunjun.core.connector.Declaration;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.RateLimit;
import io.chunjun.core.connector.ReadOrder;
import io.chunjun.core.connector.ReadTask;
import io.chunjun.core.connector.Rejects;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.SplitPlan;
import io.chunjun.core.option.Options;
import io.chunjun.core.row.Event;
import io.chunjun.core.row.Lane;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * What the SQL adapter asks of whoever runs the job: our launcher, or plain Flink. It is asked once
 * for each scan and each sink, in an order that is the same whenever a job is translated.
 */
public interface Launch {
  JobContext context(int channels);

  /** Called for a connector with the options that it is used with. */
  default void uses(Connector connector, Options options) {}

  /** Called besides, for each table that is read. */
  default void reads(Connector connector, Options options) {}

  /** Called besides, for each table that is written. */
  default void writes(Connector connector, Options options, Declaration table) {}

  Scan scan(String table, SourceSide source, int parallelism);

  Write write(
      SourceTable declared, Supplier<SinkSide> opener, ChangelogMode changes, Recovery recovery);

  /** Called besides, for a scan whose splits could each be one transaction of a sink. */
  default void offer(Start scan) {}

  /** Called besides, for a sink that could take them. */
  default void offer(End sink) {}

  /**
   * A query's first step.
   *
   * @param planned its rows in the planner's graph
   * @param step makes the same rows in another graph
   * @param stepToEnd the same where the last step comes next, which can then take whole batches
   */
  record Start(
      DataStream<RowData> planned,
      Supplier<SourceSide> opener,
      int parallelism,
      Function<DataStream<Event>, DataStream<RowData>> step,
      Function<DataStream<Event>, DataStream<RowData>> stepToEnd) {}

  /** A query's last step, in the same terms. */
  record End(DataStream<RowData> planned, Function<DataStream<RowData>, DataStream<Event>> step) {}

  /** What Flink can go on from after a failure. */
  enum Recovery {
    CHECKPOINT_OR_START,
    NOTHING
  }

  /** How a table is read; {@code tally} is the number under which its rows are counted. */
  record Scan(ReadTask task, PositionKeeper positions, Rejects rejects, int tally) {}

  /** How a table is written; the parts are those of {@link Delivery}. */
  record Write(SinkSide.Plan plan, boolean waits, @Nullable CheckpointJournal journal, int tally) {}

  /** Keeps a cursor's position for the job's next run. It travels with the job. */
  interface PositionKeeper extends Serializable {
    PositionKeeper NONE = (lane, position) -> {};

    void keep(Lane lane, Event.Position position);
  }

  /** All of a source from its start, in splits that mean the same after a restore. */
  static ReadTask everything(SourceSide source, int parallelism, RateLimit limit) {
    List<ReadOrder> orders = Collections.nCopies(source.tables().size(), ReadOrder.ANY);
    return everything(source, source.plan(parallelism, orders), limit);
  }

  /** The same for plans that are made already. */
  static ReadTask everything(SourceSide source, List<SplitPlan> plans, RateLimit limit) {
    List<ReadTask.Assignment> lanes = new ArrayList<>();
    for (int table = 0; table < plans.size(); table++) {
      List<String> splits =
          (plans.get(table).stable() ? plans.get(table) : SplitPlan.WHOLE).splits();
      for (int split = 0; split < splits.size(); split++) {
        lanes.add(new ReadTask.Assignment(new Lane(table, split), splits.get(split), null));
      }
    }
    return new ReadTask(
        "", Collections.nCopies(plans.size(), ReadOrder.ANY), lanes, limit, source.isEndless());
  }
}
