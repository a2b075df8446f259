package io.chunjun.clients.verify;

import com.google.common.collect.Maps;
import io.chunjun.core.connector.Written;
import io.chunjun.core.probe.Coverage;
import io.chunjun.core.transform.Steps;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * How to tell the rows of a target that its job covers.
 *
 * @param coverage as it holds after the job's steps
 * @param isLost whether the steps can change a column by which the job's rows are known
 */
record Cover(Coverage coverage, Asked asked, boolean isLost) {
  static final Cover WHOLE = new Cover(Coverage.WHOLE, new Asked(false, false), false);

  /**
   * What must hold in the source for a row that only the target has to be extra.
   *
   * @param key that it lacks the row's key
   * @param filter that the row meets its filter
   */
  record Asked(boolean key, boolean filter) implements Serializable {
    boolean anything() {
      return key || filter;
    }
  }

  static Cover of(Pairing pairing, Pairing.Pair pair, Consumer<String> notes) {
    Written written = pair.written();
    Steps steps = pairing.steps();
    Coverage source = pairing.source().coverage(pair.sources().get(0));
    List<Integer> key = written.key().stream().map(written.listed()::indexOf).toList();
    boolean filters = !source.filter().isEmpty();
    boolean canFilter =
        filters
            && steps.keep(source.filtered())
            && source.filtered().stream()
                .noneMatch(column -> written.listed().get(column).isGenerated());
    // A filter that cannot be put to the target's values still leaves the test of the key.
    boolean needsKey =
        !source.opaque().isEmpty() && key.stream().anyMatch(source.indexed()::contains);
    if (steps.isEmpty()) {
      boolean asks = filters ? canFilter : needsKey;
      return new Cover(source, new Asked(asks, asks), false);
    }
    boolean hasCursor = !pairing.ownRun().isEmpty();
    boolean keepsKey =
        !key.isEmpty()
            && steps.keep(key)
            && pair.sources().stream()
                .allMatch(
                    table -> pairing.source().coverage(table).stored().keySet().containsAll(key));
    if (hasCursor && !keepsKey) {
      notes.accept(
          "The transformers can change the key of "
              + pair.label()
              + ", so a row that has changed since the job's last run shows as extra. Run the job"
              + " first.");
    }
    Map<Integer, String> constants =
        Map.copyOf(Maps.filterKeys(source.constants(), column -> steps.keep(List.of(column))));
    boolean losesFilter = filters && !canFilter;
    // The source also has the keys of rows that a step drops, so those are asked for only at need.
    return new Cover(
        Coverage.opaque(steps.after(source).opaque(), constants),
        new Asked(keepsKey && (hasCursor || losesFilter || needsKey), canFilter),
        losesFilter || constants.size() < source.constants().size());
  }

  /** Whether the job chooses its rows in a way that the target's rows cannot be tested for. */
  boolean isBlind() {
    return !coverage.opaque().isEmpty() && !asked.anything();
  }
}
