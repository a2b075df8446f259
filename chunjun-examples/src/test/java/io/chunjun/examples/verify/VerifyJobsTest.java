package io.chunjun.examples.verify;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs are compared by what they would write. */
class VerifyJobsTest {
  private static final String TABLE = "create table t (id int primary key, v varchar(9));";
  private static final String ROWS = "insert into t values (1, 'a'), (2, 'drop'), (3, 'c');";

  @Test
  void columnsPairByPositionAfterTheTransformers() {
    TestDatabase source = Engine.MARIADB.with(TABLE + ROWS);
    TestDatabase target =
        Engine.POSTGRESQL.with(
            "create table o (loaded timestamp default now(), padded text, n bigint primary key)");
    Path job =
        JobBuilder.from(source, "t")
            .through("dx_filter", "columnIndex", 1, "paras", List.of("like", "dr.*"))
            .through("dx_pad", "columnIndex", 1, "paras", List.of("l", "3", "0"))
            .to(target, "o")
            .writing("column", List.of("n", "padded"), "preSql", List.of("truncate o"))
            .file();
    assertThat(Cli.run("run", job, "--verify").succeeded().out())
        .contains("Copied 1 table", "2 rows, no difference");
    target.sql(
        "update o set padded = 'a' where n = 1; insert into o (n) values (2); delete from o where n"
            + " = 3");

    Verified.of(job).finds("changed o 1: padded", "extra o 2", "missing o 3");
    Verified.of(job, "--repair").isEqual();

    assertThat(target.sql("select n, padded from o order by n")).isEqualTo("1|00a\n3|00c");
  }

  @Test
  void aRunWhoseTargetDiffersFailsAndItsNextRunCopiesAgain() throws IOException {
    TestDatabase source = Engine.SQLITE.with(TABLE + ROWS);
    TestDatabase target =
        Engine.SQLITE.with(
            TABLE
                + "create trigger cut after insert on t begin update t set v = substr(v, 1, 1);"
                + " end");
    Path job =
        JobBuilder.from(source, "t")
            .to(target, "t")
            .writing("preSql", List.of("delete from t"))
            .file();
    Path report = Cli.newPath(".json");

    Cli.run("run", job, "--verify", "--report", report)
        .failed("v is 'd', not 'drop'", "differs from the source");
    assertThat(new ObjectMapper().readTree(report.toFile()).at("/verify/changed").asInt()).isOne();

    target.sql("drop trigger cut");
    Cli.run("run", job, "--verify").succeeded();
    JobBuilder.from(source, "t").run("--verify").refused("no table that can be read back");
  }

  @Test
  void severalTablesIntoOneAreComparedTogether() {
    TestDatabase source =
        Engine.MARIADB.with(TABLE + ROWS + "create table u like t; insert into u values (4, 'd')");
    TestDatabase target = Engine.POSTGRESQL.with(TABLE);
    Path job = JobBuilder.from(source, "t", "u").to(target, "t").file();
    Cli.run("run", job).succeeded();
    source.sql("delete from u; insert into u values (5, 'e')");

    assertThat(Verified.of(job).finds("extra t 4", "missing t 5").table("t").get("method").asText())
        .isEqualTo("ranges");
  }

  @Test
  void aFilesRepeatedKeysAreFineForAnUpsertAndItsBadLinesKeepExtraRows() {
    Path file = Cli.file(".csv", "1,old\n1,new\n2,b,surplus\n");
    TestDatabase target = Engine.POSTGRESQL.with(TABLE);
    Path job =
        JobBuilder.fromStream("path", file.toString(), "skipHeader", false)
            .readerNamed("txtfile")
            .to(target, "t")
            .writing("writeMode", "upsert")
            .setting("errorLimit", JobBuilder.object("record", 1))
            .file();
    Cli.run("run", job).succeeded();
    target.sql("insert into t values (2, 'b')");

    JsonNode table =
        Verified.of(job, "--repair", "--exclusive")
            .says("line=3", "one of the rows that cannot be read")
            .table("t");

    assertThat(
            Stream.of("missing", "extra", "changed", "left").map(name -> table.get(name).asInt()))
        .containsExactly(1, 1, 0, 2);
    assertThat(target.sql("select * from t order by id")).isEqualTo("1|new\n2|b");
  }

  @Test
  void theWriteModeSaysWhichRowsShouldBeThere() {
    TestDatabase source = Engine.SQLITE.with(TABLE + "insert into t values (1, null), (2, 'b')");
    TestDatabase target = Engine.SQLITE.with(TABLE + "insert into t values (1, 'kept')");
    JobBuilder job = JobBuilder.from(source, "t").to(target, "t");

    Verified.of(job.writing("writeMode", "update-only", "allReplace", false).file()).isEqual();
    Verified.of(
            JobBuilder.from(source, "t").to(target, "t").writing("writeMode", "ignore").file(),
            "--repair")
        .leaves("changed t 1: v");

    assertThat(target.sql("select * from t order by id")).isEqualTo("1|kept\n2|b");
  }

  @ParameterizedTest
  @CsvSource({"insert,1", "upsert,0"})
  void aCursorsJobIsComparedUpToItsPosition(String mode, int exit) {
    TestDatabase source =
        Engine.MARIADB.with(
            "create table t (id int primary key, at timestamp null); insert into t values (1,"
                + " '2020-01-01'), (2, '2020-01-02'), (3, '2020-01-03')");
    TestDatabase target =
        Engine.POSTGRESQL.with("create table t (id int primary key, at timestamptz)");
    Path job =
        JobBuilder.from(source, "t")
            .reading("increColumn", "at")
            .to(target, "t")
            .writing("writeMode", mode)
            .file();
    Cli.run("run", job).succeeded();
    source.sql(
        "insert into t values (4, '2020-01-04'); update t set at = '2020-01-05' where id = 2");
    target.sql("delete from t where id = 1");

    Verified.of(job).finds("missing t 1");
    assertThat(Verified.of(job, "--repair").result().exit()).isEqualTo(exit);

    assertThat(target.count("t")).isEqualTo(3 - exit);
  }

  @Test
  void aQueryIsRunAgainWithoutItsScripts() {
    TestDatabase source = Engine.SQLITE.with(TABLE + ROWS);
    TestDatabase target =
        Engine.POSTGRESQL.with(
            "create table o (length int primary key, total numeric(20,2)); create table runs (n"
                + " int)");
    Path job =
        Sql.file(
            Sql.table("s", "id INT, v STRING", source, "t"),
            Sql.table(
                "o",
                "length INT, total DECIMAL(9,1)",
                target,
                "o",
                "sink.pre-sql",
                "truncate o; insert into runs values (1)"),
            "INSERT INTO o SELECT CHAR_LENGTH(v), SUM(id) FROM s GROUP BY CHAR_LENGTH(v)");
    Cli.run("run", job, "--verify").succeeded();
    target.sql("update o set total = 0 where length = 1; insert into o values (7, 7)");

    Verified.of(job).finds("changed o 1: total", "extra o 7");
    Verified.of(job, "--repair").isEqual();

    assertThat(target.sql("select * from o order by 1; select count(*) from runs"))
        .isEqualTo("1|4.00\n4|2.00\n1");
  }

  @Test
  void aRowPastACursorThatIsNotCopiedIsNotExtra() {
    TestDatabase source =
        Engine.SQLITE.with(
            "create table t (id int primary key, v text, version int); insert into t values (1,"
                + " 'a', 1), (2, 'b', 2)");
    TestDatabase target = Engine.POSTGRESQL.with(TABLE);
    JobBuilder job =
        JobBuilder.from(source, "t")
            .reading("column", List.of("id", "v"), "increColumn", "version")
            .to(target, "t")
            .writing("writeMode", "upsert");
    job.run().succeeded();
    source.sql("update t set version = 3 where id = 1; delete from t where id = 2");

    Verified.of(job.file()).finds("extra t 2");
    Verified.of(job.file(), "--repair", "--exclusive").isEqual();

    assertThat(target.sql("select id from t")).isEqualTo("1");
  }

  @ParameterizedTest
  @CsvSource({"100000,0,no difference", "100001,1,have one key"})
  void aKeyCanHaveManyVersions(int versions, int exit, String words) {
    TestDatabase source =
        Engine.SQLITE.with(
            "create table t (id int, n int); with recursive c(n) as (select 1 union all select n +"
                + " 1 from c where n < "
                + versions
                + ") insert into t select 1, n from c");
    TestDatabase target =
        Engine.SQLITE.with(
            "create table t (id int primary key, n int); insert into t values (1, 7)");

    Verified verified =
        Verified.of(
            JobBuilder.from(source, "t").to(target, "t").writing("writeMode", "upsert").file());

    assertThat(verified.says(words).result().exit()).isEqualTo(exit);
  }

  @Test
  void aUserWhoMayOnlyReadFindsTheCursorsPosition() {
    TestDatabase source = Engine.SQLITE.with(TABLE + ROWS);
    TestDatabase target = Engine.POSTGRESQL.with(TABLE);
    JobBuilder job = JobBuilder.from(source, "t").reading("increColumn", "id").to(target, "t");
    job.run().succeeded();
    String user = "reader_" + target.name();
    target.sql(
        "create user %1$s password '%2$s'; grant select on all tables in schema public to %1$s"
            .formatted(user, TestDatabase.PASSWORD));
    source.sql("insert into t values (4, 'newer')");

    Verified.of(job.writing("username", user).file()).isEqual();
  }

  @Test
  void aTransformedRowPastTheCursorIsNotExtra() {
    TestDatabase source =
        Engine.SQLITE.with(
            "create table t (id int primary key, v text, version int); insert into t values (1,"
                + " 'ab', 1), (2, 'cd', 2)");
    TestDatabase target =
        Engine.POSTGRESQL.with("create table t (id int primary key, v text, version int)");
    JobBuilder job =
        JobBuilder.from(source, "t")
            .reading("increColumn", "version")
            .through("dx_substr", "columnIndex", 1, "paras", List.of("0", "1"))
            .to(target, "t")
            .writing("writeMode", "upsert");
    job.run().succeeded();
    source.sql("update t set version = 3 where id = 1; delete from t where id = 2");

    Verified.of(job.file()).finds("extra t 2");
    Verified.of(job.file(), "--repair", "--exclusive").isEqual();

    assertThat(target.sql("select id, v from t")).isEqualTo("1|a");
  }

  @Test
  void equalRowsWithoutAKeyCountOnceEachUnderAFilter() {
    String table = "create table t (n int, day int); create index by_n on t (n);";
    TestDatabase source =
        Engine.POSTGRESQL.with(
            table
                + "insert into t select n, day from generate_series(1, 300) n, generate_series(1,"
                + " 2) day, generate_series(1, 3)");
    TestDatabase target = Engine.POSTGRESQL.with(table);
    JobBuilder job = JobBuilder.from(source, "t").reading("where", "day = 1").to(target, "t");
    job.run().succeeded();
    target.sql(
        "delete from t where ctid in (select min(ctid) from t group by n); insert into t values (1,"
            + " 2)");

    assertThat(Verified.of(job.file()).report().get("missing").asInt()).isEqualTo(300);
    Verified.of(job.file(), "--repair").isEqual();

    assertThat(target.sql("select day, count(*), count(distinct n) from t group by 1 order by 1"))
        .isEqualTo("1|900|300\n2|1|1");
  }
}
