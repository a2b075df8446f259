package io.chunjun.core.probe;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Asks a source's database about rows that stay there. Tables and columns go by their positions in
 * the source, and a split is a text for its reader, of which the empty one is a whole table.
 */
public interface Probe extends AutoCloseable {
  /** So many buckets share a table's rows, by the hash of their key. */
  int BUCKETS = 1024;

  boolean canSum(int table, Digest digest);

  Sum sum(int table, Digest digest, String split);

  /** The sums of the buckets that have rows. */
  Map<Integer, Sum> sumBuckets(int table, Digest digest, String split);

  /** The least and the greatest value in a split, if it has rows. */
  Optional<Span> extent(int table, int column, String split);

  String splitOf(int table, int column, List<Span> spans);

  /** The part of a split that is in these buckets. */
  String splitOf(int table, Digest digest, String split, BitSet buckets);

  /**
   * Of rows that only a copy has, those that would meet the table's filter, and whose key the table
   * has in no row at all. Each has boxed values of the table's own types, by column.
   */
  BitSet orphans(int table, List<Map<Integer, Object>> rows, List<Integer> key);

  /** The same, whatever the filter says of them. */
  BitSet lacking(int table, List<Map<Integer, Object>> rows, List<Integer> key);

  /** A text as a column would give it back, if the database spells that column's values itself. */
  Optional<Object> respelt(int table, int column, String text);

  /** Can be called from another thread, and then breaks a question off. */
  @Override
  void close();
}
