package io.chunjun.examples.files;

import static io.chunjun.examples.files.FileJobs.crash;
import static io.chunjun.examples.files.FileJobs.folder;
import static io.chunjun.examples.files.FileJobs.lines;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.core.flink.CrashPoint;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Sql;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Files as the tables of a query. */
class FileSqlTest {
  @Test
  void aQueryReadsByNameKeepsBadLinesAndReplacesItsOutput() {
    Path in = folder("day=1/a.csv", "v,id\na,1\nb,x\n", "day=2/a.csv", "id,v\n2,c\n3,d\n");
    Path out = folder("old.json", "{}");
    Path job =
        Sql.file(
            "SET 'chunjun.dirty-data.max-rows' = '2'",
            "CREATE TABLE s (id INT, v STRING, `day` INT) "
                + Sql.with(
                    "connector", "file-x", "path", in, "format", "csv", "isFirstLineHeader", true),
            "CREATE TABLE o (`day` INT, n BIGINT) "
                + Sql.with(
                    "connector",
                    "file-x",
                    "path",
                    out,
                    "file-type",
                    "json",
                    "write-mode",
                    "overwrite"),
            "INSERT INTO o SELECT `day`, SUM(id) FROM s GROUP BY `day`");
    crash(CrashPoint.AFTER_COMMIT, "run", job);
    assertThat(lines(out)).containsExactly("{}");

    Cli.run("run", job).succeeded();

    assertThat(lines(out)).containsExactlyInAnyOrder("{\"day\":1,\"n\":1}", "{\"day\":2,\"n\":5}");
    assertThat(Cli.run("dirty", "list", job).succeeded().out()).contains("day=1/a.csv, line 3");
  }

  @Test
  void valuesEndSoTheyCanOverwriteAndBeSummed() {
    Path out = folder("old.csv", "0");
    String table =
        "CREATE TABLE o (n INT) "
            + Sql.with("connector", "file-x", "path", out, "write-mode", "overwrite");
    Sql.run(table, "INSERT INTO o VALUES (1), (2)").succeeded();
    assertThat(lines(out)).containsExactlyInAnyOrder("1", "2");

    Sql.run(table, "INSERT INTO o SELECT SUM(n) FROM (VALUES (1), (2)) AS v (n)").succeeded();
    assertThat(lines(out)).containsExactly("3");
  }

  @Test
  @Tag("slow")
  void twoInsertsThatOverwriteOneFolderKeepEachOthersRows() {
    Path out = folder("old.csv", "0");
    Sql.run(
            "CREATE TABLE a (n INT) "
                + Sql.with(
                    "connector", "file-x", "path", out.resolve("a.csv"), "write-mode", "overwrite"),
            "CREATE TABLE b (n INT) "
                + Sql.with("connector", "file-x", "path", out, "write-mode", "overwrite"),
            "INSERT INTO a VALUES (1)",
            "INSERT INTO b VALUES (2)")
        .succeeded();
    assertThat(lines(out)).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void aQueryThatTakesRowsBackIsRefused() {
    Sql.run(
            "CREATE TABLE s (id INT) " + Sql.with("connector", "stream-x"),
            "CREATE TABLE o (n BIGINT) " + Sql.with("connector", "file-x", "path", Cli.newPath("")),
            "INSERT INTO o SELECT COUNT(*) FROM s")
        .refused("update");
  }

  @Test
  void aQueryDoesNotRemoveItsOwnInput() {
    Path folder = folder("in.csv", "1");

    Sql.run(
            "CREATE TABLE t (n INT) "
                + Sql.with(
                    "connector",
                    "file-x",
                    "path",
                    folder,
                    "format",
                    "csv",
                    "write-mode",
                    "overwrite"),
            "INSERT INTO t SELECT n + 1 FROM t")
        .refused("its own input", "in.csv");

    assertThat(lines(folder)).containsExactly("1");
  }
}
