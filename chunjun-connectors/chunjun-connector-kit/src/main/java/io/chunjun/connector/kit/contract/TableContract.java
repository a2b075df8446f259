package io.chunjun.connector.kit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.core.connector.Capability;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Creating, changing, clearing and dropping the table that a job writes. */
public interface TableContract extends ContractTopic {
  @ParameterizedTest
  @EnumSource(JobForm.class)
  default void createsATableThatHoldsEdgeValues(JobForm form, Trial trial) {
    TestTable table = trial.absent(new TestTable.Shape(trial.subject().columns(), true));
    List<TestRow> rows = EdgeRows.of(trial.subject());
    TrialJob job = trial.job(form, trial.localReader(rows), trial.writer(table));
    if (trial.can(Capability.CREATE_TABLE)) {
      assertThat(job.target(0, "create")).contains("Created " + table.name());
      assertThat(table.exists()).isTrue();
      assertThat(job.target(0, "create")).contains("nothing to do");
      Models.assertCopies(trial, job, table, rows);
    } else {
      Refusals.assertTargetRefused(trial, Capability.CREATE_TABLE, job.target(2, "create"));
    }
  }

  @ParameterizedTest
  @EnumSource(JobForm.class)
  default void addsAColumnThatHoldsEdgeValues(JobForm form, Trial trial) {
    List<TestColumn> columns = trial.subject().columns();
    TestTable table = trial.absent(new TestTable.Shape(columns, true));
    List<TestRow> rows = EdgeRows.of(trial.subject());
    TrialJob job = trial.job(form, trial.localReader(rows), trial.writer(table));
    if (trial.can(Capability.SCHEMA_CHANGES)) {
      int last = columns.size() - 1;
      trial.writerStore(table).create(Models.table(table.name(), columns.subList(0, last)));
      assertThat(job.target(0, "extend"))
          .containsOnlyOnce("Added ")
          .contains(columns.get(last).label());
      Models.assertCopies(trial, job, table, rows);
    } else {
      Refusals.assertTargetRefused(trial, Capability.SCHEMA_CHANGES, job.target(2, "extend"));
    }
  }

  @ParameterizedTest
  @EnumSource(JobForm.class)
  default void clearsOneTable(JobForm form, Trial trial) {
    TestTable table = trial.keyed();
    TrialJob job = trial.job(form, trial.localReader(List.of()), trial.writer(table));
    if (trial.can(Capability.CLEAR_TABLE)) {
      TestTable other = trial.keyed();
      List<TestRow> rows = trial.rows(1, 3, "a");
      table.put(rows);
      other.put(rows);
      job.target(0, "clear", "--yes");
      List<TestRow> later = trial.rows(4, 4, "b");
      table.put(later);
      assertThat(trial.arrived(table, later)).isEqualTo(later);
      assertThat(trial.arrived(other, rows)).containsExactlyInAnyOrderElementsOf(rows);
    } else {
      Refusals.assertTargetRefused(trial, Capability.CLEAR_TABLE, job.target(2, "clear", "--yes"));
    }
  }

  @ParameterizedTest
  @EnumSource(JobForm.class)
  default void dropsOneTableOnceThatIsConfirmed(JobForm form, Trial trial) {
    TestTable table = trial.keyed();
    TrialJob job = trial.job(form, trial.localReader(List.of()), trial.writer(table));
    if (trial.can(Capability.DROP_TABLE)) {
      TestTable other = trial.keyed();
      assertThat(job.target(2, "drop")).contains(table.name(), "--yes");
      assertThat(table.exists()).isTrue();
      job.target(0, "drop", "--yes");
      await().pollInSameThread().untilAsserted(() -> assertThat(table.exists()).isFalse());
      assertThat(other.exists()).isTrue();
    } else {
      Refusals.assertTargetRefused(trial, Capability.DROP_TABLE, job.target(2, "drop", "--yes"));
    }
  }
}
