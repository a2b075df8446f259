package io.chunjun.connector.mysql.log;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** What a transaction did: its statements and rows events, and which of them it took back. */
final class Work implements AutoCloseable {
  private final EventBuffer events = new EventBuffer();
  private final Map<String, Long> savepoints = new HashMap<>();

  /** From the step before each stretch that was rolled back to its last step. */
  private final NavigableMap<Long, Long> undone = new TreeMap<>();

  private long steps;

  EventBuffer events() {
    return events;
  }

  void addTableMap(LogEvent event) {
    events.add(event, steps);
  }

  void add(LogEvent event) {
    events.add(event, ++steps);
  }

  /** Counts a rows event that is not kept, so that steps do not depend on the filter. */
  void leaveOut() {
    steps++;
  }

  void savepoint(String name) {
    savepoints.put(name, steps);
  }

  /** A savepoint from before the first write is not logged. */
  void rollBackTo(String name) {
    undoAfter(savepoints.getOrDefault(name, 0L));
  }

  void rollBack() {
    undoAfter(0);
  }

  boolean isUndone(long step) {
    Map.Entry<Long, Long> stretch = undone.lowerEntry(step);
    return stretch != null && step <= stretch.getValue();
  }

  @Override
  public void close() {
    events.close();
  }

  private void undoAfter(long step) {
    undone.tailMap(step, true).clear();
    undone.put(step, steps);
  }
}
