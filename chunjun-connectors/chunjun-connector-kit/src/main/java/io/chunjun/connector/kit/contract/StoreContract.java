package io.chunjun.connector.kit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.chunjun.connector.kit.Programs;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.Capability;
import io.chunjun.core.connector.Store;
import io.chunjun.core.error.RefusedException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a connector declares, and what it tells of its system without changing anything. */
public interface StoreContract extends ContractTopic {
  @Test
  default void declaresWhatEveryConnectorHas(Trial trial) {
    assertThat(trial.connector().capabilities())
        .contains(Capability.CONNECTION_TEST, Capability.DISCOVERY)
        .containsAnyOf(Capability.BATCH_READ, Capability.STREAM_READ);
    assertThat(trial.can(Capability.APPEND)).isEqualTo(trial.connector().writes());
    assertThat(trial.installed(trial.subject().writingConnector()).capabilities())
        .contains(Capability.APPEND);
  }

  @Test
  default void testsTheConnection(Trial trial) {
    TestTable table = trial.keyed();
    table.listen();
    for (Store store : List.of(trial.readerStore(table.reader()), trial.writerStore(table))) {
      assertThat(store.test()).isNotEmpty();
      assertThat(store.chosen()).containsExactly(table.name());
    }
  }

  @Test
  default void theConnectionTestFailsWithoutAServer(Trial trial) {
    int port = Programs.freePort();
    JobOptions options = trial.subject().unreachable(trial.keyed().reader(), port);
    assertThatThrownBy(() -> trial.readerStore(options).test())
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining(Integer.toString(port));
    if (trial.connector().writes()) {
      JobEnd writer = trial.end(trial.subject().unreachable(trial.keyed().writer(), port));
      for (JobForm form : JobForm.values()) {
        assertThat(
                trial
                    .job(form, trial.localReader(List.of()), writer)
                    .command(2, "inspect", "--quick"))
            .contains(Integer.toString(port));
      }
    }
  }

  @ParameterizedTest
  @EnumSource(JobForm.class)
  default void aJobCanBeInspected(JobForm form, Trial trial) {
    TestTable table = trial.keyed();
    table.listen();
    JobEnd writer =
        trial.connector().writes() ? trial.writer(table) : trial.localWriter(trial.localTarget());
    TrialJob job = trial.job(form, trial.reader(table, trial.usualRead()), writer);
    if (form == JobForm.SQL
        && !table.reader().sql().getOrDefault("connector", "-x").endsWith("-x")) {
      // In SQL it is one of Flink's connectors, which are left out.
      assertThat(job.command(0, "inspect")).doesNotContain(table.name());
      return;
    }
    assertThat(job.command(0, "inspect", "--quick")).contains("ok: ", "table " + table.name());
    assertThat(job.command(0, "inspect", "--quick", "--tables"))
        .contains(
            trial.can(Capability.TABLE_LISTING)
                ? "    " + table.name()
                : "cannot " + Capability.TABLE_LISTING.phrase());
    if (trial.can(Capability.COUNT)) {
      table.put(trial.rows(1, 3, "a"));
      await()
          .pollInSameThread()
          .pollDelay(Duration.ZERO)
          .atMost(Duration.ofMinutes(2))
          .untilAsserted(
              () ->
                  assertThat(job.command(0, "inspect"))
                      .contains(table.name() + ": 3 rows", TestColumn.TXT.label()));
    }
  }

  @Test
  default void listsTables(Trial trial) {
    TestTable table = trial.keyed();
    TestTable other = trial.keyed();
    Store store = trial.readerStore(table.reader());
    if (trial.can(Capability.TABLE_LISTING)) {
      assertThat(store.tables()).contains(table.name(), other.name());
    } else {
      Refusals.assertRefused(trial, Capability.TABLE_LISTING, store::tables);
    }
  }

  @Test
  default void discoversColumnsAndLeavesTheRows(Trial trial) {
    TestTable table = trial.keyed();
    List<TestRow> rows = EdgeRows.of(trial.subject());
    Store store = trial.readerStore(table.reader());
    boolean kept = trial.subject().retention() == Subject.Retention.ALL;
    if (kept) {
      table.put(rows);
    }
    CompletableFuture<List<Column>> found =
        CompletableFuture.supplyAsync(
            () -> store.describe(table.name()), task -> new Thread(task).start());
    await()
        .pollInSameThread()
        .atMost(Duration.ofMinutes(2))
        .until(
            () -> {
              if (!kept && !found.isDone()) {
                Reception.offer(table, rows);
              }
              return found.isDone();
            });

    List<Column> columns = found.join();
    assertThat(columns.stream().map(column -> column.name().toLowerCase(Locale.ROOT)))
        .containsExactlyElementsOf(TestColumn.labels(trial.subject().columns()));
    assertThat(columns.get(0).type().kind()).isEqualTo(TestColumn.ID.kind());
    assertThat(columns.get(1).type().kind()).isEqualTo(TestColumn.TXT.kind());
    if (kept) {
      assertThat(trial.arrived(table, rows)).containsExactlyInAnyOrderElementsOf(rows);
    }
  }

  @Test
  default void countsRows(Trial trial) {
    TestTable table = trial.keyed();
    Store store = trial.readerStore(table.reader());
    if (trial.can(Capability.COUNT)) {
      assertThat(store.count(table.name())).isZero();
      table.put(trial.rows(1, 7, "a"));
      await()
          .pollInSameThread()
          .untilAsserted(() -> assertThat(store.count(table.name())).isEqualTo(7));
    } else {
      Refusals.assertRefused(trial, Capability.COUNT, () -> store.count(table.name()));
    }
  }
}
