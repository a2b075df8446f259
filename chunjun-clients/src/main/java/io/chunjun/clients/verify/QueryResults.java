package io.chunjun.clients.verify;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import io.chunjun.core.connector.BatchWriter;
import io.chunjun.core.connector.ReadBack;
import io.chunjun.core.connector.ReadOrder;
import io.chunjun.core.connector.ReadTask;
import io.chunjun.core.connector.ReaderFactory;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.SplitPlan;
import io.chunjun.core.connector.SplitReader;
import io.chunjun.core.connector.WriterFactory;
import io.chunjun.core.connector.Written;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.flink.BatchSink;
import io.chunjun.core.flink.SplitSource;
import io.chunjun.core.row.Event;
import io.chunjun.core.row.Lane;
import io.chunjun.core.row.RowBatch;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.Source;

/**
 * Takes the place of a SQL job's sinks, and keeps the rows that they would have written. Its tasks
 * must run in this process.
 */
final class QueryResults implements SourceSide {
  private static final Map<UUID, Result> IN_PROCESS = new ConcurrentHashMap<>();

  private final List<Result> results = new ArrayList<>();

  /** One sink's rows. It changes nothing, and has neither scripts nor a ledger. */
  final class Result implements SinkSide {
    private final UUID id = UUID.randomUUID();
    private final SinkSide real;
    private final Spool<RowBatch> spool = new Spool<>(RowBatch.class);
    private final List<Spool.Place> places = Collections.synchronizedList(new ArrayList<>());

    private Result(SinkSide real) {
      this.real = real;
    }

    SinkSide real() {
      return real;
    }

    @Override
    public Plan plan(List<SourceTable> sources) {
      Plan plan = real.plan(sources);
      JobVerification.checkTargets(real.readBack());
      return new Plan(
          plan.targets(),
          journal -> ((BatchSink) plan.sink().apply(journal)).into(new Writers(id)),
          Integer.MAX_VALUE);
    }

    @Override
    public void close() {
      results.remove(this);
      IN_PROCESS.remove(id);
      try (spool) {
        real.close();
      }
    }
  }

  private record Writers(UUID id) implements WriterFactory, BatchWriter {
    @Override
    public BatchWriter openWriter() {
      return this;
    }

    @Override
    public int write(int table, RowBatch batch, int from, int to) {
      if (IntStream.range(from, to).anyMatch(batch::retracts)) {
        throw new JobFailedException(
            "The query takes rows back, so only a batch gives its result. Set"
                + " execution.runtime-mode to batch.");
      }
      Result result = requireNonNull(IN_PROCESS.get(id));
      result.places.add(result.spool.put(batch.compact(row -> row >= from && row < to)));
      return 0;
    }

    @Override
    public void commit(Lane lane) {}

    @Override
    public void close() {}
  }

  private record Reads(List<UUID> ids) implements ReaderFactory {
    @Override
    public SplitReader openReader() {
      return new SplitReader() {
        private Iterator<RowBatch> batches = Collections.emptyIterator();

        @Override
        public void open(ReadTask.Assignment split, Map<String, String> view) {
          Result result = requireNonNull(IN_PROCESS.get(ids.get(split.lane().table())));
          batches = Iterators.transform(result.places.iterator(), result.spool::get);
        }

        @Override
        public boolean fill(RowBatch batch) {
          if (batches.hasNext()) {
            batch.addValues(batches.next());
          }
          return batches.hasNext();
        }

        @Override
        public void close() {}
      };
    }
  }

  /** It takes the sink over. */
  SinkSide inPlaceOf(SinkSide real) {
    Result result = new Result(real);
    results.add(result);
    IN_PROCESS.put(result.id, result);
    return result;
  }

  List<Result> results() {
    return results;
  }

  /** The rows are fitted already, and so have only the columns that are written. */
  ReadBack readBack(int table) {
    ReadBack back = results.get(table).real.readBack().get(0);
    Written all = back.written();
    return new ReadBack(
        new Written(all.table(), all.columns(), all.key(), all.mode(), all.keepsOnNull()),
        FitPolicy.exactIn(ZoneOffset.UTC),
        back.place(),
        back.database());
  }

  @Override
  public List<SourceTable> tables() {
    return IntStream.range(0, results.size())
        .mapToObj(table -> new SourceTable("query", readBack(table).written().columns(), -1))
        .toList();
  }

  @Override
  public String identity(int table) {
    return "query";
  }

  @Override
  public List<SplitPlan> plan(int parallelism, List<ReadOrder> orders) {
    return Collections.nCopies(results.size(), SplitPlan.WHOLE);
  }

  @Override
  public Source<Event, ?, ?> source(ReadTask task) {
    return SplitSource.of(
        tables(), task, new Reads(results.stream().map(result -> result.id).toList()));
  }
}
