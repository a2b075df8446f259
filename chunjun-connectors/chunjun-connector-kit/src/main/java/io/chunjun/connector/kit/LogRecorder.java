package io.chunjun.connector.kit;

import static org.awaitility.Awaitility.await;

import io.chunjun.core.catalog.TableName;
import io.chunjun.core.json.Json;
import io.chunjun.core.log.Layout;
import io.chunjun.core.log.LogJson;
import io.chunjun.core.log.LogListener;
import io.chunjun.core.log.LogReader;
import io.chunjun.core.log.LogTask;
import io.chunjun.core.log.TableEvent;
import io.chunjun.core.log.TableFilter;
import io.chunjun.core.log.Unchanged;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.row.ValueText;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Writes down what a log's reader tells, as lines such as {@code +I item 1|a}. It keeps the layouts
 * and the position, so that another reader can go on from there.
 */
public final class LogRecorder implements LogListener {
  private final Map<TableName, Layout> layouts = new LinkedHashMap<>();
  private final TableFilter filter;
  private final List<String> lines = new ArrayList<>();
  private final List<TableEvent> events = new ArrayList<>();
  private final List<Map.Entry<TableName, RowBatch>> uncommitted = new ArrayList<>();
  private String position;

  public LogRecorder(String position, List<Layout> tables, TableFilter filter) {
    this.position = position;
    this.filter = filter;
    tables.forEach(layout -> layouts.put(layout.name(), layout));
  }

  /** The task of a reader that goes on from here. */
  public LogTask task() {
    uncommitted.clear();
    return new LogTask(position, List.copyOf(layouts.values()), filter, Set.of());
  }

  /** Polls until there are so many lines or more, and takes all of them. */
  public List<String> take(LogReader reader, int count) {
    await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(1))
        .atMost(Duration.ofMinutes(2))
        .until(
            () -> {
              reader.poll(this);
              return lines.size() >= count;
            });
    return take();
  }

  /** Takes the lines that there are. */
  public List<String> take() {
    List<String> taken = List.copyOf(lines);
    lines.clear();
    return taken;
  }

  public String position() {
    return position;
  }

  public List<TableEvent> events() {
    return List.copyOf(events);
  }

  @Override
  public void begin(String at, Instant time) {}

  @Override
  public RowBatch change(Layout table) {
    RowBatch batch = RowBatch.of(table.columns());
    uncommitted.add(Map.entry(table.name(), batch));
    return batch;
  }

  @Override
  public void cascades(boolean acted) {}

  @Override
  public void reached(String at, Instant time) {
    uncommitted.forEach(change -> record(change.getKey(), change.getValue()));
    uncommitted.clear();
    position = at;
  }

  @Override
  public void tables(List<TableEvent> happened, String at, Instant time) {
    reached(at, time);
    for (TableEvent event : happened) {
      events.add(event);
      lines.add(event.getClass().getSimpleName() + " " + event.name());
      if (!(event instanceof TableEvent.Truncated)) {
        layouts.remove(event.name());
      }
      if (event instanceof TableEvent.Created created) {
        keep(created.layout());
      } else if (event instanceof TableEvent.Altered altered) {
        keep(altered.layout());
      }
    }
  }

  @Override
  public void caughtUp() {}

  @Override
  public boolean wantsMore() {
    return true;
  }

  /** It goes through its stored form, as in a job. */
  private void keep(Layout layout) {
    layouts.put(layout.name(), LogJson.layout(Json.parse(LogJson.of(layout).toString())));
  }

  private void record(TableName table, RowBatch batch) {
    for (int row = 0; row < batch.size(); row++) {
      StringJoiner line =
          new StringJoiner("|", batch.kind(row).shortString() + " " + table + " ", "");
      for (int column = 0; column < batch.width(); column++) {
        line.add(shown(batch.column(column).get(row)));
      }
      lines.add(line.toString());
    }
  }

  private static String shown(@Nullable Object value) {
    if (value == Unchanged.VALUE) {
      return "UNCHANGED";
    }
    return value == null ? "NULL" : ValueText.of(value);
  }
}
