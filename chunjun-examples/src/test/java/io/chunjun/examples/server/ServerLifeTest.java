package io.chunjun.examples.server;

import static io.chunjun.examples.JobBuilder.object;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.chunjun.connector.kit.Programs;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Numbers;
import io.chunjun.examples.cluster.FlinkCluster;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Starting, stopping and killing the server. */
@Tag("slow")
class ServerLifeTest {
  private static final int ROWS = 400;

  private final TestDatabase target = Engine.POSTGRESQL.with("create table t (id int, v text)");

  enum Fate {
    JOB_LIVES_ON,
    JOB_ENDS_MEANWHILE,
    JOB_IS_KILLED_TOO,
    SERVER_IS_STOPPED,
    SERVER_IS_KILLED_WHILE_STOPPING
  }

  @ParameterizedTest
  @EnumSource
  void theHistoryIsWholeAndAnInterruptedJobGoesOn(Fate fate) {
    try (TestServer server = new TestServer()) {
      String earlier = server.submit(JobBuilder.from(Numbers.source(Engine.SQLITE, "", 1), "t"));
      JsonNode before = server.ended(earlier, "SUCCESS");
      server.save("slow", slowJob());
      // It must not start over a second time.
      String id =
          server.post("/api/jobs/slow/runs", object("intent", "FRESH")).ok().path("id").asText();
      server.until(id, found -> found.at("/run/written").asInt() > 0);

      if (fate == Fate.SERVER_IS_STOPPED) {
        Cli.launch(server.variables, "server", "stop").succeeded();
      } else if (fate == Fate.SERVER_IS_KILLED_WHILE_STOPPING) {
        signal(server, "STOP");
        ProcessHandle.of(server.pid()).orElseThrow().destroy();
        await().until(() -> Files.exists(server.state.resolve("server/runs/" + id + "/paused")));
        signal(server, "TERM");
        server.kill();
      } else {
        server.kill();
      }
      if (fate == Fate.JOB_IS_KILLED_TOO) {
        server.jobProcesses().forEach(ProcessHandle::destroyForcibly);
      }
      if (fate != Fate.JOB_LIVES_ON && fate != Fate.SERVER_IS_KILLED_WHILE_STOPPING) {
        await().atMost(Duration.ofMinutes(2)).until(() -> server.jobProcesses().isEmpty());
      }
      assertThat(target.count("t") == ROWS).isEqualTo(fate == Fate.JOB_ENDS_MEANWHILE);
      server.start();
      if (fate == Fate.SERVER_IS_KILLED_WHILE_STOPPING) {
        signal(server, "CONT");
      }

      JsonNode run = server.ended(id, "SUCCESS").path("run");
      assertThat(run.path("written").asInt()).isEqualTo(ROWS);
      assertThat(run.path("attempts").asInt())
          .isEqualTo(fate == Fate.JOB_LIVES_ON || fate == Fate.JOB_ENDS_MEANWHILE ? 1 : 2);
      assertThat(run.path("intent").asText())
          .isEqualTo(run.path("attempts").asInt() == 1 ? "FRESH" : "AUTOMATIC");
      Numbers.assertEachOnce(target, ROWS);
      assertThat(server.get("/api/runs/" + earlier).ok()).isEqualTo(before);
      assertThat(server.get("/api/runs").ok().path("runs")).hasSize(2);
    }
  }

  @Test
  void aRunThatIsKilledAfterItsReportDoesNotStandInForTheNext() {
    try (TestServer server = new TestServer()) {
      server.save("small", Numbers.job(Numbers.source(Engine.SQLITE, "primary key", 5), target));
      String id = server.run("small");
      File report = server.state.resolve("server/runs/" + id + "/report.json").toFile();
      List<ProcessHandle> job = await().until(server::jobProcesses, found -> !found.isEmpty());
      await()
          .atMost(Duration.ofMinutes(1))
          .pollInSameThread()
          .pollInterval(Duration.ofNanos(100_000))
          .until(() -> report.length() > 0);
      job.forEach(ProcessHandle::destroyForcibly);
      server.ended(id, "SUCCESS");
      target.sql("truncate t");

      server.ended(server.run("small"), "SUCCESS");

      Numbers.assertEachOnce(target, 5);
    }
  }

  @Test
  void jobsRunOnTheClusterAndGoOnThereAfterACrash() throws IOException {
    try (FlinkCluster cluster = new FlinkCluster(1);
        TestServer server = new TestServer("--address", cluster.address())) {
      server.save(
          "here", JobBuilder.from(Numbers.source(Engine.SQLITE, "", 1), "t"), "local", true);
      server.ended(server.run("here"), "SUCCESS");
      assertThat(cluster.get("/jobs")).doesNotContain("status");

      String id = server.submit(slowJob());
      server.until(id, found -> found.at("/run/written").asInt() > 0);
      assertThat(cluster.get("/jobs")).contains("RUNNING");
      server.kill();
      server.jobProcesses().forEach(ProcessHandle::destroyForcibly);
      server.start();

      assertThat(server.ended(id, "SUCCESS").at("/run/attempts").asInt()).isEqualTo(2);
      Numbers.assertEachOnce(target, ROWS);
      server.ended(
          server.post("/api/runs/" + id + "/verify", "").ok().path("id").asText(), "SUCCESS");
    }
  }

  @Test
  void aJobThatIsKilledFailsInPlainWordsAndFreesItsSlot() {
    try (TestServer server =
        TestServer.with(Map.of("ADDAX_SERVER_PARALLEL", "1"), "--keep-runs", 1)) {
      String id = server.submit(slowJob());
      server.post("/api/submit", "{}").refused(429, "maximum number of concurrent tasks, 1,");
      server.until(id, found -> found.at("/run/written").asInt() > 0);

      server.jobProcesses().forEach(ProcessHandle::destroyForcibly);

      assertThat(server.ended(id, "FAILED").at("/run/error").asText())
          .contains("was killed", "resume it");
      server.post("/api/runs/" + id + "/resume", "").ok();
      server.ended(id, "SUCCESS");
      Numbers.assertEachOnce(target, ROWS);
      server.ended(server.submit(JobBuilder.from(target, "t")), "SUCCESS");
      server.get("/api/runs/" + id).refused(404);
      assertThat(server.state.resolve("server/runs/" + id)).doesNotExist();
    }
  }

  @Test
  void aDaemonMakesItsTokenAndKeyOnceAndNeedsThatKeyAgain() throws IOException {
    Path state = Cli.newPath("");
    Map<String, String> own = Map.of("CHUNJUN_STATE_DIR", state.toString());
    Path token = state.resolve("server/token");
    Cli.launch(own, "server", "stop").refused("No server");
    String said = Cli.launch(own, "server", "start", "--daemon", "--port", 0).succeeded().out();
    String first = Files.readString(token);
    try {
      assertThat(said)
          .contains("http://127.0.0.1:", token.toString())
          .doesNotContain(first.strip());
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(token)))
          .isEqualTo("rw-------");
      Cli.launch(own, "server", "--port", 0).refused("already");
      Cli.launch(
              Map.of("CHUNJUN_STATE_DIR", Cli.newPath("").toString()),
              "server",
              "start",
              "--daemon",
              "--port",
              said.replaceFirst("(?s).*?:(\\d+)/.*", "$1"))
          .refused("Cannot listen", "--port");
    } finally {
      Cli.launch(own, "server", "stop").succeeded();
    }

    Files.move(state.resolve("server/key"), state.resolve("key"));
    Cli.launch(own, "server", "--port", 0).refused("key of the server's data is missing");
    Cli.launch(
            Map.of("CHUNJUN_STATE_DIR", state.toString(), "CHUNJUN_KEY", "x".repeat(32)),
            "server",
            "--port",
            0)
        .refused("another key");
    Cli.launch(
            Map.of(
                "CHUNJUN_STATE_DIR",
                state.toString(),
                "CHUNJUN_KEY",
                Files.readString(state.resolve("key")).strip()),
            "server",
            "start",
            "--daemon",
            "--port",
            0)
        .succeeded();
    Cli.launch(own, "server", "stop").succeeded();
    assertThat(token).hasContent(first);
  }

  @Test
  void wrongSettingsAreRefused() {
    Map<String, String> own =
        Map.of("CHUNJUN_STATE_DIR", Cli.newPath("").toString(), "CHUNJUN_TOKEN", "short");
    Cli.launch(own, "server", "--parallel", 0, "--job-memory", "much")
        .refused("--parallel", "--job-memory");
    Cli.launch(own, "server", "--mode", "yarn-application").refused("needs a session");
    Cli.launch(own, "server", "--bind", "0.0.0.0").refused("16 characters");
  }

  private static void signal(TestServer server, String name) {
    for (ProcessHandle job : server.jobProcesses()) {
      Programs.run(new ProcessBuilder("kill", "-" + name, "" + job.pid()), "").orThrow();
    }
  }

  private JobBuilder slowJob() {
    return Numbers.job(Numbers.source(Engine.MARIADB, "primary key", ROWS), target)
        .setting("speed", object("record", 40));
  }
}
