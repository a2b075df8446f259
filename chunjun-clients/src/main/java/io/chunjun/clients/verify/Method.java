package io.chunjun.clients.verify;

import com.google.common.collect.Lists;
import io.chunjun.core.connector.SplitPlan;
import io.chunjun.core.probe.Digest;
import io.chunjun.core.probe.Span;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** How one comparison finds its suspects, and reads them. */
sealed interface Method {
  /** Its word in a report. */
  String name();

  List<Gathering.Part<Narrowing.Partial>> narrowing();

  List<Gathering.Part<Fetch.Rows>> fetching(Suspects suspects, Readers readers);

  /** The databases sum spans of an indexed whole number, and only unequal ones are read. */
  record Spans(List<Inputs.Member> members, int column, List<Digest> digests, List<BigInteger> cuts)
      implements Method {
    private static final int SPANS_IN_QUERY = 32;

    @Override
    public String name() {
      return "ranges";
    }

    @Override
    public List<Gathering.Part<Narrowing.Partial>> narrowing() {
      return Bisection.between(new Span(null, null), cuts).stream()
          .<Gathering.Part<Narrowing.Partial>>map(
              span -> new Bisection(members.get(0).comparison(), column, digests, span))
          .toList();
    }

    @Override
    public List<Gathering.Part<Fetch.Rows>> fetching(Suspects suspects, Readers readers) {
      List<Gathering.Part<Fetch.Rows>> parts = new ArrayList<>();
      for (List<Span> spans : Lists.partition(suspects.spans(), SPANS_IN_QUERY)) {
        members.forEach(
            member ->
                parts.add(
                    new Fetch(
                        member,
                        readers
                            .probe(member)
                            .splitOf(
                                member.table(), readers.inputs().columnIn(member, column), spans),
                        null)));
      }
      return parts;
    }
  }

  /**
   * Each side sums its own splits, by buckets of the key's hash.
   *
   * @param digests none if the rows must be read for that
   */
  record Buckets(List<Inputs.Member> members, List<Digest> digests, List<SplitPlan> plans)
      implements Method {
    /**
     * A query or view can give other values at each read, which moves its rows between buckets.
     * With more rows than this, all buckets then differ.
     */
    private static final int FEW_ROWS = 30_000;

    @Override
    public String name() {
      return digests.isEmpty() ? "rows" : "buckets";
    }

    @Override
    public List<Gathering.Part<Narrowing.Partial>> narrowing() {
      List<Gathering.Part<Narrowing.Partial>> parts = new ArrayList<>();
      for (int i = 0; i < members.size(); i++) {
        for (String split : plans.get(i).splits()) {
          parts.add(
              digests.isEmpty()
                  ? new Narrowing.Streamed(members.get(i), split)
                  : new Narrowing.Summed(members.get(i), digests.get(i), split));
        }
      }
      return parts;
    }

    @Override
    public List<Gathering.Part<Fetch.Rows>> fetching(Suspects suspects, Readers readers) {
      List<Gathering.Part<Fetch.Rows>> parts = new ArrayList<>();
      for (int i = 0; i < members.size(); i++) {
        Inputs.Member member = members.get(i);
        boolean hasKey = !readers.inputs().comparisons().get(member.comparison()).key().isEmpty();
        boolean takesAll = suspects.rows() <= FEW_ROWS && (digests.isEmpty() || !hasKey);
        // A row that moved between splits meanwhile would look missing or doubled.
        for (String split : (plans.get(i).stable() ? plans.get(i) : SplitPlan.WHOLE).splits()) {
          parts.add(
              takesAll || digests.isEmpty()
                  ? new Fetch(member, split, takesAll ? null : suspects.buckets())
                  : new Fetch(
                      member,
                      readers
                          .probe(member)
                          .splitOf(member.table(), digests.get(i), split, suspects.buckets()),
                      null));
        }
      }
      return parts;
    }
  }
}
