package io.chunjun.clients.verify;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Examination;
import io.chunjun.core.catalog.LoadOrder;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.Condition;
import io.chunjun.core.connector.Portion;
import io.chunjun.core.connector.ReadOrder;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.SplitPlan;
import io.chunjun.core.connector.Written;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.fit.Coercion;
import io.chunjun.core.fit.MisfitException;
import io.chunjun.core.fit.RowFitter;
import io.chunjun.core.plugin.Packed;
import io.chunjun.core.probe.Coverage;
import io.chunjun.core.probe.Digest;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Turns a pairing into what the tasks need. It changes nothing. */
final class Planning implements AutoCloseable {
  private final Pairing pairing;
  private final Request request;
  private final int parallelism;
  private final List<Portion> portions = new ArrayList<>();
  private final SourceSide target;
  private final Inputs inputs;
  private final Ownership ownership;

  Planning(Pairing pairing, Request request, int parallelism, Consumer<String> notes) {
    this.pairing = pairing;
    this.request = request;
    this.parallelism = parallelism;
    this.ownership = new Ownership(pairing, request, notes);
    List<Comparison> comparisons =
        pairing.pairs().stream().map(pair -> comparison(pair, notes)).toList();
    this.target = pairing.target().sourceOf(portions);
    this.inputs =
        new Inputs(
            Side.of(pairing.source()),
            Side.of(target),
            pairing.steps(),
            pairing.policy(),
            comparisons);
  }

  Inputs inputs() {
    return inputs;
  }

  /** The second job's task, for some of the comparisons. */
  Settling.Task settling(Set<Integer> comparisons, boolean repairs) {
    LoadOrder order =
        new LoadOrder(inputs.comparisons().stream().map(each -> each.written().table()).toList());
    return new Settling.Task(
        inputs,
        comparisons.stream()
            .sorted(
                Comparator.<Integer>comparingInt(
                        each -> order.of(inputs.comparisons().get(each).written().table()).stage())
                    .thenComparing(each -> each))
            .toList(),
        pairing.target().repairs().map(Packed::of).orElse(null),
        repairs ? ownership.stakes() : null,
        pairing.following(),
        comparisons.stream()
            .filter(each -> pairing.isFollowed(pairing.pairs().get(each)))
            .collect(Collectors.toSet()));
  }

  /** For each comparison, the quickest that all its members allow. */
  List<Method> methods(Readers readers) {
    List<List<Digest>> digests =
        IntStream.range(0, inputs.comparisons().size())
            .mapToObj(comparison -> digests(readers, comparison))
            .toList();
    List<Optional<Integer>> spanned =
        IntStream.range(0, digests.size())
            .mapToObj(
                comparison ->
                    spanColumn(comparison).filter(any -> !digests.get(comparison).isEmpty()))
            .toList();
    List<Inputs.Member> inSplits =
        IntStream.range(0, digests.size())
            .filter(comparison -> spanned.get(comparison).isEmpty())
            .boxed()
            .flatMap(comparison -> inputs.membersOf(comparison).stream())
            .toList();
    List<SplitPlan> ofSources = plans(true, inSplits);
    List<SplitPlan> ofTargets = plans(false, inSplits);
    List<Method> methods = new ArrayList<>();
    for (int comparison = 0; comparison < digests.size(); comparison++) {
      List<Inputs.Member> members = inputs.membersOf(comparison);
      Integer column = spanned.get(comparison).orElse(null);
      // No shard has all the keys, but the target does.
      Inputs.Member cut = members.get(members.size() == 2 ? 0 : members.size() - 1);
      methods.add(
          column == null
              ? new Method.Buckets(
                  members,
                  digests.get(comparison),
                  members.stream()
                      .map(
                          member -> (member.isSource() ? ofSources : ofTargets).get(member.table()))
                      .toList())
              : new Method.Spans(
                  members,
                  column,
                  digests.get(comparison),
                  side(cut.isSource())
                      .cuts(cut.table(), inputs.columnIn(cut, column), parallelism)));
    }
    return methods;
  }

  @Override
  public void close() {
    target.close();
  }

  private SourceSide side(boolean isSource) {
    return isSource ? pairing.source() : target;
  }

  /** One for each member; none unless all their databases can sum them. */
  private List<Digest> digests(Readers readers, int comparison) {
    List<Inputs.Member> members = inputs.membersOf(comparison);
    return Digests.of(inputs, comparison)
        .filter(
            all ->
                IntStream.range(0, all.size())
                    .allMatch(
                        i ->
                            inputs.sideOf(members.get(i)).probes() != null
                                && readers
                                    .probe(members.get(i))
                                    .canSum(members.get(i).table(), all.get(i))))
        .orElse(List.of());
  }

  /** It is a part of the key, so that all versions of a row are in one span. */
  private Optional<Integer> spanColumn(int comparison) {
    Comparison of = inputs.comparisons().get(comparison);
    return (of.key().isEmpty()
            ? IntStream.range(0, of.columns().size()).boxed()
            : of.key().stream())
        .filter(
            column ->
                inputs.membersOf(comparison).stream()
                    .allMatch(
                        member ->
                            inputs.isIndexed(member, column)
                                && isWhole(inputs.stored(member, column).orElseThrow())))
        .findFirst();
  }

  private static boolean isWhole(Column column) {
    ValueType type = column.type();
    return !column.nullable()
        && (type.kind() == Kind.INTEGER || (type.kind() == Kind.DECIMAL && type.scale() == 0));
  }

  /** Cutting takes queries, so only the tables of these members are cut. */
  private List<SplitPlan> plans(boolean isSource, List<Inputs.Member> members) {
    Set<Integer> cut =
        members.stream()
            .filter(member -> member.isSource() == isSource)
            .map(Inputs.Member::table)
            .collect(Collectors.toSet());
    SourceSide side = side(isSource);
    return side.plan(
        parallelism,
        IntStream.range(0, side.tables().size())
            .mapToObj(table -> new ReadOrder(0, !cut.contains(table), false))
            .toList());
  }

  private Comparison comparison(Pairing.Pair pair, Consumer<String> notes) {
    Written written = pair.written();
    String label = pair.label();
    List<Column> given = pairing.arriving().get(pair.sources().get(0)).columns();
    RowFitter.check(label, given, written.listed(), pairing.policy());
    List<Column> columns =
        new RowFitter(label, given, written.listed(), pairing.policy()).columns();
    Cover cover = ownership.coversAll(pair) ? Cover.WHOLE : Cover.of(pairing, pair, notes);
    Coverage coverage = cover.coverage();
    Map<Integer, Object> constants = constants(coverage, written, columns);
    int whole = portions.size();
    portions.add(Portion.of(written.table(), written.columns()));
    // Without a key, a row that the target's filter has left out would be written again.
    String filter =
        !(request.repairs() && written.key().isEmpty()) && isSharedFilter(pair, coverage, given)
            ? coverage.filter()
            : "";
    List<Column> varying = varying(pair, notes);
    if (!filter.isEmpty() || !constants.isEmpty()) {
      portions.add(
          new Portion(
              written.table(),
              written.columns(),
              filter,
              new Condition.All(
                  constants.entrySet().stream()
                      .<Condition>map(
                          each ->
                              new Condition.Comparison(
                                  columns.get(each.getKey()), "=", each.getValue()))
                      .toList())));
    }
    return new Comparison(
        pair.sources(),
        portions.size() - 1,
        whole,
        written,
        columns,
        written.columns().stream()
            .map(
                column ->
                    varying.contains(column)
                        ? Fingerprints.Form.VALUE
                        : Fingerprints.Form.between(
                            given.get(written.listed().indexOf(column)), column))
            .toList(),
        ownership.extras(pair),
        ownership.doubt(pair, cover),
        ownership.replaces(pair),
        cover.asked(),
        constants,
        request.repairs() ? dependents(written.table()) : List.of(),
        ownership.obstacle(pair));
  }

  /** The columns that can never be equal, and are left out. */
  private List<Column> varying(Pairing.Pair pair, Consumer<String> notes) {
    Written written = pair.written();
    List<Column> varying =
        pairing.coverage(pair.sources().get(0)).varying().stream()
            .sorted()
            .map(written.listed()::get)
            .toList();
    String names = varying.stream().map(Column::name).collect(Collectors.joining(", "));
    if (varying.containsAll(written.columns())
        || written.key().stream().anyMatch(varying::contains)) {
      throw new RefusedException(
          "The rows of "
              + pair.label()
              + " cannot be paired, as each read gives new values for "
              + names
              + ". Name another key with uniqueKey.");
    } else if (!varying.isEmpty()) {
      notes.accept(
          "Not compared in " + pair.label() + ", as each read gives new values: " + names + ".");
    }
    return varying;
  }

  /** Whether the filter means the same in the target, where it saves reading others' rows. */
  private boolean isSharedFilter(Pairing.Pair pair, Coverage coverage, List<Column> given) {
    return pair.sources().stream()
            .allMatch(source -> pairing.coverage(source).filter().equals(coverage.filter()))
        && coverage.filtered().stream()
            .allMatch(
                column ->
                    Filters.meansTheSame(
                        coverage.filter(), given.get(column), pair.written().listed().get(column)))
        && !coverage.filtered().isEmpty();
  }

  private Map<Integer, Object> constants(Coverage coverage, Written written, List<Column> columns) {
    Map<Integer, Object> values = new HashMap<>();
    coverage
        .constants()
        .forEach(
            (position, text) -> {
              int column = written.columns().indexOf(written.listed().get(position));
              try {
                Optional.ofNullable(
                        column < 0
                            ? null
                            : new Coercion(
                                    ValueType.of(Kind.TEXT),
                                    columns.get(column).type(),
                                    pairing.policy())
                                .apply(text))
                    .ifPresent(value -> values.put(column, value));
              } catch (MisfitException e) {
                throw new RefusedException(
                    "The constant "
                        + text
                        + " does not fit "
                        + columns.get(column).name()
                        + ": "
                        + e.getMessage()
                        + ".",
                    e);
              }
            });
    return values;
  }

  private List<Comparison.Dependent> dependents(Table table) {
    return new Examination(pairing.target().catalog())
        .children(table).stream()
            .flatMap(
                child ->
                    child.foreignKeys().stream()
                        .filter(key -> key.parent().name().equalsIgnoreCase(table.name().name()))
                        .map(key -> new Comparison.Dependent(child, key)))
            .toList();
  }
}
