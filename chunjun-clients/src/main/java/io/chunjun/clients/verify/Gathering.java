package io.chunjun.clients.verify;

import static java.util.Objects.requireNonNull;

import io.chunjun.clients.cluster.Submission;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.RateLimit;
import io.chunjun.core.connector.ReadOrder;
import io.chunjun.core.connector.ReadTask;
import io.chunjun.core.connector.ReaderFactory;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.SplitReader;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.flink.Count;
import io.chunjun.core.flink.EventType;
import io.chunjun.core.flink.SplitSource;
import io.chunjun.core.flink.TableCounters;
import io.chunjun.core.row.Event;
import io.chunjun.core.row.Lane;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.type.ValueType;
import java.io.Serializable;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.flink.api.common.accumulators.ListAccumulator;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.jspecify.annotations.Nullable;

/**
 * A Flink job whose parts run side by side, and send their messages to one task, which makes the
 * result of them.
 */
record Gathering<M extends Serializable, R extends Serializable>(
    Inputs inputs, List<Part<M>> parts, Gatherer<M, R> gatherer) {
  private static final String RESULT = "result";

  /** A piece of work. */
  interface Part<M> extends Serializable {
    Iterator<M> run(Readers readers);
  }

  /** It travels with the job before its first message. */
  interface Gatherer<M, R> extends Serializable, AutoCloseable {
    void add(M message);

    /** Called once all parts have ended. {@code tell} shows the user a sentence. */
    R finish(Consumer<String> tell);

    @Override
    default void close() {}
  }

  /** Its tally counts the parts that have ended, as rows written. */
  Submission.Pipeline pipeline(int parallelism) {
    List<ReadTask.Assignment> lanes =
        IntStream.range(0, parts.size())
            .mapToObj(part -> new ReadTask.Assignment(new Lane(0, part), "", null))
            .toList();
    SplitSource source =
        SplitSource.of(
                List.of(new SourceTable("parts", List.of(Column.of("message", ValueType.ANY)), -1)),
                new ReadTask("", List.of(ReadOrder.ANY), lanes, RateLimit.NONE, false),
                new Parts<>(inputs, parts))
            .withoutCheckpoints();
    return new Submission.Pipeline(
        environment ->
            environment
                .fromSource(source, WatermarkStrategy.noWatermarks(), "read", new EventType())
                .setParallelism(parallelism)
                .map(new Gather<>(gatherer, parts.size()), new EventType())
                .name("compare")
                .setParallelism(1)
                .sinkTo(new DiscardingSink<>())
                .setParallelism(1),
        Map.of(
            RestartStrategyOptions.RESTART_STRATEGY.key(),
            "none",
            ExecutionOptions.RUNTIME_MODE.key(),
            "STREAMING"));
  }

  @SuppressWarnings("unchecked") // Its own gatherer has made it.
  R resultIn(Map<String, Object> accumulators) {
    if (!(accumulators.get(RESULT) instanceof List<?> results) || results.isEmpty()) {
      throw new JobFailedException("Flink has ended the job before all rows were compared.");
    }
    return (R) results.get(0);
  }

  /** Each message travels as a batch's only cell. */
  private record Parts<M extends Serializable>(Inputs inputs, List<Part<M>> parts)
      implements ReaderFactory {
    @Override
    public SplitReader openReader() {
      Readers readers = new Readers(inputs);
      return new SplitReader() {
        private Iterator<M> messages = Collections.emptyIterator();

        @Override
        public void open(ReadTask.Assignment split, Map<String, String> view) {
          messages = parts.get(split.lane().split()).run(readers);
        }

        @Override
        public boolean fill(RowBatch batch) {
          if (messages.hasNext()) {
            batch.column(0).addSpecial(messages.next());
            batch.endRow();
          }
          return messages.hasNext();
        }

        @Override
        public void close() {
          readers.close();
        }
      };
    }
  }

  private static final class Gather<M, R extends Serializable>
      extends RichMapFunction<Event, Event> {
    private static final long serialVersionUID = 1L;

    private final Gatherer<M, R> gatherer;
    private int left;
    private transient @Nullable TableCounters counters;

    Gather(Gatherer<M, R> gatherer, int parts) {
      this.gatherer = gatherer;
      this.left = parts;
    }

    @Override
    public void open(OpenContext context) {
      TableCounters.exportThrough(getRuntimeContext());
      counters = new TableCounters(getRuntimeContext().getMetricGroup(), table -> table);
    }

    @Override
    @SuppressWarnings("unchecked") // Its own parts have sent it.
    public Event map(Event event) {
      TableCounters own = requireNonNull(counters);
      if (event instanceof Event.Rows rows) {
        gatherer.add((M) requireNonNull(rows.batch().column(0).get(0)));
      } else if (event instanceof Event.SplitEnd) {
        own.tally(0, Count.WRITTEN, 1);
        if (--left == 0) {
          ListAccumulator<R> result = new ListAccumulator<>();
          result.add(gatherer.finish(own::warn));
          getRuntimeContext().addAccumulator(RESULT, result);
        }
      }
      return event;
    }

    @Override
    public void close() {
      gatherer.close();
    }
  }
}
