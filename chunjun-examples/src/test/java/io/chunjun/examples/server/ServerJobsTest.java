package io.chunjun.examples.server;

import static io.chunjun.examples.JobBuilder.object;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Numbers;
import io.chunjun.examples.Sql;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Saved jobs, their runs and their schedules. */
@Tag("slow")
class ServerJobsTest {
  @AutoClose private static final TestServer SERVER = new TestServer("--job-memory", "200m");

  @Test
  void aFailedRunIsResumedWithTheMendedJobAndItsDirtyRowsAreReplayed() {
    TestDatabase target = Numbers.gated(Engine.POSTGRESQL, "", 25);
    JobBuilder job = Numbers.job(Numbers.source(Engine.MARIADB, "primary key", 40), target);
    SERVER.save("gated", job);
    JsonNode shown = SERVER.get("/api/jobs/gated").ok();
    assertThat(shown.path("text").asText()).contains("${saved1_password}", "${saved2_password}");
    SERVER.put("/api/jobs/gated", shown).ok();
    String id = SERVER.run("gated");
    assertThat(SERVER.ended(id, "FAILED").at("/run/error").asText())
        .contains("id=25")
        .doesNotContain("\tat ", "Exception");
    assertThat(SERVER.get("/api/status?taskId=" + id).ok().path("error").asText())
        .contains("id=25");

    SERVER.save("gated", job.setting("errorLimit", object("record", 1)));
    SERVER.post("/api/runs/" + id + "/resume", "").ok();
    assertThat(SERVER.ended(id, "SUCCESS").at("/run/dirty").asInt()).isEqualTo(1);
    assertThat(SERVER.get("/api/runs/" + id + "/dirty").ok().at("/rows/0/row/id").asText())
        .isEqualTo("25");
    JsonNode different = SERVER.ended(after(id, "verify"), "FAILED");
    assertThat(different.at("/report/tables/0/differences/0/key/id").asText()).isEqualTo("25");
    assertThat(SERVER.ended(after(id, "replay"), "FAILED").at("/run/error").asText())
        .contains("still cannot be written");
    target.sql("delete from gate");
    assertThat(SERVER.ended(after(id, "replay"), "SUCCESS").at("/run/result").asText())
        .isEqualTo("Replayed 1 row.");

    Numbers.assertEachOnce(target, 40);
    assertThat(SERVER.ended(after(id, "verify"), "SUCCESS").at("/report/status").asText())
        .isEqualTo("equal");
    target.sql("update t set v = 'other' where id = 3");
    SERVER.ended(after(id, "repair"), "SUCCESS");
    Numbers.assertEachOnce(target, 40);
  }

  @Test
  void aStoppedRunGoesOnAndAnOvertakenOneDoesNot() {
    TestDatabase target = Engine.POSTGRESQL.with("create table t (id int, v text)");
    SERVER.save(
        "slow",
        Numbers.job(Numbers.source(Engine.MARIADB, "primary key", 300), target)
            .setting("speed", object("record", 30)));
    String first = SERVER.run("slow");
    JsonNode live = SERVER.until(first, found -> found.at("/report/written").asInt() > 0);
    assertThat(live.at("/report/tables/0/expected").asInt()).isEqualTo(300);
    SERVER.post("/api/jobs/slow/runs", "").refused(409, "running already");
    SERVER.send(SERVER.request("/api/jobs/slow").DELETE()).refused(409, "running already");

    SERVER.post("/api/runs/" + first + "/stop", "").ok();
    SERVER.ended(first, "STOPPED");
    assertThat(SERVER.get("/api/status?taskId=" + first).ok().path("status").asText())
        .isEqualTo("FAILED");
    assertThat(target.count("t")).isBetween(1L, 299L);
    SERVER.ended(SERVER.run("slow"), "SUCCESS");

    SERVER.post("/api/runs/" + first + "/resume", "").refused(409, "later run");
    Numbers.assertEachOnce(target, 300);
  }

  @Test
  void anOldRunNeverActsOnAnotherJobOfItsName() {
    TestDatabase source = Numbers.source(Engine.SQLITE, "primary key", 3);
    TestDatabase first = Engine.POSTGRESQL.with("create table t (id int primary key, v text)");
    TestDatabase second = Engine.POSTGRESQL.with("create table t (id int primary key, v text)");
    SERVER.save("reused", Numbers.job(source, first));
    String found =
        SERVER.post("/api/jobs/reused/runs", object("kind", "VERIFY")).ok().path("id").asText();
    SERVER.ended(found, "FAILED");

    SERVER.save("reused", Numbers.job(source, second));
    SERVER.ended(after(found, "repair"), "SUCCESS");
    SERVER.send(SERVER.request("/api/jobs/reused").DELETE()).ok();
    SERVER.save("reused", Numbers.job(source, second));
    SERVER.ended(after(found, "verify"), "SUCCESS");

    Numbers.assertEachOnce(first, 3);
    assertThat(second.count("t")).isZero();
  }

  @Test
  void anErrorShowsNoSecretVariable() {
    SERVER.save(
        "hidden",
        JobBuilder.from(Engine.SQLITE.with("create table t (id int)"), "${where}"),
        "variables",
        object("where", TestDatabase.PASSWORD),
        "secrets",
        List.of("where"));

    assertThat(SERVER.ended(SERVER.run("hidden"), "FAILED").at("/run/error").asText())
        .contains("***");
  }

  @Test
  void aScheduleFiresAndNeverOverlapsItsJob() {
    JobBuilder job =
        JobBuilder.fromStream(
            "column", List.of(object("name", "id", "type", "int")), "sliceRecordCount", 3);
    SERVER.save("each-second", job, "schedule", "* * * * * *", "zone", "Asia/Shanghai");
    await()
        .atMost(Duration.ofMinutes(2))
        .until(
            () ->
                SERVER.get("/api/runs?job=each-second&status=success").ok().path("runs").size()
                    >= 3);
    SERVER.save("each-second", job);

    JsonNode runs = SERVER.get("/api/runs?job=each-second").ok().path("runs");
    for (int i = 1; i < runs.size(); i++) {
      assertThat(runs.get(i).path("ended").asLong())
          .isPositive()
          .isLessThanOrEqualTo(runs.get(i - 1).path("started").asLong());
    }
    assertThat(runs.findValuesAsText("origin")).containsOnly("SCHEDULED");
    assertThat(SERVER.metric("chunjun_schedule_skipped_total{name=\"each-second\"}")).isPositive();
    assertThat(SERVER.metric("chunjun_job_last_success_seconds{name=\"each-second\"}"))
        .isPositive();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "def all = []; while (true) { all << new long[100000] }|out of memory",
        "Runtime.runtime.halt(7)|exit code 7"
      })
  void aJobThatDiesTakesNothingWithIt(String code, String error) {
    TestDatabase target = Engine.POSTGRESQL.with("create table t (id int, v text)");
    TestDatabase source = Numbers.source(Engine.MARIADB, "primary key", 100);
    String sound =
        SERVER.submit(Numbers.job(source, target).setting("speed", object("record", 15)));

    String doomed =
        SERVER.submit(
            JobBuilder.from(source, "t").through("dx_groovy", "code", code + "; return record"));

    assertThat(SERVER.ended(doomed, "FAILED").at("/run/error").asText()).contains(error);
    SERVER.ended(sound, "SUCCESS");
    Numbers.assertEachOnce(target, 100);
  }

  @Test
  void sqlAndYamlJobsRun() {
    TestDatabase target = Engine.POSTGRESQL.with("create table t (id int, v text)");
    String sql =
        TestServer.read(
            Sql.file(
                Sql.table(
                    "s",
                    "id INT, v STRING",
                    Numbers.source(Engine.MARIADB, "primary key", 20),
                    "t"),
                Sql.table("o", "id INT, v STRING", target, "t"),
                "INSERT INTO o SELECT * FROM s WHERE id <= ${most}"));
    SERVER
        .put(
            "/api/jobs/query",
            object(
                "format",
                "SQL",
                "text",
                sql.replace("FROM s", "FROM nowhere"),
                "variables",
                object("most", "5")))
        .refused(400, "nowhere");
    SERVER
        .put(
            "/api/jobs/query",
            object("format", "SQL", "text", sql, "variables", object("most", "5")))
        .ok();
    assertThat(SERVER.post("/api/jobs/query/check", "").ok().path("ok").asBoolean()).isTrue();

    SERVER.ended(
        SERVER
            .post("/api/jobs/query/runs", object("variables", object("most", "7")))
            .ok()
            .path("id")
            .asText(),
        "SUCCESS");

    Numbers.assertEachOnce(target, 7);
    String yaml =
        "job:\n"
            + "  content:\n"
            + "    reader: {name: streamreader, parameter: {column: [{type: int}],"
            + " sliceRecordCount: 2}}\n"
            + "    writer: {name: streamwriter}\n";
    JsonNode submitted =
        SERVER
            .send(
                SERVER
                    .request("/api/submit")
                    .header("Content-Type", "application/yaml")
                    .POST(HttpRequest.BodyPublishers.ofString(yaml)))
            .ok();
    assertThat(
            SERVER.ended(submitted.path("taskId").asText(), "SUCCESS").at("/run/written").asInt())
        .isEqualTo(2);
  }

  private static String after(String id, String action) {
    return SERVER.post("/api/runs/" + id + "/" + action, "").ok().path("id").asText();
  }
}
