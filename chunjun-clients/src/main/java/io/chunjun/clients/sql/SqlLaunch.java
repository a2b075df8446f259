package io.chunjun.clients.sql;

import io.chunjun.clients.cluster.Tally;
import io.chunjun.clients.job.ConnectorUse;
import io.chunjun.clients.job.Role;
import io.chunjun.clients.run.Run;
import io.chunjun.clients.run.RunOptions;
import io.chunjun.core.connector.Connector;
import io.chunjun.core.connector.Declaration;
import io.chunjun.core.connector.Finding;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.RateLimit;
import io.chunjun.core.connector.ReadOrder;
import io.chunjun.core.connector.ReadTask;
import io.chunjun.core.connector.Rejects;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.Subscription;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.flink.BatchSink;
import io.chunjun.core.option.Options;
import io.chunjun.core.plugin.Connectors;
import io.chunjun.core.sql.Launch;
import io.chunjun.restore.ActiveRun;
import io.chunjun.restore.RunBook;
import io.chunjun.restore.ScanPositions;
import io.chunjun.restore.StoredRows;
import io.chunjun.restore.Subscriptions;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * The launcher, as a SQL job's tables see it. The job is translated twice: first to learn its scans
 * and sinks, from which its run is found, and then to bind them to that run.
 */
final class SqlLaunch implements Launch {
  private final Run run;
  private final Connectors connectors;
  private final @Nullable ZoneId zone;
  private final SqlSinks sinks = new SqlSinks();
  private final List<Read> reads = new ArrayList<>();
  private final List<Subscribed> subscribed = new ArrayList<>();
  private final Set<String> consumed = new HashSet<>();
  private final Set<String> files = new HashSet<>();
  private final Set<Integer> retracted = new HashSet<>();
  private final Map<List<Object>, ConnectorUse> used = new LinkedHashMap<>();
  private final List<Start> starts = new ArrayList<>();
  private final List<End> ends = new ArrayList<>();
  private @Nullable Binding binding;
  private @Nullable UnaryOperator<SinkSide> diversion;
  private int scansBound;
  private int subscriptionsBound;
  private int sinksBound;

  /**
   * One scan.
   *
   * @param places one for each of its tables, as are the labels
   * @param cursor all that decides what its positions mean; empty if it has none
   */
  record Read(
      String name,
      List<String> labels,
      List<String> places,
      long estimatedRows,
      String cursor,
      Runnable prepare,
      Supplier<List<Finding>> examine) {}

  /** A scan that must begin in its source's system. */
  record Subscribed(Subscription subscription, int parallelism) {}

  /** The run that the job is bound to. */
  record Binding(
      ActiveRun active, ActiveRun.Remainder left, RunOptions options, ScanPositions positions) {}

  SqlLaunch(Run run, Connectors connectors, @Nullable ZoneId zone) {
    this.run = run;
    this.connectors = connectors;
    this.zone = zone;
  }

  /**
   * From now on the job changes nothing: each sink gives way to another, and no reader runs a
   * script.
   */
  SqlLaunch diverted(@Nullable UnaryOperator<SinkSide> to) {
    diversion = to;
    return this;
  }

  SqlSinks sinks() {
    return sinks;
  }

  List<Read> reads() {
    return reads;
  }

  List<Start> starts() {
    return starts;
  }

  List<End> ends() {
    return ends;
  }

  List<Subscribed> subscribed() {
    return subscribed;
  }

  List<Subscription> subscriptions() {
    return subscribed.stream().map(Subscribed::subscription).toList();
  }

  /** The files that its scans read. */
  Set<String> files() {
    return files;
  }

  /** Whether a scan reads what cannot be read again. */
  boolean consumes() {
    return !consumed.isEmpty();
  }

  /**
   * The sinks whose query can take rows back. An update can, as when it no longer passes a filter.
   */
  Set<Integer> retracted() {
    return retracted;
  }

  void bind(Binding to) {
    binding = to;
  }

  /**
   * The ledger keys of a scan's positions, one for each of its tables. Equal scans are numbered.
   */
  List<String> cursorKeys(int scan) {
    Read read = reads.get(scan);
    long earlier =
        reads.stream()
            .limit(scan)
            .filter(other -> other.places.equals(read.places) && other.cursor.equals(read.cursor))
            .count();
    return read.cursor.isEmpty()
        ? List.of()
        : IntStream.range(0, read.places.size())
            .mapToObj(
                i ->
                    ScanPositions.keyOf(
                        read.labels.get(i),
                        read.places.get(i) + read.cursor + earlier,
                        sinks.places()))
            .toList();
  }

  @Override
  public JobContext context(int channels) {
    return run.context(channels, zone);
  }

  @Override
  public void uses(Connector connector, Options options) {
    connectors.use(connector, options);
  }

  @Override
  public void reads(Connector connector, Options options) {
    note(new ConnectorUse(Role.READER, connector, options, null));
  }

  @Override
  public void writes(Connector connector, Options options, Declaration table) {
    note(new ConnectorUse(Role.WRITER, connector, options, table));
  }

  /** Each table once, the readers first. */
  List<ConnectorUse> used() {
    return used.values().stream().sorted(Comparator.comparing(ConnectorUse::role)).toList();
  }

  private void note(ConnectorUse use) {
    used.putIfAbsent(List.of(use.role(), use.options().path(), use.options().canonical()), use);
  }

  @Override
  public Scan scan(String table, SourceSide source, int parallelism) {
    Binding bound = binding;
    return bound == null
        ? firstScan(table, source, parallelism)
        : boundScan(bound, source, parallelism);
  }

  @Override
  public void offer(Start scan) {
    starts.add(scan);
  }

  @Override
  public void offer(End sink) {
    ends.add(sink);
  }

  /** While the job is first planned, a scan is only noted. */
  private Scan firstScan(String table, SourceSide source, int parallelism) {
    List<SourceTable> tables = source.tables();
    long rows =
        tables.stream().anyMatch(each -> each.estimatedRows() < 0)
            ? -1
            : tables.stream().mapToLong(SourceTable::estimatedRows).sum();
    if (source.subscription().filter(Subscription::consumes).isPresent()
        && !consumed.add(source.identity(0))) {
      throw new RefusedException(
          "The job reads "
              + tables.get(0).label()
              + " twice, and two reads can take messages from each other. Declare one table for"
              + " it, and use that without hints or LIMIT.");
    }
    reads.add(
        new Read(
            table,
            tables.stream().map(SourceTable::label).toList(),
            IntStream.range(0, tables.size()).mapToObj(source::identity).toList(),
            rows,
            source
                .following()
                .map(following -> following.cursor() + " " + following.selection())
                .orElse(""),
            diversion == null ? source::prepare : () -> {},
            () -> {
              try (source) {
                return source.examine();
              }
            }));
    files.addAll(source.files());
    source.subscription().ifPresent(found -> subscribed.add(new Subscribed(found, parallelism)));
    return new Scan(
        new ReadTask(
            "",
            Collections.nCopies(tables.size(), ReadOrder.ANY),
            List.of(),
            RateLimit.NONE,
            source.isEndless()),
        PositionKeeper.NONE,
        Rejects.NONE,
        0);
  }

  private Scan boundScan(Binding bound, SourceSide source, int parallelism) {
    int scan = scansBound++;
    List<String> keys = cursorKeys(scan);
    ReadTask all =
        source.subscription().isPresent()
            ? Launch.everything(
                source,
                List.of(
                    new Subscriptions(bound.active.book(), subscriptions())
                        .plans()
                        .get(subscriptionsBound++)),
                bound.options.rate())
            : Launch.everything(source, parallelism, bound.options.rate());
    List<ReadTask.Assignment> lanes =
        all.lanes().stream()
            .map(
                lane ->
                    keys.isEmpty()
                        ? lane
                        : new ReadTask.Assignment(
                            lane.lane(),
                            lane.split(),
                            bound.positions.positionOf(keys.get(lane.lane().table())).orElse(null)))
            .toList();
    boolean keeps =
        !keys.isEmpty() && !source.isEndless() && bound.options.reaches(bound.active.book());
    BatchSink first =
        sinks
            .kept()
            .boxed()
            .findFirst()
            .map(kept -> StoredRows.Into.of(sinks.firstPlan(kept), 0).sink())
            .orElse(null);
    return new Scan(
        new ReadTask(bound.active.id(), all.orders(), lanes, all.limit(), all.endless()),
        keeps ? bound.positions.keeper(bound.active.id(), keys, first) : PositionKeeper.NONE,
        bound.options.reaches(bound.active.book())
            ? bound.active.rejects(bound.options.errors().rows(), first)
            : Rejects.NONE,
        Tally.ofScan(scan));
  }

  @Override
  public Write write(
      SourceTable declared, Supplier<SinkSide> opener, ChangelogMode changes, Recovery recovery) {
    Binding bound = binding;
    if (bound == null) {
      SinkSide side = diversion == null ? opener.get() : diversion.apply(opener.get());
      if (!changes.containsOnly(RowKind.INSERT) && side.state().isPresent()) {
        retracted.add(sinks.declared().size());
      }
      return new Write(sinks.add(declared, side), false, null, 0);
    }
    int table = sinksBound++;
    RunBook book = bound.active.book();
    boolean journals = sinks.stateOf(table).isPresent() && bound.options.reaches(book);
    // After a crash the query can take another course, and never delete a row that it had written.
    boolean repeatable = sinks.isIdempotent(table) && !retracted.contains(table);
    return new Write(
        sinks.planAgain(table),
        journals && book.isInTarget() && !repeatable,
        journals ? bound.left.journalOf(table) : null,
        table);
  }
}
