package io.chunjun.examples.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.connector.kit.Postgres;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.JobBuilder;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the rows of a log look like, and where they begin. */
class LogShapesTest {
  private static final String TABLE = "create table t (id int primary key, v varchar(20));";
  private static final String CHANGES =
      "insert into t values (1, 'a'); update t set v = null; delete from t";

  @Test
  void pavedRowsHaveChunJunsHeader() {
    TestDatabase source = Log.BINLOG.with(TABLE + "insert into t values (9, 'old'); delete from t");
    long before = Instant.now().getEpochSecond() * 1000;
    List<String> rows = print(Log.BINLOG.job(source, "t"), source, CHANGES, 3);

    String header =
        "NULL\\|" + source.name() + "\\|t\\|\\d+\\|binlog.\\d{6}/\\d{18}\\|\\d{13}\\|id\\|.*";
    assertThat(rows).allMatch(row -> row.matches(header));
    assertThat(from(7, rows))
        .containsExactly("INSERT|NULL|NULL|1|a", "UPDATE|1|a|1|NULL", "DELETE|1|NULL|NULL|NULL");
    assertThat(rows.stream().map(row -> Long.valueOf(field(3, row))))
        .isSorted()
        .doesNotHaveDuplicates();
    assertThat(rows.stream().map(row -> field(4, row))).isSorted().doesNotHaveDuplicates();
    assertThat(Long.parseLong(field(5, rows.get(0)))).isBetween(before, System.currentTimeMillis());
  }

  @Test
  void objectsKeepTypesAndDigits() {
    TestDatabase source =
        Log.PGWAL.with(
            "create table t (id int primary key, n numeric, f float8, b bool, s text, j jsonb, y"
                + " bytea, at timestamptz); alter table t replica identity full");
    List<String> rows =
        print(
            Log.PGWAL.job(source, "public.t"),
            source,
            """
            insert into t values (1, 12345678901234567890.10, 'NaN', true, e'"\\n😀', 'null', '\\x00ff',
              '2024-11-03 05:30:00.000001Z'), (2, null, 0.1, null, '', null, null, null);
            delete from t where id = 2
            """,
            3);

    String second =
        "{\"id\":2,\"n\":null,\"f\":0.1,\"b\":null,\"s\":\"\",\"j\":null,\"y\":null,\"at\":null}";
    assertThat(rows)
        .allMatch(row -> row.matches("public\\|t\\|\\d+\\|[-\\d]+ [\\d:.]+\\+00:00\\|.*"));
    assertThat(from(4, rows))
        .containsExactly(
            "INSERT|NULL|{\"id\":1,\"n\":12345678901234567890.10,\"f\":\"NaN\",\"b\":true,"
                + "\"s\":\"\\\"\\n😀\",\"j\":\"null\",\"y\":\"00ff\","
                + "\"at\":\"2024-11-03 05:30:00.000001+00:00\"}",
            "INSERT|NULL|" + second,
            "DELETE|" + second + "|NULL");
  }

  @Test
  @Tag("slow")
  void h11ABinlogsObjectsKeepNullBitsAndBytes() {
    TestDatabase source =
        Log.BINLOG.with("create table t (id int primary key, s text, b bit(1), y varbinary(4))");

    List<String> rows =
        print(
            Log.BINLOG.job(source, "t").reading("pavingData", false),
            source,
            "insert into t values (1, null, 1, x'00ff')",
            1);

    assertThat(rows.get(0)).endsWith("{\"id\":1,\"s\":null,\"b\":true,\"y\":\"00ff\"}");
  }

  @Test
  void anOldImageHasNoMembersForWhatTheLogLacks() {
    TestDatabase source = Log.PGWAL.with(TABLE + "insert into t values (1, 'a')");
    assertThat(from(4, print(Log.PGWAL.job(source, "t"), source, "update t set v = 'b'", 1)))
        .containsExactly("UPDATE|{\"id\":1}|{\"id\":1,\"v\":\"b\"}");
  }

  @Test
  void splitUpdateGivesHalvesAndCatChooses() {
    TestDatabase source = Log.BINLOG.with(TABLE);
    JobBuilder job = Log.BINLOG.job(source).reading("splitUpdate", true, "cat", "Update, DELETE");
    assertThat(from(7, print(job, source, CHANGES, 3)))
        .containsExactly(
            "UPDATE_BEFORE|1|a|NULL|NULL",
            "UPDATE_AFTER|NULL|NULL|1|NULL",
            "DELETE|1|NULL|NULL|NULL");
  }

  @Test
  void splitGivesOneImageInARow() {
    TestDatabase source = Log.BINLOG.with(TABLE);
    JobBuilder job =
        Log.BINLOG.job(source, "t").reading("split", true, "column", List.of("V", "id"));
    assertThat(print(job, source, CHANGES, 4))
        .containsExactly("a|1", "-|a|1", "NULL|1", "-|NULL|1");
  }

  /** D5, with a database that has no table yet. */
  @ParameterizedTest
  @EnumSource
  void newTablesAndChangedColumnsShowInPrintedRows(Log log) {
    TestDatabase source = log.with("select 1");
    Path job =
        log.job(source)
            .reading("split", true, "cat", "insert")
            .writing("fieldDelimiter", "|")
            .file();
    try (Running running = Running.started(job)) {
      source.sql(TABLE + "insert into t values (1, 'a')");
      running.printed(1);
      source.sql("create table u (k int primary key); insert into u values (2)");
      running.printed(2);
      source.sql("alter table t add w int; insert into t values (3, 'c', 7)");
      running.untilItSays("column w is added");
      source.sql("truncate t; insert into u values (4)");
      running.untilItSays("table t was truncated");

      assertThat(running.printed(4).stream().map(row -> row.replaceFirst(".*INSERT\\|", "")))
          .containsExactly("1|a", "2", "3|c|7", "4");
    }
  }

  @Test
  void aJobStartsAtAPositionOrATime() {
    TestDatabase source = Log.BINLOG.with(TABLE + "insert into t values (1, 'early')");
    long second = Instant.now().getEpochSecond() + 1;
    await().until(() -> Instant.now().getEpochSecond() >= second);
    source.sql("insert into t values (2, 'later')");
    String status = source.sql("show master status");
    source.sql("insert into t values (3, 'last')");
    Map<String, Object> position =
        JobBuilder.object("journal-name", field(0, status), "position", field(1, status));

    JobBuilder job = Log.BINLOG.job(source, "t").reading("column", List.of("after_id"));
    assertThat(print(job.reading("start", position), source, "select 1", 1)).containsExactly("3");
    Cli.run("reset", job.file()).succeeded();
    job.reading("start", JobBuilder.object("timestamp", second * 1000));
    assertThat(print(job, source, "select 1", 2)).containsExactly("2", "3");
  }

  @Test
  void aJobStartsAfterAGtid() {
    TestDatabase source = Log.BINLOG.with(TABLE + "insert into t values (1, 'early')");
    String gtid = source.sql("select @@gtid_binlog_pos");
    source.sql("insert into t values (2, 'later')");
    JobBuilder job =
        Log.BINLOG
            .job(source, "t")
            .reading("column", List.of("after_id"), "start", Map.of("gtid", gtid));

    assertThat(print(job, source, "insert into t values (3, 'last')", 2)).containsExactly("2", "3");
  }

  /** ChunJun's jobs have the number, and the server shows the two halves. */
  @Test
  void aJobStartsAtAnLsnOfTheUsersSlot() {
    // Other slots that lag would keep the server from telling that the table is as it was.
    try (Postgres server = new Postgres()) {
      TestDatabase source = server.newDatabase();
      source.sql(TABLE + "create publication own for table t");
      source.sql("select pg_create_logical_replication_slot('own', 'pgoutput')");
      source.sql("insert into t values (1, 'early')");
      String halves = source.sql("select pg_current_wal_insert_lsn()");
      source.sql("insert into t values (2, 'later')");
      JobBuilder job =
          Log.PGWAL
              .job(source, "t")
              .reading(
                  "split", true, "column", List.of("id"), "publication", "own", "slotName", "own");

      job.reading("lsn", 1.0).run().failed("Cannot start at 0/1");
      assertThat(print(job.reading("lsn", halves), source, "select 1", 1)).containsExactly("2");
      Cli.run("reset", job.file()).succeeded();
      assertThat(Log.kept(source)).isEqualTo("1|1");

      source.sql("insert into t values (3, 'between')");
      job.reading("lsn", Long.valueOf(source.sql("select pg_current_wal_insert_lsn() - '0/0'")));
      assertThat(print(job, source, "insert into t values (4, 'last')", 1)).containsExactly("4");
    }
  }

  private static List<String> print(JobBuilder job, TestDatabase source, String sql, int lines) {
    try (Running running = Running.started(job.writing("fieldDelimiter", "|").file())) {
      source.sql(sql);
      return running.printed(lines);
    }
  }

  private static Stream<String> from(int field, List<String> rows) {
    return rows.stream().map(row -> row.split("\\|", field + 1)[field]);
  }

  private static String field(int position, String row) {
    return row.split("\\|", -1)[position];
  }
}
