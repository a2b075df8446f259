package io.chunjun.clients.verify;

import com.google.common.collect.Iterators;
import io.chunjun.core.fit.Rejection;
import io.chunjun.core.row.RowBatch;
import java.io.Serializable;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads the suspect rows of one split, for the second job.
 *
 * @param buckets those whose rows are wanted; null for all of the split's
 */
record Fetch(Inputs.Member member, String split, @Nullable BitSet buckets)
    implements Gathering.Part<Fetch.Rows> {
  /** Suspect rows of one side. */
  record Rows(int comparison, boolean areSources, RowBatch batch, List<Rejection> unread)
      implements Serializable {
    Rows only(IntPredicate isWanted) {
      return new Rows(comparison, areSources, batch.compact(isWanted), unread);
    }
  }

  @Override
  public Iterator<Rows> run(Readers readers) {
    Fingerprints prints = new Fingerprints(readers.inputs().comparisons().get(member.comparison()));
    Iterator<Rows> all =
        Iterators.transform(
            readers.read(member, split),
            chunk -> {
              Rows rows =
                  new Rows(member.comparison(), member.isSource(), chunk.rows(), chunk.unread());
              return buckets == null
                  ? rows
                  : rows.only(
                      row -> buckets.get(Narrowing.bucketOf(prints.identity(chunk.rows(), row))));
            });
    return Iterators.filter(all, rows -> rows.batch.size() > 0 || !rows.unread.isEmpty());
  }
}
