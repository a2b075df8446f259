package io.chunjun.clients.verify;

import com.google.common.collect.Iterators;
import com.google.common.collect.Maps;
import com.google.common.hash.HashCode;
import io.chunjun.core.probe.Digest;
import io.chunjun.core.probe.Probe;
import io.chunjun.core.probe.Span;
import io.chunjun.core.probe.Sum;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The first job. It sums both sides' rows up, and finds the spans or buckets whose sums differ.
 * Neither depends on how a side sorts its keys.
 */
final class Narrowing implements Gathering.Gatherer<Narrowing.Partial, Narrowing.Result> {
  private static final long serialVersionUID = 1L;

  private final Map<Integer, Totals> totals = new HashMap<>();

  /**
   * What one part has found.
   *
   * @param rows the source's
   * @param buckets the source's sums as they are, and the target's negated
   */
  record Partial(int comparison, long rows, List<Span> spans, Map<Integer, Sum> buckets)
      implements Serializable {
    static Partial ofBuckets(Inputs.Member member, Map<Integer, Sum> sums) {
      long rows = member.isSource() ? sums.values().stream().mapToLong(Sum::rows).sum() : 0;
      return new Partial(
          member.comparison(),
          rows,
          List.of(),
          member.isSource()
              ? sums
              : new HashMap<>(
                  Maps.transformValues(sums, sum -> new Sum(-sum.rows(), -sum.hash()))));
    }
  }

  /** By comparison. No class of Guava's may travel, as those have other names on a cluster. */
  record Result(Map<Integer, Suspects> suspects) implements Serializable {}

  /** A split whose database sums its buckets. */
  record Summed(Inputs.Member member, Digest digest, String split)
      implements Gathering.Part<Partial> {
    @Override
    public Iterator<Partial> run(Readers readers) {
      return Iterators.singletonIterator(
          Partial.ofBuckets(
              member, readers.probe(member).sumBuckets(member.table(), digest, split)));
    }
  }

  /** A split whose rows are read, and summed here. */
  record Streamed(Inputs.Member member, String split) implements Gathering.Part<Partial> {
    @Override
    public Iterator<Partial> run(Readers readers) {
      Fingerprints prints =
          new Fingerprints(readers.inputs().comparisons().get(member.comparison()));
      long[] rows = new long[Probe.BUCKETS];
      long[] hashes = new long[Probe.BUCKETS];
      readers
          .read(member, split)
          .forEachRemaining(
              chunk -> {
                for (int row = 0; row < chunk.rows().size(); row++) {
                  int bucket = bucketOf(prints.identity(chunk.rows(), row));
                  rows[bucket]++;
                  hashes[bucket] += prints.ofRow(chunk.rows(), row).asLong();
                }
                // What is unread has no key, and must not cancel against the other side's.
                rows[0] += chunk.unread().size();
                hashes[0] += chunk.unread().size() * (member.isSource() ? 1L : -1L);
              });
      return Iterators.singletonIterator(
          Partial.ofBuckets(
              member,
              IntStream.range(0, Probe.BUCKETS)
                  .filter(bucket -> rows[bucket] > 0)
                  .boxed()
                  .collect(
                      Collectors.toMap(
                          bucket -> bucket, bucket -> new Sum(rows[bucket], hashes[bucket])))));
    }
  }

  private static final class Totals implements Serializable {
    private static final long serialVersionUID = 1L;

    private final List<Span> spans = new ArrayList<>();
    private final Map<Integer, Sum> unequal = new HashMap<>();
    private long rows;
  }

  static int bucketOf(HashCode identity) {
    return Math.floorMod(identity.asInt(), Probe.BUCKETS);
  }

  @Override
  public void add(Partial part) {
    Totals own = totals.computeIfAbsent(part.comparison, absent -> new Totals());
    own.rows += part.rows;
    own.spans.addAll(part.spans);
    part.buckets.forEach((bucket, sum) -> own.unequal.merge(bucket, sum, Sum::plus));
    own.unequal.values().removeIf(Sum.ZERO::equals);
  }

  @Override
  public Result finish(Consumer<String> tell) {
    Map<Integer, Suspects> suspects = new HashMap<>();
    totals.forEach(
        (comparison, own) -> {
          BitSet buckets = new BitSet();
          own.unequal.keySet().forEach(buckets::set);
          suspects.put(comparison, new Suspects(own.rows, own.spans, buckets));
        });
    return new Result(suspects);
  }
}
