package io.chunjun.restore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.chunjun.core.catalog.ForeignKey;
import io.chunjun.core.connector.Journal;
import io.chunjun.core.connector.Ledger;
import io.chunjun.core.connector.SplitPlan;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.fit.Rejection;
import io.chunjun.core.follow.Overlap;
import io.chunjun.core.log.TableEvent;
import io.chunjun.core.row.Lane;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What version 1 stored must open in every later one. The samples are never edited.
 *
 * <p>Two jobs copied three rows between SQLite files, and each rejected one: the first followed a
 * cursor, the second failed in its postSql. They ran once with the ledger in the state folder, and
 * once with it in the target, of which {@code target.sql} is the dump.
 */
class StoredFormatTest {
  private static final Path SAMPLES = Path.of("src/test/resources/format-1");
  private static final Path STATE = SAMPLES.resolve("state");
  private static final Pattern LEDGER_ROW =
      Pattern.compile("INSERT INTO _chunjun_ledger VALUES\\('(.*?)',(\\d+),'(.*)'\\);");

  @Test
  void aLedgerInAFolderOpens() {
    JobIdentity job =
        job(
            "0ae60249e4347a3d180e",
            "84ff282b72d07338996b",
            "position/65660eec8677b1d18d64/0e3a379c8bde328e277e/e3b0c44298fc1c149afb");
    assertHoldsBothJobs(new RunBook(job, Optional.empty(), STATE));
  }

  @Test
  void theRowsOfALedgerTableOpen(@TempDir Path folder) throws IOException {
    Ledger table = new FileLedger(folder.resolve("table"));
    Matcher rows = LEDGER_ROW.matcher(Files.readString(SAMPLES.resolve("target.sql")));
    while (rows.find()) {
      for (long revision = 0; revision < Long.parseLong(rows.group(2)); revision++) {
        table.swap(rows.group(1), revision, rows.group(3));
      }
    }
    JobIdentity job =
        job(
            "4c0a406d862787003703",
            "610640436f9cc15b2862",
            "position/65660eec8677b1d18d64/2204a4618ea938967bc4/e3b0c44298fc1c149afb");
    assertHoldsBothJobs(new RunBook(job, Optional.of(table), folder));
  }

  /** A job followed two tables, and stopped at a new column. The sample has its keys and texts. */
  @Test
  void aFollowingJobOpens() throws IOException {
    List<String> texts =
        Files.readAllLines(SAMPLES.resolve("follow.tsv")).stream()
            .map(line -> line.substring(line.indexOf('\t') + 1))
            .toList();

    assertThat(FollowRecord.parse(texts.get(0)).log()).isEqualTo("chunjun_969542b79f670da938cb");
    assertThat(LogRecord.parse(texts.get(1)).events())
        .singleElement()
        .matches(
            event ->
                event instanceof TableEvent.Altered altered
                    && altered.fills().equals(Map.of(4, 7L)));
    FollowedTable table = FollowedTable.parse(texts.get(2));
    assertThat(table.columns()).isEqualTo(Map.of(1, "id", 2, "v", 3, "up"));
    assertThat(table.standing())
        .isEqualTo(new Standing.Following(Overlap.NONE, Standing.Rows.ALL_AND_ANY));
    assertThat(table.layout().column(2).orElseThrow().type().labels()).contains("中");
    assertThat(table.layout().table().foreignKeys())
        .extracting(ForeignKey::onDelete)
        .containsExactly("CASCADE");
    assertThat(FollowedTable.parse(table.text())).isEqualTo(table);
  }

  @Test
  void aStatusOpens() {
    assertThat(LocalRun.all(STATE))
        .extracting(RunStatus::name, RunStatus::state, status -> status.totals().written())
        .containsExactlyInAnyOrder(
            tuple("/dev/stdin", RunStatus.State.FINISHED, 2L),
            tuple("/dev/stdin", RunStatus.State.FAILED, 2L));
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

  /** The second job's keys with the first one's position, so that one book finds both. */
  private static JobIdentity job(String route, String key, String position) {
    return new JobIdentity(route, key, List.of(position), "id");
  }

  private static void assertHoldsBothJobs(RunBook book) {
    RunBook.Found run = book.unfinished("t"::equals).get(0);
    assertThat(run.record().phase()).isEqualTo(RunRecord.Phase.AFTER);
    assertThat(run.record().tables())
        .containsExactly(
            new RunRecord.OfTable(
                "t(id,v)(id,v)", "t", new SplitPlan(List.of("`id` < 3", "`id` >= 3"), true), 0));
    LaneRecord lane =
        LaneRecord.parse(run.lanes().get(book.job().lanesOf(run.key()) + "0/0").text());
    assertThat(lane.totalsOf(run.record().id())).isEqualTo(new Journal.Totals(1, 0, 1, 39));
    assertThat(lane.position()).isNull();
    assertThat(book.dirtyRows().get(0).rejection().row())
        .containsExactly(new Rejection.Cell("id", 2L), new Rejection.Cell("v", "中文"));
    assertThat(book.positions()).containsExactly("3");
  }
}
