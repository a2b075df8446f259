package io.chunjun.examples.resume;

import static io.chunjun.examples.JobBuilder.object;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.connector.kit.Programs;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Numbers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real processes that are stopped, and what status, a second run and a savepoint make of them. */
class StoppingTest {
  private static final int ROWS = 4000;

  private final Map<String, String> state =
      Map.of("CHUNJUN_STATE_DIR", Cli.newPath(" state").toString());
  private final TestDatabase target = Engine.POSTGRESQL.with("create table t (id int, v text)");
  private final JobBuilder job =
      Numbers.job(Numbers.source(Engine.MARIADB, "primary key", ROWS), target)
          .reading("splitSize", 50);
  private final Path slow = job.setting("speed", object("channel", 4, "record", 100)).file();
  private final Path output = Cli.newPath(".txt");
  private Process process;

  @AfterEach
  void endProcess() {
    process.destroyForcibly().onExit().join();
  }

  @Test
  void stopTakesASavepointFromWhichOnlyItsOwnJobGoesOn() throws IOException {
    start();
    assertThat(Cli.runWith(state, "status").succeeded().out())
        .containsPattern("running .*" + slow.getFileName());
    Cli.runWith(state, "run", slow).refused("running already");
    Cli.run("run", slow).refused("running already");
    Cli.runWith(state, "reset", slow).refused("running");

    Cli.runWith(state, "stop", slow).succeeded();

    assertThat(process.onExit().join().exitValue()).isOne();
    String savepoint =
        Files.readString(output)
            .replaceFirst(
                "(?s).*Run the same command again to go on.*Savepoint: ([^\\n]*).*", "$1");
    assertThat(Cli.runWith(state, "status").succeeded().out()).contains("stopped");
    Path fast = job.channels(6).file();
    Cli.runWith(state, "run", fast, "--savepoint", savepoint + "x").refused("no savepoint");
    Cli.runWith(
            state,
            "run",
            JobBuilder.from(target, "t")
                .to(Engine.SQLITE.with("create table t (id, v)"), "t")
                .file(),
            "--savepoint",
            savepoint)
        .refused("not one of this job");
    Cli.runWith(
            state,
            "run",
            fast,
            "-confProp",
            "{\"execution.savepoint.path\": \"file://" + savepoint + "\"}")
        .succeeded();
    Numbers.assertEachOnce(target, ROWS);
    assertThat(Cli.runWith(state, "status").succeeded().out()).contains("No run");
    Cli.runWith(state, "stop").refused("No such run");
  }

  /** A checkpoint before the first restored row is how ChunJun erases its position. */
  @Test
  void aKilledRunFindsItsCheckpointAndLosesNothingToAnEarlyOne() throws IOException {
    for (int kills = 0; kills < 2; kills++) {
      start();
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  Programs.run(
                          new ProcessBuilder(
                              "find", state.get("CHUNJUN_STATE_DIR"), "-name", "_metadata"),
                          "")
                      .output()
                      .contains("chk-"));
      endProcess();
      assertThat(Cli.runWith(state, "status").succeeded().out()).contains("crashed");
    }
    Map<String, String> verbose =
        Map.of("CHUNJUN_STATE_DIR", state.get("CHUNJUN_STATE_DIR"), "CHUNJUN_VERBOSE", "1");
    Cli.launch(verbose, "run", job.channels(2).file()).succeeded();
    assertThat(
            Programs.run(
                    new ProcessBuilder(
                        "grep",
                        "-r",
                        "Starting job .* from savepoint",
                        state.get("CHUNJUN_STATE_DIR")),
                    "")
                .output())
        .contains("chk-");
    Numbers.assertEachOnce(target, ROWS);
  }

  @Test
  void theLedgerAloneIsEnoughOnAnotherMachine() throws IOException {
    start();
    endProcess();
    job.channels(1).run().succeeded();
    Numbers.assertEachOnce(target, ROWS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "pid in (select pid from pg_locks where locktype = 'advisory')"})
  @Tag("slow")
  void aRunThatAnotherMachineHasFinishedIsNotCopiedAgain(String lost) throws IOException {
    start(
        job.setting("speed", object("channel", 1, "record", 200)).reading("splitSize", 10).file());
    String sessions =
        " from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()";
    // The process pauses with no split open, so that only the chosen connections need to go.
    await()
        .until(
            () -> {
              signal("CONT");
              target.sql("select pg_sleep(0.05)");
              signal("STOP");
              return target.sql("select count(*)" + sessions + " and state <> 'idle'").equals("0");
            });
    target.sql("select pg_terminate_backend(pid)" + sessions + " and " + lost);
    job.channels(2).run().succeeded();
    signal("CONT");

    assertThat(process.onExit().join().exitValue()).isOne();
    assertThat(Files.readString(output)).contains("finished or forgotten");
    Numbers.assertEachOnce(target, ROWS);
  }

  private void signal(String name) {
    Programs.run(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()), "")
        .orThrow();
  }

  private void start() throws IOException {
    start(slow);
  }

  private void start(Path file) throws IOException {
    long before = target.count("t");
    process =
        Cli.process(
                state, "run", file, "-confProp", "{\"execution.checkpointing.interval\": \"20ms\"}")
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> target.count("t") > before || !process.isAlive());
    assertThat(process.isAlive()).as(Files.readString(output)).isTrue();
  }
}
