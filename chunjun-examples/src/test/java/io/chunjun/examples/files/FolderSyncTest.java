package io.chunjun.examples.files;

import static io.chunjun.examples.files.FileJobs.crash;
import static io.chunjun.examples.files.FileJobs.folder;
import static io.chunjun.examples.files.FileJobs.lines;
import static io.chunjun.examples.files.FileJobs.visible;
import static io.chunjun.examples.files.FileJobs.writing;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.core.flink.CrashPoint;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Numbers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Folders as the two sides of a sync. */
class FolderSyncTest {
  private static final String TABLES =
      """
      create table "_a/b" (id bigint primary key, price numeric(9, 2) not null, at timestamptz);
      insert into "_a/b" values (9007199254740993, 1.5, '2026-01-31 08:00:00.000001Z');
      create table nulls (a int, b text); insert into nulls values (null, null), (null, '');
      create table empty (a date);
      """;
  private static final String ALL =
      "table \"_a/b\"; select a, b from nulls order by b; table empty";

  @Test
  void aDatabaseGoesIntoFilesAndBackWithItsTypesAndKeys() {
    TestDatabase source = Engine.POSTGRESQL.with(TABLES);
    Path folder = Cli.newPath("");
    Cli.run("sync", source.url(), "file:" + folder).succeeded();
    assertThat(visible(folder))
        .containsEntry("nulls/nulls.csv", "a,b\n,\n,\"\"\n")
        .containsEntry("empty/empty.csv", "a\n")
        .hasSize(3);
    TestDatabase target = Engine.POSTGRESQL.empty();

    Cli.run("sync", "file:" + folder, target.url()).succeeded();

    String types =
        "select attname, format_type(atttypid, atttypmod), attnotnull from pg_attribute where"
            + " attrelid = '\"_a/b\"'::regclass and attnum > 0";
    assertThat(target.sql(ALL)).isEqualTo(source.sql(ALL));
    assertThat(target.sql(types)).isEqualTo(source.sql(types));
    assertThat(target.count("pg_index where indrelid = '\"_a/b\"'::regclass and indisprimary"))
        .isOne();
  }

  @Test
  void oldFilesNeedAPolicy() {
    TestDatabase source = Numbers.source(Engine.SQLITE, "", 1);
    String url = "file:" + folder("t/theirs.csv", "id,v\n0,old\n");
    Path folder = Path.of(url.substring("file:".length()));

    Cli.run("sync", source.url(), url).refused("theirs.csv", "--if-exists");
    Cli.run("sync", source.url(), url, "--if-exists", "upsert").refused("no keys");
    Cli.run("sync", Engine.MARIADB.empty().url(), url, "--follow").refused("Files cannot apply");
    crash(CrashPoint.AFTER_COMMIT, "sync", source.url(), url, "--if-exists", "append");
    assertThat(Cli.run("reset", source.url(), url).succeeded().out()).contains("Forgotten");
    Cli.run("sync", source.url(), url, "--if-exists", "append").succeeded();
    assertThat(lines(folder)).containsExactlyInAnyOrder("id,v", "0,old", "id,v", "1,v1");
    Cli.run(
            "sync",
            source.url(),
            url,
            "--if-exists",
            "replace",
            "--target-option",
            "fileType=jsonl")
        .succeeded();

    assertThat(visible(folder)).isEqualTo(Map.of("t/t.jsonl", "{\"id\":1,\"v\":\"v1\"}\n"));
  }

  @Test
  void eachOfAFoldersFilesIsATableOfText() {
    Path folder =
        folder(
            "people.csv",
            "Id,Zip\n1,007\n",
            "events.json",
            "{\"n\":1.50,\"ok\":true}",
            "README.md",
            "");
    TestDatabase target = Engine.POSTGRESQL.empty();

    assertThat(
            Cli.run("sync", "file:" + folder, target.url(), "--column-type", "people.Id=int")
                .succeeded()
                .all())
        .contains("README.md");

    assertThat(target.sql("select \"Id\" + 1, \"Zip\" from people; table events"))
        .isEqualTo("2|007\n1.50|t");
  }

  @Test
  void aSyncRemovesNeitherItsInputNorWhatIsBesideItsTables() {
    Path folder = folder("t/in.csv", "id\n1\n", "beside.csv", "id\n2\n");
    String url = "file:" + folder;

    Cli.run("sync", url, url, "--if-exists", "replace").refused("its own input", "in.csv");
    Cli.run(
            "sync",
            Engine.SQLITE.with("create table \"\" (id int)").url(),
            url,
            "--if-exists",
            "replace")
        .refused("empty name");

    assertThat(visible(folder)).containsOnlyKeys("t/in.csv", "beside.csv");
  }

  @Test
  void aBackupThatWasBrokenOffIsNotRestored() {
    TestDatabase source =
        Engine.SQLITE.with(
            "create table a (id int); create table b (id int); insert into a values (1); insert"
                + " into b values (2)");
    TestDatabase target = Engine.SQLITE.empty();
    String url = "file:" + Cli.newPath("");
    crash(CrashPoint.WHILE_PUBLISHING, "sync", source.url(), url);

    Cli.run("sync", url, target.url()).refused("has not finished writing");
    Cli.run("sync", url, target.url(), "--tables", "a").refused("has not finished writing");
    Cli.run("sync", url, target.url(), "--tables", "b").refused("no table \"b\"");
    Cli.run("sync", source.url(), url).succeeded();
    Cli.run("sync", url, target.url()).succeeded();

    assertThat(target.sql("select * from a union all select * from b")).isEqualTo("1\n2");
  }

  @Test
  void aSchemaFileNeverGivesOtherFilesItsTypes() {
    TestDatabase numbers = Engine.SQLITE.with("create table t (id int); insert into t values (1)");
    TestDatabase texts =
        Engine.SQLITE.with("create table t (id text); insert into t values ('007')");
    TestDatabase target = Engine.SQLITE.empty();
    Path folder = Cli.newPath("");
    Cli.run("sync", numbers.url(), "file:" + folder).succeeded();

    Cli.run("sync", texts.url(), "file:" + folder, "--if-exists", "append")
        .refused("other columns or types");
    writing(
            JobBuilder.from(texts, "t"),
            folder.resolve("t"),
            "writeMode",
            "overwrite",
            "header",
            List.of("id"))
        .run()
        .succeeded();
    Cli.run("sync", "file:" + folder, target.url()).succeeded();

    assertThat(target.sql("select id from t")).isEqualTo("007");
  }
}
