package io.chunjun.clients.verify;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.probe.Digest;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Chooses the texts by which both sides' databases can hash a comparison's rows. */
final class Digests {
  private static final Set<Kind> EXACT = EnumSet.of(Kind.BOOLEAN, Kind.INTEGER, Kind.DECIMAL);

  private Digests() {}

  /** One for each of its members; nothing if a column has no form that they share. */
  static Optional<List<Digest>> of(Inputs inputs, int comparison) {
    Comparison of = inputs.comparisons().get(comparison);
    List<Inputs.Member> members = inputs.membersOf(comparison);
    List<List<Digest.Cell>> cells =
        members.stream().<List<Digest.Cell>>map(member -> new ArrayList<>()).toList();
    for (int column = 0; column < of.columns().size(); column++) {
      int position = column;
      List<Column> stored =
          members.stream().flatMap(member -> inputs.stored(member, position).stream()).toList();
      if (stored.size() < members.size()) {
        return Optional.empty();
      }
      for (int i = 0; i < members.size(); i++) {
        Optional<Digest.Cell> cell =
            cell(inputs.columnIn(members.get(i), column), stored.get(i), stored, inputs.policy());
        if (cell.isEmpty()) {
          return Optional.empty();
        }
        cells.get(i).add(cell.get());
      }
    }
    return Optional.of(
        cells.stream()
            .map(
                own ->
                    new Digest(
                        own, of.key().isEmpty() ? own : of.key().stream().map(own::get).toList()))
            .toList());
  }

  /** {@code all} are the column in each member, the target's last. */
  private static Optional<Digest.Cell> cell(
      int position, Column own, List<Column> all, FitPolicy policy) {
    Set<Kind> kinds = all.stream().map(column -> column.type().kind()).collect(Collectors.toSet());
    Kind kind = own.type().kind();
    Column target = all.get(all.size() - 1);
    if (EXACT.containsAll(kinds)) {
      int scale =
          all.stream()
              .map(Column::type)
              .filter(type -> type.kind() == Kind.DECIMAL && type.scale() != ValueType.ANY_SCALE)
              .mapToInt(ValueType::scale)
              .max()
              .orElse(0);
      return Optional.of(new Digest.Cell(position, Digest.Form.NUMBER, Math.max(0, scale), 0));
    } else if (kinds.equals(EnumSet.of(Kind.INSTANT, Kind.TIMESTAMP))) {
      return clock(position, own, all, policy);
    } else if (kinds.stream().allMatch(Kind::isText)) {
      // Such a column spells its documents in its own way, so no sum would ever be equal.
      boolean respells =
          target.type().has(Trait.UNIQUE_KEYS) && !all.get(0).type().has(Trait.UNIQUE_KEYS);
      boolean trims =
          target.type().kind() == Kind.TEXT
              && (pads(own) || all.subList(0, all.size() - 1).stream().allMatch(Digests::pads));
      return plain(position, trims ? Digest.Form.TRIMMED_TEXT : Digest.Form.TEXT)
          .filter(any -> !respells);
    } else if (kinds.size() > 1) {
      return Optional.empty();
    }
    return plain(
        position,
        switch (kind) {
          case FLOAT, DOUBLE -> Digest.Form.FLOATING;
          case INSTANT -> Digest.Form.CLOCK;
          case BYTES -> Digest.Form.BYTES;
          default -> Digest.Form.TIME;
        });
  }

  /** Databases differ in what they know of zones, so only a fixed offset is left to them. */
  private static Optional<Digest.Cell> clock(
      int position, Column own, List<Column> all, FitPolicy policy) {
    Set<Optional<ZoneId>> zones =
        all.stream()
            .filter(column -> column.type().kind() == Kind.INSTANT)
            .map(
                column ->
                    Optional.ofNullable(policy.zone() == null ? column.zone() : policy.zone())
                        .map(ZoneId::normalized))
            .collect(Collectors.toSet());
    if (zones.size() > 1 || !(zones.iterator().next().orElse(null) instanceof ZoneOffset offset)) {
      return Optional.empty();
    }
    return own.type().kind() == Kind.INSTANT
        ? Optional.of(new Digest.Cell(position, Digest.Form.CLOCK, 0, offset.getTotalSeconds()))
        : plain(position, Digest.Form.TIME);
  }

  private static boolean pads(Column column) {
    return column.type().kind() == Kind.TEXT && column.type().has(Trait.PADS);
  }

  private static Optional<Digest.Cell> plain(int position, Digest.Form form) {
    return Optional.of(new Digest.Cell(position, form, 0, 0));
  }
}
