package io.chunjun.clients.verify;

import com.google.common.hash.HashCode;
import io.chunjun.core.row.Boxes;
import io.chunjun.core.row.RowBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of both sides that have one key or, without a key, the same values. */
final class Group {
  static final int BYTES_BESIDE_ROW = 400;

  private final int comparison;
  private final HashCode identity;
  private final List<Version> sources = new ArrayList<>(1);
  private final List<Version> targets = new ArrayList<>(1);

  /** One side's equal rows. A value can be a {@link Misfit}. */
  record Version(HashCode hash, List<@Nullable Object> values, long count) {}

  Group(int comparison, HashCode identity) {
    this.comparison = comparison;
    this.identity = identity;
  }

  int comparison() {
    return comparison;
  }

  HashCode identity() {
    return identity;
  }

  List<Version> of(boolean source) {
    return source ? sources : targets;
  }

  /** Any of its rows, of which the key is good for all. */
  List<@Nullable Object> anyRow() {
    return (sources.isEmpty() ? targets : sources).get(0).values;
  }

  void add(boolean source, HashCode hash, RowBatch rows, int row) {
    List<Version> own = of(source);
    for (int i = 0; i < own.size(); i++) {
      if (own.get(i).hash.equals(hash)) {
        own.set(i, new Version(hash, own.get(i).values, own.get(i).count + 1));
        return;
      }
    }
    List<@Nullable Object> values =
        of(!source).stream()
            .filter(other -> other.hash.equals(hash))
            .findFirst()
            .map(Version::values)
            .orElseGet(() -> valuesOf(rows, row));
    own.add(new Version(hash, values, 1));
  }

  /** The rows of one side that the other lacks. */
  List<Version> surplus(boolean source) {
    Map<HashCode, Long> others = counts(!source);
    return of(source).stream()
        .map(
            own -> new Version(own.hash, own.values, own.count - others.getOrDefault(own.hash, 0L)))
        .filter(left -> left.count > 0)
        .toList();
  }

  Map<HashCode, Long> counts(boolean source) {
    return of(source).stream().collect(Collectors.toMap(Version::hash, Version::count));
  }

  long rows(boolean source) {
    return of(source).stream().mapToLong(Version::count).sum();
  }

  boolean isEqual() {
    return counts(true).equals(counts(false));
  }

  /** A group of one's source rows and another's target rows. */
  static Group of(Group sources, Group targets) {
    Group both = new Group(sources.comparison, sources.identity);
    both.sources.addAll(sources.sources);
    both.targets.addAll(targets.targets);
    return both;
  }

  /** Roughly what it takes of the heap. */
  long weight() {
    return Stream.concat(sources.stream(), targets.stream())
        .mapToLong(
            version ->
                BYTES_BESIDE_ROW
                    + version.values.stream()
                        .mapToLong(value -> value == null ? 0 : Boxes.weight(value))
                        .sum())
        .sum();
  }

  private static List<@Nullable Object> valuesOf(RowBatch rows, int row) {
    List<@Nullable Object> values = new ArrayList<>(rows.width());
    for (int column = 0; column < rows.width(); column++) {
      values.add(rows.column(column).get(row));
    }
    return values;
  }
}
