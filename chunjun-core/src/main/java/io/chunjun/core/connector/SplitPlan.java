package io.chunjun.core.connector;

import java.util.List;

/**
 * How one table is cut. The plan is stored before any row moves, so that a resumed run reads the
 * same splits.
 *
 * @param splits one text for each, which only the connector understands
 * @param stable false if a row can be in another split when the table is read again
 */
public record SplitPlan(List<String> splits, boolean stable) {
  /** One split. A connector whose plans can be unstable must read "" as the whole table. */
  public static final SplitPlan WHOLE = new SplitPlan(List.of(""), true);
}
