package io.chunjun.clients.verify;

import com.google.common.hash.HashCode;
import io.chunjun.core.row.Bytes;
import io.chunjun.core.row.RowBatch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Pairs both sides' suspect rows up by their keys. What does not fit into the heap is dealt into
 * parts on the disk.
 */
final class Matching implements AutoCloseable {
  private static final long MOST_WEIGHT = 32 << 20;

  /** A boxed cell takes about so much more than in its batch. */
  private static final int BYTES_BESIDE_CELL = 40;

  private static final int PARTS = 32;

  /** Only rows of one key are still together after so many deals. */
  private static final int MOST_DEALS = 4;

  private final Spool<Fetch.Rows> spool = new Spool<>(Fetch.Rows.class);
  private final Map<Integer, Pile> piles = new HashMap<>();

  private final class Pile {
    private final List<Spool.Place> places = new ArrayList<>();
    private long weight;

    void add(Fetch.Rows rows) {
      RowBatch batch = rows.batch();
      if (batch.size() > 0) {
        places.add(spool.put(rows));
        weight +=
            batch.byteSize()
                + batch.size()
                    * (Group.BYTES_BESIDE_ROW + (long) batch.width() * BYTES_BESIDE_CELL);
      }
    }
  }

  void add(Fetch.Rows rows) {
    piles.computeIfAbsent(rows.comparison(), absent -> new Pile()).add(rows);
  }

  /** Hands over each group whose sides differ. */
  void match(int comparison, Fingerprints prints, Consumer<Group> unequal) {
    match(piles.getOrDefault(comparison, new Pile()), prints, 0, unequal);
  }

  @Override
  public void close() {
    spool.close();
  }

  private void match(Pile pile, Fingerprints prints, int deals, Consumer<Group> unequal) {
    if (pile.weight > MOST_WEIGHT && deals < MOST_DEALS) {
      deal(pile, prints, deals).forEach(part -> match(part, prints, deals + 1, unequal));
      return;
    }
    Map<HashCode, Group> groups = new LinkedHashMap<>();
    for (Spool.Place place : pile.places) {
      Fetch.Rows rows = spool.get(place);
      for (int row = 0; row < rows.batch().size(); row++) {
        groups
            .computeIfAbsent(
                prints.identity(rows.batch(), row),
                identity -> new Group(rows.comparison(), identity))
            .add(rows.areSources(), prints.ofRow(rows.batch(), row), rows.batch(), row);
      }
    }
    groups.values().stream().filter(group -> !group.isEqual()).forEach(unequal);
  }

  private List<Pile> deal(Pile pile, Fingerprints prints, int deals) {
    int count = (int) Math.min(PARTS, 2 * pile.weight / MOST_WEIGHT);
    List<Pile> parts = Stream.generate(Pile::new).limit(count).toList();
    for (Spool.Place place : pile.places) {
      Fetch.Rows rows = spool.get(place);
      // The identity's first bytes have chosen the bucket.
      int[] partOf =
          IntStream.range(0, rows.batch().size())
              .map(
                  row ->
                      Math.floorMod(
                          Bytes.shortAt(
                              prints.identity(rows.batch(), row).asBytes(),
                              Long.BYTES + Short.BYTES * deals),
                          count))
              .toArray();
      for (int part = 0; part < count; part++) {
        int wanted = part;
        parts.get(part).add(rows.only(row -> partOf[row] == wanted));
      }
    }
    return parts;
  }
}
