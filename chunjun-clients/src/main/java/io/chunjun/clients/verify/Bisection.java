package io.chunjun.clients.verify;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import io.chunjun.core.probe.Digest;
import io.chunjun.core.probe.Span;
import io.chunjun.core.probe.Sum;
import java.math.BigInteger;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Has all members sum one span of a whole-number column up, and cuts it as long as their sums
 * differ.
 *
 * @param digests one for each member
 */
record Bisection(int comparison, int column, List<Digest> digests, Span span)
    implements Gathering.Part<Narrowing.Partial> {
  /** Reading so few rows takes less than asking about their parts. */
  private static final long FEW_ROWS = 1_000;

  private static final int PARTS = 8;

  private record Sums(Span span, Sum source, Sum target) {
    boolean differ() {
      return !source.equals(target);
    }
  }

  @Override
  public Iterator<Narrowing.Partial> run(Readers readers) {
    Sums whole = sum(readers, span);
    return Iterators.singletonIterator(
        new Narrowing.Partial(comparison, whole.source.rows(), suspects(readers, whole), Map.of()));
  }

  private List<Span> suspects(Readers readers, Sums sums) {
    if (!sums.differ()) {
      return List.of();
    }
    List<Span> parts =
        Math.min(sums.source.rows(), sums.target.rows()) <= FEW_ROWS
            ? List.of()
            : cut(readers, sums.span);
    List<Sums> differing =
        parts.stream().map(part -> sum(readers, part)).filter(Sums::differ).toList();
    // If all parts differ, most rows will have to be read anyway.
    return differing.size() == parts.size()
        ? List.of(sums.span)
        : differing.stream().flatMap(part -> suspects(readers, part).stream()).toList();
  }

  /** Equal parts of the values that any member has, with the span's own ends. */
  private List<Span> cut(Readers readers, Span whole) {
    Inputs inputs = readers.inputs();
    List<BigInteger> ends =
        inputs.membersOf(comparison).stream()
            .flatMap(
                member ->
                    readers
                        .probe(member)
                        .extent(
                            member.table(),
                            inputs.columnIn(member, column),
                            splitOf(readers, member, whole))
                        .stream())
            .flatMap(
                extent -> Stream.of(requireNonNull(extent.first()), requireNonNull(extent.last())))
            .sorted()
            .toList();
    if (ends.isEmpty()) {
      return List.of();
    }
    BigInteger least = ends.get(0);
    BigInteger most = ends.get(ends.size() - 1);
    BigInteger step = most.subtract(least).divide(BigInteger.valueOf(PARTS)).add(BigInteger.ONE);
    List<BigInteger> cuts =
        Stream.iterate(least.add(step), cut -> cut.compareTo(most) <= 0, step::add).toList();
    return cuts.isEmpty() ? List.of() : between(whole, cuts);
  }

  /** Each part but the first begins at a cut. */
  static List<Span> between(Span whole, List<BigInteger> cuts) {
    return IntStream.rangeClosed(0, cuts.size())
        .mapToObj(
            i ->
                new Span(
                    i == 0 ? whole.first() : cuts.get(i - 1),
                    i == cuts.size() ? whole.last() : cuts.get(i).subtract(BigInteger.ONE)))
        .toList();
  }

  /** The target works while the sources do. */
  private Sums sum(Readers readers, Span part) {
    int target = digests.size() - 1;
    CompletableFuture<Sum> ofTarget =
        CompletableFuture.supplyAsync(
            () -> sum(readers, target, part), task -> new Thread(task, "sum-target").start());
    Sum ofSources =
        IntStream.range(0, target)
            .mapToObj(source -> sum(readers, source, part))
            .reduce(Sum.ZERO, Sum::plus);
    try {
      return new Sums(part, ofSources, ofTarget.join());
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private Sum sum(Readers readers, int position, Span part) {
    Inputs.Member member = readers.inputs().membersOf(comparison).get(position);
    return readers
        .probe(member)
        .sum(member.table(), digests.get(position), splitOf(readers, member, part));
  }

  private String splitOf(Readers readers, Inputs.Member member, Span part) {
    return readers
        .probe(member)
        .splitOf(member.table(), readers.inputs().columnIn(member, column), List.of(part));
  }
}
