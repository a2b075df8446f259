package io.chunjun.clients.verify;

import com.google.common.hash.HashCode;
import io.chunjun.clients.terminal.Figures;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.row.Boxes;
import io.chunjun.core.row.RowBatch;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of both sides that have one key or, without a key, the same values. */
final class Group {
  static final int BYTES_BESIDE_ROW = 600;

  /** They are all in the heap at once. */
  private static final int MOST_VERSIONS = 100_000;

  private final int comparison;
  private final HashCode identity;
  private final Map<HashCode, Version> sources = new LinkedHashMap<>(2);
  private final Map<HashCode, Version> targets = new LinkedHashMap<>(2);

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

  Collection<Version> of(boolean source) {
    return (source ? sources : targets).values();
  }

  /** Any of its rows, of which the key is good for all. */
  List<@Nullable Object> anyRow() {
    return of(!sources.isEmpty()).iterator().next().values;
  }

  void add(boolean source, HashCode hash, RowBatch rows, int row) {
    Map<HashCode, Version> own = source ? sources : targets;
    Version known = own.getOrDefault(hash, (source ? targets : sources).get(hash));
    own.merge(
        hash,
        new Version(hash, known == null ? valuesOf(rows, row) : known.values, 1),
        (old, one) -> new Version(hash, old.values, old.count + 1));
    if (own.size() > MOST_VERSIONS) {
      throw new JobFailedException(
          "Over "
              + Figures.count(MOST_VERSIONS, "different row")
              + " of the "
              + (source ? "source" : "target")
              + " have one key, and cannot be compared. Select the latest row of each key, or name"
              + " another key.");
    }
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
    both.sources.putAll(sources.sources);
    both.targets.putAll(targets.targets);
    return both;
  }

  /** Roughly what it takes of the heap. */
  long weight() {
    return Stream.concat(of(true).stream(), of(false).stream())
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
