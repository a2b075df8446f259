package io.chunjun.connector.file.ledger;

import io.chunjun.core.connector.Ledger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A ledger on which each call is a transaction. */
record CommittingLedger(FolderLedger ledger) implements Ledger {
  @Override
  public Map<String, Entry> read(String prefix) {
    return committed(() -> ledger.read(prefix));
  }

  @Override
  public Optional<Entry> get(String key) {
    return committed(() -> ledger.get(key));
  }

  @Override
  public List<String> keys(String prefix) {
    return committed(() -> ledger.keys(prefix));
  }

  @Override
  public void swap(String key, long revision, String text) {
    committed(
        () -> {
          ledger.swap(key, revision, text);
          return key;
        });
  }

  @Override
  public int remove(String key) {
    return committed(() -> ledger.remove(key));
  }

  @Override
  public long add(String key, long amount) {
    return committed(() -> ledger.add(key, amount));
  }

  private <T> T committed(Supplier<T> call) {
    try {
      T result = call.get();
      ledger.commit();
      return result;
    } finally {
      ledger.rollBack();
    }
  }
}
