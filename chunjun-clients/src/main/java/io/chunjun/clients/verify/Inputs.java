package io.chunjun.clients.verify;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Names;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.transform.Steps;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** All that a task needs in order to read both sides' rows in one shape. */
record Inputs(Side source, Side target, Steps steps, FitPolicy policy, List<Comparison> comparisons)
    implements Serializable {
  /** One side's table of a comparison, by their positions. */
  record Member(int comparison, boolean isSource, int table) implements Serializable {}

  /** The sources, and then the target. */
  List<Member> membersOf(int comparison) {
    Comparison of = comparisons.get(comparison);
    return Stream.concat(
            of.sources().stream().map(table -> new Member(comparison, true, table)),
            Stream.of(new Member(comparison, false, of.scoped())))
        .toList();
  }

  Side sideOf(Member member) {
    return member.isSource ? source : target;
  }

  /** Where a table has a compared column. */
  int columnIn(Member member, int column) {
    Comparison of = comparisons.get(member.comparison);
    if (member.isSource) {
      return of.inSource(column);
    }
    List<Column> columns = target.tables().get(member.table).columns();
    return columns.indexOf(
        Names.match(of.columns().get(column).name(), columns, Column::name).orElseThrow());
  }

  /** The column as its system stores it, if that is how it reaches the comparison. */
  Optional<Column> stored(Member member, int column) {
    int position = columnIn(member, column);
    Side side = sideOf(member);
    return (member.isSource && !steps.isEmpty())
            || !side.coverage().get(member.table).stored().containsKey(position)
        ? Optional.empty()
        : Optional.of(side.tables().get(member.table).columns().get(position));
  }

  boolean isIndexed(Member member, int column) {
    return stored(member, column).isPresent()
        && sideOf(member).coverage().get(member.table).indexed().contains(columnIn(member, column));
  }
}
