package io.chunjun.examples.server;

import static io.chunjun.examples.JobBuilder.object;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.Numbers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The calls behind the wizard. */
@Tag("slow")
class WizardTest {
  private static final String ODD = "a.b, \"$c\"";

  @AutoClose private static final TestServer SERVER = new TestServer();

  private final TestDatabase source =
      Engine.MARIADB.logging(
          "create table `"
              + ODD
              + "` (id int primary key, total decimal(9,2), created_at datetime, updated_at"
              + " datetime); insert into `"
              + ODD
              + "` values (1, 1.50, '2024-01-01', '2024-01-02'), (2, null, '2024-01-01',"
              + " '2024-01-03'); create table plain (id bigint primary key, v text); insert into"
              + " plain values (1, 'one')");
  private final TestDatabase target = Engine.POSTGRESQL.empty();
  private final Map<String, Object> plan =
      object(
          "source",
          object("source", SERVER.addSource(source)),
          "target",
          object("source", SERVER.addSource(target)));
  private final String copy = "\"" + ODD.replace("\"", "\"\"") + "\"";

  @Test
  void itFindsTablesTypesKeysCursorsAndRows() {
    assertThat(SERVER.post("/api/wizard/tables", plan).ok().path("tables"))
        .extracting(JsonNode::asText)
        .containsExactlyInAnyOrder(ODD, "plain");
    plan.put("tables", List.of(ODD, "plain"));

    JsonNode tables = SERVER.post("/api/wizard/columns", plan).ok().path("tables");

    assertThat(tables.get(0).findValuesAsText("mapped"))
        .containsExactly("integer", "numeric(9,2)", "timestamp(0)", "timestamp(0)");
    assertThat(tables.at("/0/key").toString()).isEqualTo("[\"id\"]");
    assertThat(tables.at("/0/cursors"))
        .extracting(JsonNode::asText)
        .containsExactly("updated_at", "id", "created_at", "total");
    assertThat(tables.at("/1/cursors/0").asText()).isEqualTo("id");
    assertThat(SERVER.post("/api/wizard/sample", plan).ok().path("rows").toString())
        .startsWith("[[\"1\",\"1.50\",")
        .contains("[\"2\",null,");
    assertThat(target.count("pg_tables where schemaname = 'public'")).isZero();
  }

  @Test
  void aDownloadedJobRunsTheSameFromTheCommandLine() {
    JsonNode jobs = drafts("ONCE", "fail");
    Path sources =
        Cli.file(
            ".json",
            TestServer.JSON
                .valueToTree(
                    object(
                        TestServer.nameOf(source),
                        object("url", source.url()),
                        TestServer.nameOf(target),
                        object("url", target.url())))
                .toString());

    assertThat(jobs).hasSize(1);
    Cli.run("run", Cli.file(".json", jobs.at("/0/text").asText()), "--datasources", sources)
        .succeeded();

    assertThat(target.sql("select total, pg_typeof(total) from " + copy + " where id = 1"))
        .isEqualTo("1.50|text");
    assertThat(target.count("plain")).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"POLLING, upsert, 2", "LOG, fail, 1"})
  void aJobWithoutEndFollowsItsSourceAndShowsItsLag(String mode, String ifExists, int count) {
    JsonNode jobs = drafts(mode, ifExists);
    assertThat(jobs).hasSize(count);
    String name = jobs.at("/0/name").asText();
    SERVER.put("/api/jobs/" + name, object("text", jobs.at("/0/text"))).ok();
    JsonNode found = SERVER.post("/api/jobs/" + name + "/check", "").ok();
    assertThat(found.path("ok").asBoolean()).as("%s", found).isTrue();
    assertThat(found.toString()).containsIgnoringCase("create table");
    SERVER
        .send(SERVER.request("/api/sources/" + TestServer.nameOf(source)).DELETE())
        .refused(409, name);

    String id = SERVER.run(name);
    SERVER.until(
        id,
        run -> run.at("/report/lagSeconds").isNumber() || !run.at("/run/error").asText().isEmpty());
    source.sql("update `" + ODD + "` set total = 7, updated_at = '2024-02-01' where id = 2");

    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () ->
                assertThat(target.attempt("select total from " + copy + " order by id").output())
                    .as(SERVER.get("/api/runs/" + id + "/log").text())
                    .isEqualTo("1.50\n7.00\n"));
    await().until(() -> SERVER.metric("chunjun_job_lag_seconds{name=\"" + name + "\"}") >= 0);
    SERVER.post("/api/runs/" + id + "/stop", "").ok();
    SERVER.ended(id, "STOPPED");
    assertThat(SERVER.post("/api/jobs/" + name + "/reset", "").ok().path("result").asText())
        .contains("Forgotten");
    SERVER.send(SERVER.request("/api/jobs/" + name).DELETE()).ok();
  }

  @Test
  void anotherKindOfSourceGoesByItsOptions() {
    SERVER.put("/api/sources/disk", object("type", "file")).ok();
    SERVER
        .put("/api/sources/disk", object("type", "file", "options", object("pth", "x")))
        .refused(400, "pth", "path");
    Map<String, Object> options =
        object(
            "path",
            Cli.file(".csv", "id,v\n1,v1\n2,v2\n").toString(),
            "skipHeader",
            true,
            "column",
            List.of(object("name", "id", "type", "int"), object("name", "v", "type", "string")));
    assertThat(SERVER.post("/api/sources/disk/test", "").ok().toString())
        .contains("\"ok\":false", "path: is missing");
    assertThat(
            SERVER
                .post("/api/sources/disk/test", object("options", options))
                .ok()
                .path("ok")
                .asBoolean())
        .isTrue();
    plan.putAll(
        object("source", object("source", "disk", "options", options), "tables", List.of("t")));
    assertThat(SERVER.post("/api/wizard/columns", plan).ok().findValuesAsText("mapped"))
        .containsExactly("integer", "text");
    assertThat(SERVER.post("/api/wizard/sample", plan).ok().path("rows").toString())
        .isEqualTo("[[\"1\",\"v1\"],[\"2\",\"v2\"]]");
    plan.putAll(object("name", "from-disk", "tables", List.of(object("name", "t"))));

    SERVER
        .put(
            "/api/jobs/from-disk",
            object("text", SERVER.post("/api/wizard/jobs", plan).ok().at("/jobs/0/text")))
        .ok();
    SERVER.ended(SERVER.run("from-disk"), "SUCCESS");

    Numbers.assertEachOnce(target, 2);
  }

  private JsonNode drafts(String mode, String ifExists) {
    plan.putAll(
        object(
            "name",
            mode.toLowerCase(Locale.ROOT),
            "mode",
            mode,
            "ifExists",
            ifExists,
            "tables",
            List.of(
                object(
                    "name",
                    ODD,
                    "types",
                    object("total", "text"),
                    "key",
                    List.of("id"),
                    "cursor",
                    "updated_at"),
                object("name", "plain", "key", List.of("id"), "cursor", "id"))));
    return SERVER.post("/api/wizard/jobs", plan).ok().path("jobs");
  }
}
