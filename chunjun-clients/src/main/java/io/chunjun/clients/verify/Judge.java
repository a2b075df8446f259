package io.chunjun.clients.verify;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.WriteMode;
import io.chunjun.core.fit.Coercion;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.fit.Misfit;
import io.chunjun.core.fit.MisfitException;
import io.chunjun.core.probe.Probe;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what the unequal groups of one comparison mean for its job. */
final class Judge {
  private final int number;
  private final Readers readers;
  private final Comparison comparison;
  private final Fingerprints prints;
  private final List<Integer> key;
  private final Map<List<Object>, Optional<Object>> respelt = new HashMap<>();

  /**
   * The differences in some groups.
   *
   * @param ofOthers how many rows that only the target has are not the job's
   */
  record Verdict(List<Difference> differences, long ofOthers) {}

  Judge(Readers readers, int number) {
    this.number = number;
    this.readers = readers;
    this.comparison = readers.inputs().comparisons().get(number);
    this.prints = new Fingerprints(comparison);
    this.key = comparison.key();
  }

  Verdict of(List<Group> groups) {
    List<Difference> found = new ArrayList<>();
    List<Difference> extra = new ArrayList<>();
    List<Difference> doubled = new ArrayList<>();
    for (Group group : groups) {
      for (Difference each : differences(group)) {
        boolean sharesKey = !key.isEmpty() && !group.of(true).isEmpty();
        (each.type() != Difference.Type.EXTRA ? found : sharesKey ? doubled : extra).add(each);
      }
    }
    List<Difference> covered =
        Stream.concat(covered(extra, key).stream(), covered(doubled, List.of()).stream()).toList();
    return new Verdict(
        Stream.concat(found.stream(), covered.stream())
            .map(each -> each.hindered(comparison.obstacle()))
            .toList(),
        Stream.concat(extra.stream(), doubled.stream()).mapToLong(Difference::count).sum()
            - covered.stream().mapToLong(Difference::count).sum());
  }

  private List<Difference> differences(Group group) {
    if (group.isEqual()) {
      return List.of();
    }
    boolean hasKey =
        !key.isEmpty() && key.stream().allMatch(column -> group.anyRow().get(column) != null);
    List<Group.Version> missing = new ArrayList<>(group.surplus(true));
    List<Group.Version> extra = new ArrayList<>(group.surplus(false));
    boolean isAlone = hasKey && group.rows(false) <= 1;
    boolean arrived = missing.stream().mapToLong(Group.Version::count).sum() < group.rows(true);
    String obstacle =
        hasKey && group.of(true).size() > 1 ? "the source has this key more than once" : "";
    List<Difference> found = new ArrayList<>();
    if (hasKey && !missing.isEmpty() && !extra.isEmpty() && !(arrived && comparison.merges())) {
      Group.Version there = takeOne(extra, 0);
      int nearest =
          IntStream.range(0, missing.size())
              .boxed()
              .min(Comparator.comparingInt(i -> differing(missing.get(i), there).size()))
              .orElseThrow();
      changed(takeOne(missing, nearest), there, isAlone)
          .ifPresent(each -> found.add(each.hindered(obstacle)));
      arrived = true;
    }
    boolean takesOne = hasKey && comparison.merges();
    if (comparison.written().mode() != WriteMode.UPDATE_ONLY && !(takesOne && arrived)) {
      missing.stream()
          .limit(takesOne ? 1 : missing.size())
          .forEach(
              row ->
                  found.add(
                      new Difference(
                              number,
                              Difference.Type.MISSING,
                              row.values(),
                              List.of(),
                              List.of(),
                              takesOne ? 1 : row.count(),
                              isAlone,
                              misfit(row))
                          .hindered(obstacle)));
    }
    extra.forEach(
        row ->
            found.add(
                new Difference(
                    number,
                    Difference.Type.EXTRA,
                    List.of(),
                    row.values(),
                    List.of(),
                    row.count(),
                    isAlone,
                    "")));
    return found;
  }

  private Optional<Difference> changed(Group.Version wanted, Group.Version there, boolean isAlone) {
    List<Integer> columns = differing(wanted, there);
    String obstacle = misfit(wanted);
    if (comparison.written().mode() == WriteMode.IGNORE) {
      obstacle = "the job's write mode leaves a row that is there";
    } else if (!isAlone) {
      obstacle = "the target has this key more than once";
    } else if (!mayReplace(there)) {
      obstacle =
          "it may be another source's row with the same key. A job that upserts replaces it, as"
              + " does --exclusive";
    }
    return columns.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Difference(
                number,
                Difference.Type.CHANGED,
                wanted.values(),
                there.values(),
                columns,
                1,
                isAlone,
                obstacle));
  }

  private boolean mayReplace(Group.Version there) {
    return switch (comparison.replaces()) {
      case ANY_ROW -> true;
      case ROW_WITH_CONSTANTS -> hasConstants(there.values());
      case NO_ROW -> false;
    };
  }

  private List<Integer> differing(Group.Version wanted, Group.Version there) {
    return IntStream.range(0, comparison.columns().size())
        .filter(
            column -> !isStoredAs(column, wanted.values().get(column), there.values().get(column)))
        .boxed()
        .toList();
  }

  private boolean isStoredAs(int column, @Nullable Object wanted, @Nullable Object there) {
    ValueType type = comparison.columns().get(column).type();
    if (prints.same(column, type, wanted, there)
        || (wanted == null && comparison.written().keepsOnNull())) {
      return true;
    }
    // Only the target knows its own spelling of an address, an array or an interval.
    Inputs.Member target = new Inputs.Member(number, false, comparison.whole());
    return wanted instanceof String text
        && there != null
        && (type.kind() == Kind.NATIVE || type.has(Trait.CALENDAR_UNITS))
        && readers.inputs().target().probes() != null
        && respelt
            .computeIfAbsent(
                List.of(column, text),
                absent ->
                    readers
                        .probe(target)
                        .respelt(target.table(), readers.inputs().columnIn(target, column), text))
            .filter(stored -> prints.same(column, type, stored, there))
            .isPresent();
  }

  private String misfit(Group.Version row) {
    for (int column = 0; column < row.values().size(); column++) {
      if (row.values().get(column) instanceof Misfit misfit) {
        return comparison.columns().get(column).name() + ": " + misfit.cause();
      }
    }
    return "";
  }

  /** Whether a row of the target has all the job's constants. */
  boolean hasConstants(List<@Nullable Object> row) {
    return comparison.constants().entrySet().stream()
        .allMatch(
            constant ->
                prints.same(
                    constant.getKey(),
                    comparison.columns().get(constant.getKey()).type(),
                    constant.getValue(),
                    row.get(constant.getKey())));
  }

  /**
   * {@code unused} are the columns of a key that the source must not have; none for no such test.
   */
  private List<Difference> covered(List<Difference> extra, List<Integer> unused) {
    if (comparison.extras() == Comparison.Extras.OF_OTHERS) {
      return List.of();
    }
    List<Difference> covered = extra.stream().filter(row -> hasConstants(row.target())).toList();
    List<Integer> asked = comparison.asked().key() ? unused : List.of();
    for (int source :
        comparison.asked().filter() || !asked.isEmpty()
            ? comparison.sources()
            : List.<Integer>of()) {
      covered = orphans(new Inputs.Member(number, true, source), covered, asked);
    }
    return covered.stream().map(row -> row.hindered(comparison.doubt())).toList();
  }

  /**
   * A row whose key the source still has is an older version, which some other run will replace.
   */
  private List<Difference> orphans(
      Inputs.Member source, List<Difference> rows, List<Integer> unused) {
    Inputs inputs = readers.inputs();
    boolean byKey = !comparison.asked().filter();
    List<Integer> storedKey =
        unused.stream()
            .filter(
                column -> !inputs.steps().isEmpty() || inputs.stored(source, column).isPresent())
            .map(comparison::inSource)
            .toList();
    List<Integer> needed =
        byKey
            ? storedKey
            : Stream.concat(
                    storedKey.stream(),
                    inputs.source().coverage().get(source.table()).filtered().stream())
                .toList();
    List<Difference> asked = new ArrayList<>();
    List<Map<Integer, Object>> values = new ArrayList<>();
    for (Difference row : rows) {
      inSourcesTypes(source, row, needed)
          .ifPresent(
              own -> {
                asked.add(row);
                values.add(own);
              });
    }
    Probe probe = readers.probe(source);
    return (byKey
            ? probe.lacking(source.table(), values, storedKey)
            : probe.orphans(source.table(), values, storedKey))
        .stream().mapToObj(asked::get).toList();
  }

  /** Nothing if the source could never have had the row. */
  private Optional<Map<Integer, Object>> inSourcesTypes(
      Inputs.Member source, Difference row, List<Integer> needed) {
    Map<Integer, Object> values = new HashMap<>();
    for (int position : needed) {
      Column to = readers.inputs().source().tables().get(source.table()).columns().get(position);
      int column = comparison.positionOf(comparison.written().listed().get(position).name());
      Column from = comparison.columns().get(column);
      Object value = row.target().get(column);
      FitPolicy zoned =
          FitPolicy.exactIn(
              readers.inputs().policy().zone() != null
                  ? readers.inputs().policy().zone()
                  : (to.type().kind() == Kind.INSTANT ? to : from).zone());
      try {
        Optional.ofNullable(
                value == null ? null : new Coercion(from.type(), to.type(), zoned).apply(value))
            .ifPresent(own -> values.put(position, own));
      } catch (MisfitException e) {
        return Optional.empty();
      }
    }
    return Optional.of(values);
  }

  private static Group.Version takeOne(List<Group.Version> versions, int position) {
    Group.Version taken = versions.remove(position);
    if (taken.count() > 1) {
      versions.add(new Group.Version(taken.hash(), taken.values(), taken.count() - 1));
    }
    return taken;
  }
}
