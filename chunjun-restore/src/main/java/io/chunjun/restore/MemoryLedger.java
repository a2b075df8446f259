package io.chunjun.restore;

import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.Ledger;
import io.chunjun.core.follow.LedgerHolder;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** A ledger that ends with its process, and has no tables beside it. One thread uses it. */
final class MemoryLedger implements Ledger, LedgerHolder {
  private final NavigableMap<String, Entry> entries = new TreeMap<>();

  @Override
  public Map<String, Entry> read(String prefix) {
    return new TreeMap<>(entries.subMap(prefix, prefix + Character.MAX_VALUE));
  }

  @Override
  public Optional<Entry> get(String key) {
    return Optional.ofNullable(entries.get(key));
  }

  @Override
  public List<String> keys(String prefix) {
    return List.copyOf(read(prefix).keySet());
  }

  @Override
  public void swap(String key, long revision, String text) {
    entries.put(key, new Entry(revision + 1, text));
  }

  @Override
  public int remove(String key) {
    List<String> found =
        key.endsWith("/") ? keys(key) : get(key).map(entry -> key).stream().toList();
    found.forEach(entries::remove);
    return found.size();
  }

  @Override
  public long add(String key, long amount) {
    return entries
        .merge(
            key,
            new Entry(amount, ""),
            (old, added) -> new Entry(old.revision() + amount, old.text()))
        .revision();
  }

  @Override
  public Ledger ledger() {
    return this;
  }

  @Override
  public long count(Table table) {
    throw new UnsupportedOperationException("no tables");
  }

  @Override
  public void commit() {}
}
