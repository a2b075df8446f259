package io.chunjun.connector.documents.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import io.chunjun.core.connector.Ledger;
import io.chunjun.core.error.OutageException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DeferredLedgerTest {
  private final InMemory store = new InMemory();
  private final Ledger other = DeferredLedger.committingEachCall(store);
  private final DeferredLedger ledger = new DeferredLedger(store);

  @Test
  void nothingCommitsOnceTheStoreHasLostAMarkAtZero() {
    other.add("mark", 0);
    ledger.swap("lane", Ledger.ABSENT, "done");
    assertThat(ledger.get("mark")).isPresent();

    store.all.clear();

    assertThatThrownBy(ledger::commit).isInstanceOf(OutageException.class);
    assertThat(store.all).isEmpty();
  }

  @Test
  void theSecondWriterOfAKeyFails() {
    ledger.swap("lane", Ledger.ABSENT, "late");
    other.swap("lane", Ledger.ABSENT, "first");

    assertThatThrownBy(ledger::commit).isInstanceOf(OutageException.class);
    assertThat(store.all).isEqualTo(Map.of("lane", new Ledger.Entry(1, "first")));
  }

  @Test
  void aCounterIsAddedToAsItIsAtTheCommit() {
    ledger.add("dirty", 2);
    other.add("dirty", 3);

    ledger.commit();

    assertThat(other.add("dirty", 0)).isEqualTo(5);
  }

  /** A stand-in for a store. */
  private static final class InMemory implements Entries {
    private final Map<String, Ledger.Entry> all = new HashMap<>();

    @Override
    public Map<String, Ledger.Entry> read(String prefix) {
      return Maps.filterKeys(all, key -> key.startsWith(prefix));
    }

    @Override
    public Optional<Ledger.Entry> get(String key) {
      return Optional.ofNullable(all.get(key));
    }

    @Override
    public boolean change(
        Map<String, Optional<Ledger.Entry>> expected, Map<String, Optional<Ledger.Entry>> changes) {
      boolean holds =
          expected.keySet().stream().allMatch(key -> get(key).equals(expected.get(key)));
      if (holds) {
        changes.forEach((key, entry) -> all.compute(key, (same, old) -> entry.orElse(null)));
      }
      return holds;
    }
  }
}
