package io.chunjun.core.flink;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;

/** One operator's Flink counters, registered as it meets each table. */
final class TableCounters {
  private final MetricGroup group;
  private final Map<Integer, Map<Count, Counter>> byTable = new HashMap<>();

  TableCounters(MetricGroup group) {
    this.group = group;
  }

  void add(int table, Count count, long amount) {
    byTable
        .computeIfAbsent(table, absent -> new EnumMap<>(Count.class))
        .computeIfAbsent(
            count, absent -> group.addGroup(Count.TABLE_GROUP, "" + table).counter(count.metric()))
        .inc(amount);
  }
}
