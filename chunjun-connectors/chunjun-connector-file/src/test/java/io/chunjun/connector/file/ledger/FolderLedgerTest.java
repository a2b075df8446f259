package io.chunjun.connector.file.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chunjun.connector.file.volume.Connection;
import io.chunjun.connector.file.volume.LocalVolume;
import io.chunjun.core.connector.Ledger;
import io.chunjun.core.error.OutageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderLedgerTest {
  @TempDir Path folder;

  @Test
  void ofTwoWritersOfAKeyOneFailsWithAllItsChanges() {
    FolderLedger one = open();
    FolderLedger other = open();
    one.swap("lane", Ledger.ABSENT, "one");
    other.swap("lane", Ledger.ABSENT, "other");
    other.swap("file", Ledger.ABSENT, "other");
    one.commit();

    assertThatThrownBy(other::commit).isInstanceOf(OutageException.class);
    assertThat(open().read("")).isEqualTo(Map.of("lane", new Ledger.Entry(1, "one")));
  }

  @Test
  void itAgreesWithAMapThroughCompactionsAndKeepsFewFiles() {
    Random random = new Random(1);
    List<Ledger> ledgers = List.of(open().committingEach(), open().committingEach());
    Ledger rare = open().committingEach();
    Map<String, Ledger.Entry> model = new TreeMap<>();
    for (int step = 1; step <= 400; step++) {
      Ledger ledger = step % 150 == 1 ? rare : ledgers.get(random.nextInt(2));
      String key = "k/" + random.nextInt(9);
      long revision = model.containsKey(key) ? model.get(key).revision() : Ledger.ABSENT;
      if (random.nextInt(4) == 0) {
        assertThat(ledger.remove(key)).isEqualTo(model.remove(key) == null ? 0 : 1);
      } else {
        String text = ("" + step).repeat(random.nextInt(5) == 0 ? 9_000 : 1);
        ledger.swap(key, revision, text);
        model.put(key, new Ledger.Entry(revision + 1, text));
      }
      assertThat(ledgers.get(random.nextInt(2)).read("k/")).isEqualTo(model);
    }
    assertThat(open().read("")).isEqualTo(model);
    assertThat(folder.resolve("ledger").toFile().list()).hasSizeLessThanOrEqualTo(129);
    assertThat(open().deleteIfEmpty()).isFalse();

    rare.remove("k/");
    assertThat(open().deleteIfEmpty()).isTrue();
    assertThat(folder).isEmptyDirectory();
    ledgers.get(0).swap("new", Ledger.ABSENT, "");
    assertThat(ledgers.get(1).keys("")).containsExactly("new");
  }

  @Test
  void writersInOtherProcessesLoseNoCommit() throws IOException {
    // Each link gives the folder another name, and so another lock in this process.
    Path real = Files.createDirectory(folder.resolve("real"));
    List<CompletableFuture<Void>> writers = new ArrayList<>();
    for (int writer = 0; writer < 3; writer++) {
      String name = Files.createSymbolicLink(folder.resolve("link" + writer), real).toString();
      Ledger ledger = new FolderLedger(new Connection(new LocalVolume()), name).committingEach();
      writers.add(
          CompletableFuture.runAsync(
              () -> IntStream.range(0, 50).forEach(i -> ledger.add("sum", 1)),
              task -> new Thread(task).start()));
    }
    writers.forEach(CompletableFuture::join);

    assertThat(new FolderLedger(new Connection(new LocalVolume()), real.toString()).add("sum", 0))
        .isEqualTo(150);
  }

  @Test
  void aLockLastsUntilItIsGivenUp() {
    try (FolderLocks one = new FolderLocks(new LocalVolume(), folder.toString());
        FolderLocks other = new FolderLocks(new LocalVolume(), folder.toString())) {
      assertThat(one.tryLock("job")).isTrue();
      assertThat(other.tryLock("job")).isFalse();
      assertThat(other.release()).isFalse();
      assertThat(one.release()).isTrue();
      assertThat(other.tryLock("job")).isTrue();
    }
  }

  private FolderLedger open() {
    return new FolderLedger(new Connection(new LocalVolume()), folder.toString());
  }
}
