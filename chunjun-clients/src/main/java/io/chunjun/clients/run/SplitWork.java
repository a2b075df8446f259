package io.chunjun.clients.run;

import com.google.common.base.Suppliers;
import io.chunjun.clients.cluster.Cluster;
import io.chunjun.clients.cluster.Submission;
import io.chunjun.clients.cluster.Tally;
import io.chunjun.core.connector.Finding;
import io.chunjun.core.connector.Journal;
import io.chunjun.core.connector.ReadOrder;
import io.chunjun.core.connector.ReadTask;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.SplitPlan;
import io.chunjun.core.connector.Subscription;
import io.chunjun.core.connector.TargetTable;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.row.Event;
import io.chunjun.core.sql.Launch;
import io.chunjun.core.transform.Steps;
import io.chunjun.restore.ActiveRun;
import io.chunjun.restore.Announcements;
import io.chunjun.restore.JobIdentity;
import io.chunjun.restore.Origins;
import io.chunjun.restore.StoredRows;
import io.chunjun.restore.Subscriptions;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.Source;

/** A source's splits, each of which goes whole into a sink. */
public final class SplitWork implements Work {
  private final JobIdentity identity;
  private final SourceSide source;
  private final SinkSide sink;
  private final SinkSide.Plan first;
  private final Supplier<List<SourceTable>> arriving;
  private boolean subscribed;

  public SplitWork(JobIdentity identity, SourceSide source, SinkSide sink, SinkSide.Plan first) {
    this.identity = identity;
    this.source = source;
    this.sink = sink;
    this.first = first;
    this.arriving = Suppliers.memoize(() -> sink.arriving(source.tables()));
  }

  public SourceSide source() {
    return source;
  }

  public Steps steps() {
    return sink instanceof TransformingSink transforming ? transforming.steps() : Steps.NONE;
  }

  @Override
  public Origins.Origin originOf(int table) {
    return Origins.Origin.of(
        source.identity(table),
        steps().after(source.coverage(table)),
        first.targets().get(table).columns());
  }

  @Override
  public List<String> readPlaces() {
    return IntStream.range(0, source.tables().size()).mapToObj(source::identity).toList();
  }

  @Override
  public List<Finding> examine() {
    return source.examine();
  }

  @Override
  public FitPolicy policyOf(int table) {
    return first.policy();
  }

  @Override
  public void announce(Announcements announcements) {
    sink.state().ifPresent(state -> announcements.announce(state, targets()));
  }

  @Override
  public void recordOrigins() {
    sink.state()
        .ifPresent(state -> Origins.record(state, targets(), this::originOf, sink.clearsTargets()));
  }

  @Override
  public JobIdentity identity() {
    return identity;
  }

  @Override
  public List<SourceTable> tables() {
    return arriving.get();
  }

  @Override
  public List<TargetTable> targets() {
    return first.targets();
  }

  @Override
  public SinkSide sink() {
    return sink;
  }

  @Override
  public StoredRows.Into writerOf(int table) {
    return StoredRows.Into.of(first, table);
  }

  @Override
  public boolean isEndless() {
    return source.isEndless();
  }

  @Override
  public boolean keepsPosition() {
    return identity.follows();
  }

  @Override
  public boolean isEphemeral() {
    return sink.state().isEmpty() && !identity.follows();
  }

  @Override
  public List<SplitPlan> planNewRun(Attempt attempt) {
    int parallelism = parallelism(attempt.options());
    source.prepare();
    return source.plan(parallelism, orders(first));
  }

  @Override
  public List<Subscription> subscriptions() {
    return source.subscription().stream().toList();
  }

  @Override
  public List<SplitPlan> subscribe(
      Attempt attempt, List<SplitPlan> plans, Optional<String> position) {
    Subscriptions subscriptions = new Subscriptions(attempt.book(), subscriptions());
    return position.map(subscriptions::takeOver).orElseGet(() -> begin(attempt));
  }

  @Override
  public int queueReaders(Attempt attempt) {
    return identity.hasOffsets()
        ? attempt.options().fitted(parallelism(attempt.options()), attempt.notes())
        : 1;
  }

  @Override
  public Optional<Loading> load(
      Attempt attempt, ActiveRun active, ActiveRun.Remainder left, Tally tally) {
    if (left.lanes().isEmpty()) {
      return Optional.empty();
    }
    RunOptions options = attempt.options();
    // Scripts can change the tables, and recovery the write mode.
    SinkSide.Plan plan = sink.plan(source.tables());
    // A job that can keep no position must not go back to one that its source has let go.
    boolean beginsAgain =
        !subscriptions().isEmpty() && !subscribed && !options.reaches(active.book());
    List<ReadTask.Assignment> lanes =
        beginsAgain
            ? Launch.everything(source, begin(attempt), options.rate()).lanes()
            : left.lanes();
    ReadTask task =
        new ReadTask(active.id(), orders(plan), lanes, options.rate(), source.isEndless());
    Source<Event, ?, ?> events = attempt.suited(source.source(task));
    int wished =
        identity.hasOffsets() ? lanes.size() : Math.min(parallelism(options), lanes.size());
    int parallelism =
        needsReaderForEachTable() || identity.hasOffsets()
            ? wished
            : options.fitted(wished, attempt.notes());
    Journal journal = options.reaches(active.book()) ? left.journal() : Journal.NONE;
    return Optional.of(
        new Loading(
            Submission.Pipeline.chain(events, plan.sink().apply(journal), parallelism),
            active.id(),
            source.tables(),
            tally));
  }

  @Override
  public List<String> finish(ActiveRun active, Journal.Totals totals) {
    return active.book().positions();
  }

  private int parallelism(RunOptions options) {
    int tables = source.tables().size();
    int most = Math.min(first.mostWriters(), Cluster.MOST_PARALLELISM);
    if (source.isEndless() && tables > most) {
      throw new RefusedException(
          "An endless job needs a writer for each of its "
              + tables
              + " tables, and this one can have "
              + most
              + ". Split it into several jobs.");
    }
    if (identity.hasOffsets()) {
      return Math.min(Math.min(options.parallelism(), most), source.mostReaders());
    }
    return needsReaderForEachTable() ? tables : Math.min(options.parallelism(), most);
  }

  private boolean needsReaderForEachTable() {
    return source.isEndless() && subscriptions().isEmpty();
  }

  private List<SplitPlan> begin(Attempt attempt) {
    subscribed = true;
    return new Subscriptions(attempt.book(), subscriptions())
        .begin(
            (i, name) ->
                subscriptions()
                    .get(i)
                    .begin(name, parallelism(attempt.options()), orders(first).get(i)));
  }

  private static List<ReadOrder> orders(SinkSide.Plan plan) {
    return plan.targets().stream().map(TargetTable::order).toList();
  }
}
