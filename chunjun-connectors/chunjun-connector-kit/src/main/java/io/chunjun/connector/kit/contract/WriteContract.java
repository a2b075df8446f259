package io.chunjun.connector.kit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.core.connector.Capability;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Writing, and the policies for a key that is there or missing. */
public interface WriteContract extends ContractTopic {
  @ParameterizedTest
  @EnumSource(JobForm.class)
  default void appendsEdgeValues(JobForm form, Trial trial) {
    if (trial.can(Capability.APPEND)) {
      TestTable table = trial.plain();
      List<TestRow> rows = EdgeRows.of(trial.subject());
      Models.assertCopies(
          trial, trial.job(form, trial.localReader(rows), trial.writer(table)), table, rows);
      for (Map.Entry<TestColumn, String> edge : EdgeRows.beyond(trial.subject())) {
        JobEnd reader =
            trial.localReader(List.of(TestRow.of(1).with(edge.getKey(), edge.getValue())));
        assertThat(trial.job(form, reader, trial.writer(trial.plain())).command(1, "run"))
            .contains(edge.getKey().label());
      }
    } else {
      Refusals.assertWriteRefused(trial, form, Capability.APPEND);
    }
  }

  @ParameterizedTest
  @EnumSource(JobForm.class)
  default void updatesARowWhoseKeyIsThere(JobForm form, Trial trial) {
    assertPolicy(trial, form, Capability.UPDATE_ON_CONFLICT, 2, List.of("old1", "new2"));
  }

  @ParameterizedTest
  @EnumSource(JobForm.class)
  default void skipsARowWhoseKeyIsThere(JobForm form, Trial trial) {
    assertPolicy(trial, form, Capability.IGNORE_ON_CONFLICT, 3, List.of("old1", "old2", "new3"));
  }

  @ParameterizedTest
  @EnumSource(JobForm.class)
  default void insertsTheRowThatAnUpdateMisses(JobForm form, Trial trial) {
    assertPolicy(trial, form, Capability.INSERT_ON_MISSING, 3, List.of("old1", "new2", "new3"));
  }

  @ParameterizedTest
  @EnumSource(JobForm.class)
  default void skipsAnUpdateThatFindsNoRow(JobForm form, Trial trial) {
    assertPolicy(trial, form, Capability.IGNORE_ON_MISSING, 3, List.of("old1", "new2"));
  }

  /** Writes new rows from id 2 on, into a table that has old ones with 1 and 2. */
  private static void assertPolicy(
      Trial trial, JobForm form, Capability policy, long lastId, List<String> texts) {
    if (!trial.can(policy)) {
      Refusals.assertWriteRefused(trial, form, policy);
      return;
    }
    TestTable table = trial.keyed();
    table.listen();
    table.put(trial.rows(1, 2, "old"));
    JobEnd writer =
        new JobEnd(
            trial.subject().connector(),
            table.writer().and(trial.subject().optionsFor(policy)),
            policy != Capability.IGNORE_ON_CONFLICT);
    trial.job(form, trial.localReader(trial.rows(2, lastId, "new")), writer).run();
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .untilAsserted(
            () ->
                assertThat(table.rows())
                    .extracting(row -> row.get(TestColumn.TXT))
                    .containsExactlyInAnyOrderElementsOf(texts));
  }
}
