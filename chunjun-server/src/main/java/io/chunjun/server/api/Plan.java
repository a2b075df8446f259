package io.chunjun.server.api;

import io.chunjun.server.discovery.End;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The wizard's choices.
 *
 * @param ifExists for a sync's tables that have rows; for other jobs, "upsert" or else appending
 * @param badRows how many a run may set aside
 */
public record Plan(
    String name,
    @Nullable End source,
    @Nullable End target,
    List<OfTable> tables,
    @Nullable Mode mode,
    String ifExists,
    long badRows,
    int parallelism) {
  /** How the source is read. */
  public enum Mode {
    ONCE,
    POLLING,
    LOG
  }

  /** {@code types} has the columns whose types the user has changed. */
  public record OfTable(String name, Map<String, String> types, List<String> key, String cursor) {}
}
