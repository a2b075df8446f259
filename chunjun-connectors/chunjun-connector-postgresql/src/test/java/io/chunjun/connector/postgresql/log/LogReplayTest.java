package io.chunjun.connector.postgresql.log;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.jdbc.read.Cuts;
import io.chunjun.connector.postgresql.PostgresSession;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.connector.ReaderFactory;
import io.chunjun.core.log.Layout;
import io.chunjun.core.log.LogListener;
import io.chunjun.core.log.LogStart;
import io.chunjun.core.log.LogTask;
import io.chunjun.core.log.TableEvent;
import io.chunjun.core.row.RowBatch;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A copy that is kept by the log's word alone ends equal to its source, under random rows, schema
 * changes and restarts, with the reader sometimes close behind and sometimes far.
 */
@Tag("slow")
class LogReplayTest extends LogFixture {
  private static final TableName TABLE = TableName.of("t");
  private static final int STATEMENTS = 600;

  /** By key, each row's cells by their column's id. */
  private final Map<Object, Map<Integer, Object>> copy = new HashMap<>();

  private final List<RowBatch> uncommitted = new ArrayList<>();
  private final List<TableEvent> events = new ArrayList<>();
  private final List<String> columns = new ArrayList<>(List.of("c0"));
  private Layout layout;
  private String position;
  private String cut;
  private boolean inCopy;
  private int names;
  private int alterations;

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void theCopyEndsEqualToItsSource(long seed) throws Exception {
    Random random = new Random(seed);
    db.sql(
        seed % 3 == 0
            ? "create table t (id int primary key, c0 int) partition by hash (id);"
                + LogSchemaTest.each(
                    List.of("0", "1"),
                    "create table p# partition of t for values with (modulus 2, remainder #);")
            : "create table t (id int primary key, c0 int"
                + (seed % 3 == 1 ? ", toasted text)" : ")"));
    position = log.start(new LogStart.Snapshot());
    copyAgain();
    restart();
    Connection writer = connect();
    for (int round = 0; round < STATEMENTS / 20; round++) {
      List<String> statements = Stream.generate(() -> statement(random)).limit(20).toList();
      Future<?> writes =
          ForkJoinPool.commonPool()
              .submit(
                  () -> {
                    for (String statement : statements) {
                      execute(writer, statement);
                    }
                    return null;
                  });
      if (random.nextBoolean()) {
        until(() -> poll(new Relay(new Keeper())) || writes.isDone());
      }
      writes.get();
      if (random.nextInt(4) == 0) {
        restart();
      }
      if (random.nextBoolean()) {
        catchUp();
      }
    }
    catchUp();
    assertThat(alterations).isPositive();
  }

  private String statement(Random random) {
    String column = columns.get(random.nextInt(columns.size()));
    int id = random.nextInt(30);
    int choice = random.nextInt(200);
    if (choice < 12) {
      String name = "c" + ++names;
      if (choice < 8 || columns.size() == 1) {
        columns.add(name);
        return "alter table t add " + name + " int" + (choice % 2 == 0 ? " default " + id : "");
      }
      columns.remove(column);
      return "alter table t drop " + column;
    } else if (choice < 16) {
      String name = choice == 12 ? "c" + random.nextInt(names + 1) : "c" + ++names;
      if (!columns.contains(name)) {
        columns.set(columns.indexOf(column), name);
        return "alter table t rename " + column + " to " + name;
      }
    }
    return switch (choice) {
      case 16 -> "alter table t alter " + column + " type int using " + column + " + 1";
      case 17 -> "vacuum full t";
      case 18 -> "truncate t";
      case 19 -> "alter table t alter " + column + " drop default";
      case 20 -> "create index on t (" + column + ")";
      default ->
          choice < 50
              ? "delete from t where id = " + id
              : "insert into t (id, %s) values (%d, %d) on conflict (id) do update set %1$s = %3$d"
                  .formatted(column, id, choice);
    };
  }

  private void catchUp() throws SQLException {
    String end = log.end();
    Relay relay = new Relay(new Keeper());
    until(() -> !poll(relay) && relay.isLevel() && log.readers().isAtOrBefore(end, relay.idleAt()));
    assertThat(String.join("|", layout.table().columnNames()))
        .isEqualTo(
            db.sql(
                "select string_agg(attname, '|' order by attnum) from pg_attribute where attrelid ="
                    + " 't'::regclass and attnum > 0 and not attisdropped"));
    assertThat(copy.values())
        .map(
            row ->
                layout.ids().stream()
                    .map(id -> Objects.toString(row.get(id), "NULL"))
                    .collect(joining("|")))
        .containsExactlyInAnyOrderElementsOf(db.sql("table t").lines().toList());
  }

  /** Returns whether there were events, after which a new reader goes on. */
  private boolean poll(LogListener listener) throws SQLException {
    reader.poll(listener);
    if (events.isEmpty()) {
      return false;
    }
    for (TableEvent event : events) {
      if (event instanceof TableEvent.Altered altered) {
        alterations++;
        layout = altered.layout();

        copy.values().forEach(row -> row.putAll(altered.fills()));
      } else if (event instanceof TableEvent.Truncated) {
        copy.clear();
        cut = position;
      } else {
        assertThat(event).isInstanceOf(TableEvent.Unclear.class);
        copyAgain();
      }
    }
    events.clear();
    restart();
    return true;
  }

  private void restart() {
    uncommitted.clear();
    read(new LogTask(position, List.of(layout), PUBLIC, Set.of()));
    reader.acknowledge(position);
  }

  /** It reads the table as it was captured, or starts over. */
  private void copyAgain() throws SQLException {
    layout = log.capture(List.of(TABLE), layout == null ? Map.of() : Map.of(TABLE, layout)).get(0);
    RowBatch rows = RowBatch.of(layout.columns());
    Cuts cuts = new SlotCuts(access());
    boolean unchanged;
    try (ReaderFactory.SharedView view = cuts.share(List.of("t"));
        PostgresSession session = access().read()) {
      TableState state = TableState.of(layout);
      unchanged = new LogCatalog(session, access()).stamp(state.oid()).equals(state.stamp());
      cut = cuts.begin(session, layout.table(), Cuts.Need.REQUIRED, view.tokens()).orElseThrow();
      session.reading().begin(view.tokens().get(Cuts.SNAPSHOT));
      if (unchanged) {
        assertThat(session.reading().open("table t", layout.columns()).fill(rows)).isFalse();
      }
    }
    copy.clear();
    apply(rows);
    if (!unchanged) {
      copyAgain();
    }
  }

  private void apply(RowBatch rows) {
    for (int row = 0; row < rows.size(); row++) {
      Map<Integer, Object> cells = new HashMap<>();
      for (int column = 0; column < rows.width(); column++) {
        cells.put(layout.ids().get(column), rows.column(column).get(row));
      }
      if (rows.retracts(row)) {
        assertThat(copy.remove(rows.column(0).get(row))).as("the row that goes").isNotNull();
      } else {
        assertThat(copy.put(rows.column(0).get(row), cells)).as("a row of the new key").isNull();
      }
    }
  }

  private final class Keeper implements LogListener {
    @Override
    public void begin(String at, Instant time) {
      inCopy = log.readers().isAtOrBefore(at, cut);
    }

    @Override
    public RowBatch change(Layout table) {
      RowBatch batch = RowBatch.of(table.columns());
      if (!inCopy) {
        uncommitted.add(batch);
      }
      return batch;
    }

    @Override
    public void cascades(boolean acted) {}

    @Override
    public void reached(String at, Instant time) {
      assertThat(log.readers().isAtOrBefore(position, at)).isTrue();
      uncommitted.forEach(LogReplayTest.this::apply);
      uncommitted.clear();
      position = at;
    }

    @Override
    public void tables(List<TableEvent> happened, String at, Instant time) {
      reached(at, time);
      events.addAll(happened);
    }

    @Override
    public void caughtUp() {}

    @Override
    public boolean wantsMore() {
      return events.isEmpty();
    }
  }
}
