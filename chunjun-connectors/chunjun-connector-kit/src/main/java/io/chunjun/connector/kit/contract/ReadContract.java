package io.chunjun.connector.kit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.core.connector.Capability;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Reading: to an end, without one, from a time, and through a filter. */
public interface ReadContract extends ContractTopic {
  @ParameterizedTest
  @EnumSource(JobForm.class)
  default void readsEdgeValuesUpToAnEnd(JobForm form, Trial trial) {
    if (trial.can(Capability.BATCH_READ)) {
      assertReadsEdgeValues(trial, form, Capability.BATCH_READ);
    } else {
      JobEnd reader = trial.reader(trial.keyed(), Capability.STREAM_READ);
      TrialJob job = trial.job(form, reader, trial.localWriter(trial.localTarget()));
      assertThat(job.refusal("-runMode", "batch")).containsIgnoringCase("batch");
    }
  }

  @ParameterizedTest
  @EnumSource(JobForm.class)
  default void readsEdgeValuesWithoutEnd(JobForm form, Trial trial) {
    if (trial.can(Capability.STREAM_READ)) {
      assertReadsEdgeValues(trial, form, Capability.STREAM_READ);
    } else {
      Refusals.assertReadRefused(trial, form, Capability.STREAM_READ);
    }
  }

  @ParameterizedTest
  @EnumSource(JobForm.class)
  default void startsAtATime(JobForm form, Trial trial) {
    if (!trial.can(Capability.POSITION_FROM_TIME)) {
      Refusals.assertReadRefused(trial, form, Capability.POSITION_FROM_TIME);
      return;
    }
    TestTable table = trial.keyed();
    table.put(trial.rows(1, 4, "early"));
    Instant start = Instant.now().truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);
    await().pollInSameThread().until(() -> Instant.now().isAfter(start.plusMillis(20)));
    List<TestRow> late = trial.rows(5, 8, "late");
    table.put(late);

    Reception reception =
        new Reception(trial, form, table, trial.usualRead(), trial.subject().startingAt(start));
    reception.drain(late);
    assertThat(reception.rows()).containsExactlyInAnyOrderElementsOf(late);
  }

  @ParameterizedTest
  @EnumSource(JobForm.class)
  default void filtersAtTheSource(JobForm form, Trial trial) {
    if (!trial.can(Capability.FILTERED_QUERY)) {
      Refusals.assertReadRefused(trial, form, Capability.FILTERED_QUERY);
      return;
    }
    List<TestRow> rows = trial.rows(1, 8, "a");
    List<TestRow> even = rows.stream().filter(row -> row.id() % 2 == 0).toList();
    JobOptions filter = trial.subject().optionsFor(Capability.FILTERED_QUERY);
    Reception reception = new Reception(trial, form, trial.keyed(), trial.usualRead(), filter);
    reception.receive(rows, even);
    assertThat(reception.rows()).containsExactlyInAnyOrderElementsOf(even);
  }

  private static void assertReadsEdgeValues(Trial trial, JobForm form, Capability read) {
    List<TestRow> rows = EdgeRows.of(trial.subject());
    Reception reception = new Reception(trial, form, trial.keyed(), read, JobOptions.NONE);
    reception.receive(rows, rows);
    assertThat(reception.rows()).containsExactlyInAnyOrderElementsOf(rows);
  }
}
