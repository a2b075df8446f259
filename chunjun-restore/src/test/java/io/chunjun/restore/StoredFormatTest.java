package io.chunjun.restore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chunjun.core.connector.Journal;
import io.chunjun.core.connector.SplitPlan;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.fit.Rejection;
import io.chunjun.core.row.Lane;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What version 1 stored must open in every later one. The samples are never edited. */
class StoredFormatTest {
  private static final Path STATE = Path.of("src/test/resources/format-1/state");
  private static final JobIdentity JOB =
      new JobIdentity(
          "9fc1b69b6f76a99ae6b7",
          "64228855fdf060bef850",
          List.of("position/1817b288f513ba983649/7d29444a738278c1044a/e3b0c44298fc1c149afb"),
          "id");

  private final RunBook book = new RunBook(JOB, Optional.empty(), STATE);

  @Test
  void aRunAndItsLanesOpen() {
    RunBook.Found run = book.unfinished("t"::equals).get(0);
    assertThat(run.record().phase()).isEqualTo(RunRecord.Phase.AFTER);
    assertThat(run.record().tables())
        .containsExactly(
            new RunRecord.OfTable(
                "t(id,v)(id,v)", "t", new SplitPlan(List.of("`id` < 3", "`id` >= 3"), true), 0));
    LaneRecord lane = LaneRecord.parse(run.lanes().get(JOB.lanesOf(JOB.key()) + "0/0").text());
    assertThat(lane.totalsOf(run.record().id())).isEqualTo(new Journal.Totals(1, 0, 1, 39));
    assertThat(lane.position()).isNull();
  }

  @Test
  void aDirtyRowAPositionAndAStatusOpen() {
    assertThat(book.dirtyRows().get(0).rejection().row())
        .containsExactly(new Rejection.Cell("id", 2L), new Rejection.Cell("v", "中文"));
    assertThat(book.positions()).containsExactly("3");
    RunStatus status = LocalRun.all(STATE).get(0);
    assertThat(List.of(status.name(), status.state(), status.totals().written()))
        .containsExactly("job.json", RunStatus.State.FAILED, 2L);
  }

  @Test
  void aJobKeepsItsKeys() {
    JobIdentity job = JobIdentity.ofDatabases("source", "target", "settings");
    assertThat(job.lane(new Lane(1, 2)))
        .isEqualTo("a5e111d4236bad77a77d/lane/5fdcc407e871f7dd9ba4/1/2");
  }

  @Test
  void newerOrDamagedTextIsRefused() {
    assertThatThrownBy(() -> RunRecord.parse("{\"format\": 2}"))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("newer version");
    assertThatThrownBy(() -> RunRecord.parse("{\"format\": 1, \"id"))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("damaged");
  }
}
