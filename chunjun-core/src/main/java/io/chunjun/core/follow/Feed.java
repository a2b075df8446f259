package io.chunjun.core.follow;

import static java.util.Objects.requireNonNull;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.fit.RowFitter;
import io.chunjun.core.log.Layout;
import java.io.Serializable;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;

/**
 * A followed table, and where its changes go.
 *
 * @param columns the target's name for each of the layout's columns that it gets, by position
 * @param complete whether the target has all of the table's rows, so that a missing one is a fault
 */
public record Feed(
    Layout layout,
    Table target,
    Map<Integer, String> columns,
    Overlap overlap,
    WritePolicy policy,
    boolean complete)
    implements Serializable {

  /** Refuses columns that cannot be paired, whatever their values. */
  public void check(FitPolicy fit) {
    List<Integer> positions = List.copyOf(columns.keySet());
    RowFitter.check(
        target.name().toString(),
        positions.stream().map(this::source).toList(),
        positions.stream().map(this::target).toList(),
        fit);
  }

  Column source(int position) {
    // Only UTC's clocks show every instant once.
    return layout.columns().get(position).shownIn(ZoneOffset.UTC);
  }

  Column target(int position) {
    return target.column(requireNonNull(columns.get(position))).orElseThrow();
  }

  List<Integer> positionsOf(List<String> names) {
    return names.stream()
        .map(name -> layout.columns().indexOf(layout.table().column(name).orElseThrow()))
        .toList();
  }
}
