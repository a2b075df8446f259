package io.chunjun.core.sql;

import io.chunjun.core.connector.CheckpointJournal;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.Journal;
import io.chunjun.core.connector.Ledger;
import io.chunjun.core.connector.RateLimit;
import io.chunjun.core.connector.ReadOrder;
import io.chunjun.core.connector.ReadTask;
import io.chunjun.core.connector.Rejects;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.SplitPlan;
import io.chunjun.core.connector.Subscription;
import io.chunjun.core.connector.TargetState;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.fit.Rejection;
import io.chunjun.core.json.Json;
import io.chunjun.core.row.Event;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.types.RowKind;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A job that Flink's own tools submit. Nothing runs before or after it. */
final class PlainFlink implements Launch {
  private static final Logger LOG = LoggerFactory.getLogger(PlainFlink.class);

  @Override
  public JobContext context(int channels) {
    return new JobContext(channels, null, LOG::warn, LOG::warn);
  }

  @Override
  public Scan scan(String table, SourceSide source, int parallelism) {
    source.prepare();
    ReadTask task =
        source
            .subscription()
            .map(
                subscription ->
                    Launch.everything(source, List.of(begin(table, subscription)), RateLimit.NONE))
            .orElseGet(() -> Launch.everything(source, parallelism, RateLimit.NONE));
    return new Scan(task, PositionKeeper.NONE, Rejects.NONE, 0);
  }

  @Override
  public Write write(
      SourceTable declared, Supplier<SinkSide> opener, ChangelogMode changes, Recovery recovery) {
    try (SinkSide sink = opener.get()) {
      SinkSide.Plan plan = sink.plan(List.of(declared));
      if (!sink.before().isEmpty() || !sink.after().isEmpty()) {
        throw new RefusedException(
            "Table "
                + declared.label()
                + " has pre-sql, post-sql or another step before or after its rows, which only"
                + " \"chunjun run\" can run exactly once. Use that, or remove them.");
      }
      Optional<TargetState> target =
          sink.state()
              .filter(state -> !state.isIdempotent() || !changes.containsOnly(RowKind.INSERT));
      if (target.isEmpty()) {
        return new Write(plan, false, null, 0);
      }
      Optional<String> obstacle =
          recovery == Recovery.NOTHING
              ? Optional.of("the job takes no aligned, exactly-once checkpoints")
              : target.get().createLedger();
      obstacle.ifPresent(
          why -> LOG.warn("A restart can leave surplus rows in {}: {}.", declared.label(), why));
      return obstacle.isPresent()
          ? new Write(plan, false, null, 0)
          : new Write(plan, true, new OwnJournal(UUID.randomUUID().toString()), 0);
    }
  }

  /** It is one split, as several could not be put in order without checkpoints. */
  private static SplitPlan begin(String table, Subscription subscription) {
    if (subscription.holdsResources()) {
      throw new RefusedException(
          "The server of table "
              + table
              + " keeps its log for each job, and only \"chunjun run\" can tell a new job from a"
              + " restored one. Use that.");
    }
    String name = UUID.randomUUID().toString().replace("-", "");
    subscription.check(name);
    return subscription.begin(name, 1, new ReadOrder(0, true, false));
  }

  /**
   * One ledger entry for a sink, which its restored successors take over. No bad row is allowed.
   */
  private record OwnJournal(String run) implements CheckpointJournal {
    private static final String COMPLETE = "complete";

    @Override
    public long mostDirty() {
      return 0;
    }

    @Override
    public Resumed open(String firstRun, Supplier<Ledger> ledger) {
      String key = "flink/" + firstRun;
      Optional<Ledger.Entry> entry = ledger.get().get(key);
      AtomicLong revision = new AtomicLong(entry.map(Ledger.Entry::revision).orElse(Ledger.ABSENT));
      String position =
          entry.map(stored -> Json.parse(stored.text()).text("position")).orElse(START);
      return new Resumed(
          position.equals(COMPLETE) ? null : position,
          (lane, open) -> {
            open.get().swap(key, revision.getAndIncrement(), "");
            return new Journal.Transaction() {
              @Override
              public void reject(Rejection rejection) {
                throw rejection.overLimit(0);
              }

              @Override
              public void commit(Event.SplitEnd end, Journal.Totals totals, Runnable commitRows) {
                Event.Position reached = end.position();
                open.get()
                    .swap(
                        key,
                        revision.getAndIncrement(),
                        new Json()
                            .with("format", 1)
                            .with("position", reached == null ? COMPLETE : reached.state())
                            .toString());
                commitRows.run();
              }
            };
          });
    }
  }
}
