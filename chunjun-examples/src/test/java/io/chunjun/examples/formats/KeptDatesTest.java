package io.chunjun.examples.formats;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.Numbers;
import io.chunjun.examples.Sql;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A run's rows all have the dates with which it began. */
class KeptDatesTest {
  private final TestDatabase source = Numbers.source(Engine.SQLITE, "primary key", 30);
  private final TestDatabase target = Numbers.gated(Engine.SQLITE, "", 15);
  private final TimeZone usual = TimeZone.getDefault();
  private int offsetMinutes;

  @AfterEach
  void restoreZone() {
    TimeZone.setDefault(usual);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theSameDayGoesOnWithTheFirstTime(boolean onAnotherMachine) {
    Path job = job("${curr_datetime_dash}");
    setClock(10);
    Cli.run("run", job).failed();
    target.sql("delete from gate");

    setClock(11);
    Map<String, String> state =
        onAnotherMachine ? Map.of("CHUNJUN_STATE_DIR", Cli.newPath("").toString()) : Map.of();
    assertThat(Cli.runWith(state, "run", job).succeeded().all()).contains("dates stay", "Going on");
    assertThat(
            target.sql(
                "select count(*), count(distinct id), count(distinct v), min(substr(v, 12, 2)) from"
                    + " t"))
        .isEqualTo("30|30|1|10");

    Cli.run("run", job).succeeded();
    assertThat(target.count("t where substr(v, 12, 2) = '11'"))
        .as("a new run has new dates")
        .isEqualTo(30);
  }

  @Test
  void anotherDayIsAnotherRunUnlessTheUserResumes() {
    Path job = job("${biz_date_dash}");
    setClock(23);
    String day = LocalDate.now(ZoneId.systemDefault()).minusDays(1).toString();
    Cli.run("run", job).failed();
    target.sql("delete from gate");

    setClock(1);
    Cli.run("run", job).refused("its dates", "--resume", "--fresh");
    Cli.run("run", job, "--resume").succeeded();
    assertThat(target.sql("select v, count(*), count(distinct id) from t group by v"))
        .isEqualTo(day + "|30|30");
  }

  @Test
  void anUpsertAfterMidnightDoesNotDropTheUnfinishedDay() {
    TestDatabase keyed = Numbers.gated(Engine.SQLITE, "not null primary key", 15);
    Path job =
        Numbers.job(source, keyed)
            .reading("where", "'${biz_date_dash}' <> ''")
            .writing("writeMode", "upsert")
            .file();
    setClock(23);
    Cli.run("run", job).failed();
    keyed.sql("delete from gate");

    setClock(1);
    Cli.run("run", job).refused("another day's dates", "--resume", "--fresh");
    assertThat(Cli.run("run", job, "--resume").succeeded().all()).contains("dates stay");
    Numbers.assertEachOnce(keyed, 30);
  }

  @Test
  void aCursorsRunThatGoesOnAfterMidnightKeepsThem() {
    target.sql("create table days (day text)");
    String script = "insert into days values ('${curr_date_dash}')";
    Path job =
        Numbers.job(source, target)
            .reading("increColumn", "id")
            .writing("preSql", script, "postSql", script)
            .file();
    setClock(23);
    Cli.run("run", job).failed();
    target.sql("delete from gate");

    setClock(1);
    Cli.run("run", job).succeeded();

    assertThat(target.sql("select count(*), count(distinct day) from days")).isEqualTo("2|1");
    Numbers.assertEachOnce(target, 30);
  }

  @Test
  void aJobThatWritesAllTablesOfALogTakesItsDatesFromTheCommand() {
    Path job =
        Cli.file(
            ".json",
            """
            {job: {setting: {log: {path: '${biz_date_short}'}}, content: {
              reader: {name: 'binlogreader', parameter: {jdbcUrl: 'jdbc:mysql://127.0.0.1:1/a',
                       username: 'etl', cat: 'insert', split: true, table: 't_${curr_date_short}'}},
              writer: {name: 'mysqlwriter', parameter: {
                       connection: {jdbcUrl: 'jdbc:mysql://127.0.0.1:1/b', table: '*'}}}}}}
            """);

    Cli.run("check", "--offline", job).refused("built-in date", "-p");
    Cli.run("check", "--offline", job, "-p", "curr_date_short=20240501").succeeded();
  }

  @Test
  @Tag("slow")
  void sqlJobsHaveThemToo() {
    setClock(12);
    assertThat(
            Sql.run(Sql.printed("o", "v STRING"), "INSERT INTO o VALUES ('${curr_date_dash}')")
                .succeeded()
                .out())
        .isEqualTo(LocalDate.now(ZoneId.systemDefault()) + "\n");
  }

  private Path job(String variable) {
    return Numbers.job(source, target)
        .reading("column", List.of("id", "'" + variable + "' as v"))
        .file();
  }

  /** Picks a zone in which it is now twenty past that hour. Later calls stay near the first. */
  private void setClock(int hour) {
    int wanted = hour * 60 + 20 - LocalTime.now(ZoneOffset.UTC).toSecondOfDay() / 60;
    offsetMinutes += Math.floorMod(wanted - offsetMinutes + 720, 1440) - 720;
    TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.ofTotalSeconds(offsetMinutes * 60)));
  }
}
