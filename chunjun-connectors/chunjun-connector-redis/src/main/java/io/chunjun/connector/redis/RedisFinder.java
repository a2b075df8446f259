package io.chunjun.connector.redis;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.chunjun.connector.documents.read.Document;
import io.chunjun.connector.documents.read.Finder;
import io.chunjun.core.connector.RowsRefusedException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads keys by SCAN. A split is a range of a cluster's slots, on a single server too, so it has
 * the same keys in every run.
 */
final class RedisFinder implements Finder {
  private final RedisOrigin origin;
  private final Contents contents;
  private final Nodes nodes;

  RedisFinder(RedisOrigin origin, Contents contents) {
    this.origin = origin;
    this.contents = contents;
    this.nodes = new Nodes(origin.servers());
  }

  @Override
  public List<String> test() {
    return nodes.masters(0, Nodes.SLOTS - 1).stream()
        .map(master -> "logged in to Redis at " + master.host())
        .toList();
  }

  @Override
  public long count() {
    return Streams.stream(scan(splits(1).get(0))).count();
  }

  @Override
  public List<String> splits(int parallelism) {
    return IntStream.range(0, parallelism)
        .mapToObj(
            i -> i * Nodes.SLOTS / parallelism + "-" + ((i + 1) * Nodes.SLOTS / parallelism - 1))
        .toList();
  }

  @Override
  public Iterator<Document> scan(String split) {
    int first = Integer.parseInt(split.substring(0, split.indexOf('-')));
    int last = Integer.parseInt(split.substring(split.indexOf('-') + 1));
    Seen seen = new Seen();
    Predicate<byte[]> isDue = key -> isBetween(Nodes.slotOf(key), first, last) && seen.add(key);
    Iterator<Document> all =
        Iterators.concat(
            Iterators.transform(
                nodes.masters(first, last).iterator(), master -> scan(master, isDue)));
    return new AbstractIterator<>() {
      @Override
      protected @Nullable Document computeNext() {
        if (all.hasNext()) {
          return all.next();
        }
        nodes.checkUnmoved(first, last);
        return endOfData();
      }
    };
  }

  @Override
  public List<Document> find(Map<String, Object> values) {
    List<Object> parts = List.copyOf(values.values());
    Optional<byte[]> escaped = origin.keys().escaped(parts);
    List<Document> found = new ArrayList<>();
    try {
      found.addAll(at(origin.keys().of(parts)));
    } catch (RowsRefusedException ambiguous) {
      // No writer of ours has stored such a key, and what is there can be another row's.
    }
    if (escaped.isPresent()) {
      // Either spelling can be another row's key, which only that row's fields can tell.
      found.removeIf(row -> !hasTexts(row, values, true));
      at(escaped.get()).stream().filter(row -> hasTexts(row, values, false)).forEach(found::add);
    }
    return found;
  }

  @Override
  public void close() {
    nodes.close();
  }

  private List<Document> at(byte[] key) {
    return Lists.newArrayList(contents.of(nodes.of(key), List.of(key)));
  }

  private static boolean hasTexts(Document row, Map<String, Object> key, boolean ifLacking) {
    return key.entrySet().stream()
        .filter(part -> part.getValue() instanceof String && !part.getKey().equals(RedisOrigin.KEY))
        .allMatch(
            part -> {
              Object stored = row.fields().get(part.getKey());
              return stored == null
                  ? ifLacking
                  : Arrays.equals(Values.bytes(stored), Values.bytes(part.getValue()));
            });
  }

  private Iterator<Document> scan(Link master, Predicate<byte[]> isDue) {
    return Iterators.concat(
        Iterators.transform(
            Pages.keys(master, origin.keys().pattern()).iterator(),
            page -> contents.of(master, page.stream().filter(isDue).toList())));
  }

  private static boolean isBetween(int slot, int first, int last) {
    return slot >= first && slot <= last;
  }
}
