package io.chunjun.core.flink;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.BatchWriter;
import io.chunjun.core.connector.Journal;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.TargetTable;
import io.chunjun.core.connector.WriterFactory;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.fit.RowFitter;
import io.chunjun.core.plugin.Packed;
import io.chunjun.core.row.Event;
import io.chunjun.core.transform.Steps;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;

/** Turns a connector's "write a batch, commit" into a Flink sink. */
public final class BatchSink implements Sink<Event> {
  private static final long serialVersionUID = 1L;

  private final List<TargetTable> targets;
  private final FitPolicy policy;
  private final Packed<WriterFactory> writers;
  private final Journal journal;
  private final Steps steps;

  private BatchSink(
      List<TargetTable> targets,
      FitPolicy policy,
      Packed<WriterFactory> writers,
      Journal journal,
      Steps steps) {
    this.journal = journal;
    this.steps = steps;
    this.targets = List.copyOf(targets);
    this.policy = policy;
    this.writers = writers;
  }

  /** Refuses a source whose columns cannot be paired with its target's. */
  public static Function<Journal, Sink<Event>> of(
      List<SourceTable> sources,
      List<TargetTable> targets,
      FitPolicy policy,
      WriterFactory writers) {
    for (int i = 0; i < sources.size(); i++) {
      RowFitter.check(
          targets.get(i).label(), sources.get(i).columns(), targets.get(i).columns(), policy);
    }
    return journal -> new BatchSink(targets, policy, Packed.of(writers), journal, Steps.NONE);
  }

  /** The same sink, for rows that these steps have yet to change. */
  public BatchSink after(Steps first) {
    return new BatchSink(targets, policy, writers, journal, first);
  }

  /** The same rows, fitted in the same way, for other writers. */
  public BatchSink into(WriterFactory others) {
    return new BatchSink(targets, policy, Packed.of(others), journal, steps);
  }

  public FitPolicy policy() {
    return policy;
  }

  public boolean transforms() {
    return !steps.isEmpty();
  }

  @Override
  public SinkWriter<Event> createWriter(WriterInitContext context) {
    return laneWriter(
        openWriter(), journal.open(), new TableCounters(context.metricGroup(), table -> table));
  }

  public BatchWriter openWriter() {
    return writers.unpack().openWriter();
  }

  public LaneWriter laneWriter(BatchWriter writer, Journal.Writer journal, TableCounters counters) {
    return new LaneWriter(targets, policy, steps, writer, journal, counters);
  }

  public RowFitter fitter(int table, List<Column> sources) {
    return new RowFitter(label(table), sources, targets.get(table).columns(), policy);
  }

  public String label(int table) {
    return targets.get(table).label();
  }
}
