package io.chunjun.clients.verify;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.hash.HashCode;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.Condition;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.fit.Misfit;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the rows of some groups again, as they are now: by their keys if an index serves those. */
final class Rereading {
  /** Some databases nest each OR, and limit the depth. */
  private static final int KEYS_IN_QUERY = 200;

  private final Readers readers;
  private final Inputs inputs;
  private final Comparison comparison;
  private final Fingerprints prints;
  private final int number;

  Rereading(Readers readers, int number) {
    this.readers = readers;
    this.inputs = readers.inputs();
    this.number = number;
    this.comparison = inputs.comparisons().get(number);
    this.prints = new Fingerprints(comparison);
  }

  /** Whether a side can be asked for keys without reading all its rows. */
  boolean looksUp(boolean source) {
    FitPolicy policy = inputs.policy();
    boolean changesKeys =
        policy.round() || policy.stripNul() || policy.emptyAsNull() || policy.zeroDateAsNull();
    return !(source && changesKeys)
        && members(source).stream()
            .allMatch(
                member ->
                    comparison.key().stream()
                        .anyMatch(
                            column ->
                                inputs.isIndexed(member, column)
                                    && declared(member, column).isPresent()));
  }

  /** For each group, one with only that side's rows. */
  List<Group> read(boolean source, List<Group> groups) {
    Map<HashCode, Group> fresh = new LinkedHashMap<>();
    groups.forEach(group -> fresh.put(group.identity(), new Group(number, group.identity())));
    for (Inputs.Member member : members(source)) {
      if (looksUp(source)) {
        for (List<Group> some : Lists.partition(groups, KEYS_IN_QUERY)) {
          // A query can give more rows than it asks for, and each must count once.
          Set<HashCode> wanted = some.stream().map(Group::identity).collect(Collectors.toSet());
          add(
              member,
              new Condition.Any(some.stream().flatMap(group -> keysOf(member, group)).toList()),
              Maps.filterKeys(fresh, wanted::contains));
        }
      } else {
        add(member, Condition.ALWAYS, fresh);
      }
    }
    return List.copyOf(fresh.values());
  }

  private void add(Inputs.Member member, Condition condition, Map<HashCode, Group> groups) {
    readers
        .read(member, condition)
        .forEachRemaining(
            chunk -> {
              for (int row = 0; row < chunk.rows().size(); row++) {
                Group group = groups.get(prints.identity(chunk.rows(), row));
                if (group != null) {
                  group.add(member.isSource(), prints.ofRow(chunk.rows(), row), chunk.rows(), row);
                }
              }
            });
  }

  private List<Inputs.Member> members(boolean source) {
    return source
        ? comparison.sources().stream()
            .map(table -> new Inputs.Member(number, true, table))
            .toList()
        : List.of(new Inputs.Member(number, false, comparison.whole()));
  }

  private Stream<Condition> keysOf(Inputs.Member member, Group group) {
    return Stream.of(true, false)
        .flatMap(side -> group.of(side).stream())
        .<Condition>map(
            version ->
                new Condition.All(
                    comparison.key().stream()
                        .flatMap(
                            column -> equal(member, column, version.values().get(column)).stream())
                        .toList()))
        .distinct();
  }

  private Optional<Condition> equal(Inputs.Member member, int column, @Nullable Object given) {
    Object value = given instanceof Misfit misfit ? misfit.value() : given;
    return declared(member, column)
        .map(
            declared -> {
              if (value == null) {
                return new Condition.Missing(declared.name());
              }
              Object bare =
                  value instanceof String text
                      ? Fingerprints.plain(text, Kind.TEXT, comparison.forms().get(column))
                      : value;
              return new Condition.Any(
                  Stream.of(value, bare)
                      .distinct()
                      .<Condition>map(each -> new Condition.Comparison(declared, "=", each))
                      .toList());
            });
  }

  /**
   * The column under the member's name for it, if the member finds all rows with one of its values.
   */
  private Optional<Column> declared(Inputs.Member member, int column) {
    ValueType type = comparison.columns().get(column).type();
    return inputs
        .stored(member, column)
        .flatMap(
            stored ->
                Optional.of(
                        Column.of(
                            stored.name(),
                            type.kind() == Kind.UUID && stored.type().kind() == Kind.UUID
                                ? ValueType.of(Kind.TEXT)
                                : type))
                    .filter(
                        declared ->
                            comparison.forms().get(column) != Fingerprints.Form.LABEL_ORDER
                                && new Condition.Comparison(declared, "=", "").holdsOn(stored)));
  }
}
