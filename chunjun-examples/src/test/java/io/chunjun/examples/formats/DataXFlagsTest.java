package io.chunjun.examples.formats;

import static io.chunjun.examples.JobBuilder.object;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The command lines that DataX's and Addax's users have. */
class DataXFlagsTest {
  private final JobBuilder job =
      JobBuilder.fromStream("column", List.of(object("value", "${a}")), "sliceRecordCount", 1);

  @Test
  void aJobNeedsNoCommand() {
    assertThat(Cli.run(job.file(), "-p-Da=1", "-m", "standalone").succeeded().out())
        .isEqualTo("1\n");
    assertThat(
            Cli.run(
                    "-p",
                    "-Da=2 -Db=3",
                    "--mode=standalone",
                    "--jobid",
                    7,
                    "--jvm=-Xmx1g",
                    job.file())
                .succeeded()
                .all())
        .contains("--jobid has no effect", "-j has no effect")
        .endsWith("2\n");
    Cli.run(job.file(), "-d").refused("-L debug");
    Cli.run(job.file(), "--mode", "distribute").refused("this process");
    Cli.run(job.file(), "-L", "loud").refused("loud", "DEBUG");
    Cli.run("gone.json").refused("no such file");
    Cli.run(Cli.file(".json", "```json\n{}\n```")).refused("Markdown fence");
    assertThat(Cli.run("-v").succeeded().out()).startsWith("chunjun ");
  }

  @Test
  void templatesAndTheListAreThere() {
    String template = Cli.run("init", "stream", "sqlite").out();
    assertThat(Cli.run("gen", "-r", "streamreader", "-w", "sqlitewriter").succeeded().out())
        .isEqualTo(template);
    assertThat(Cli.run("-r", "streamreader", "-w", "sqlitewriter").succeeded().out())
        .isEqualTo(template);
    assertThat(Cli.run("gen", "-l").succeeded().out()).contains("sqlite");
    Cli.run("-r", "streamreader").refused("-w WRITER");
  }

  @Test
  void aJobCanComeFromAUrl() throws IOException {
    try (Receiver server = new Receiver(200, Files.readString(job.file()));
        Receiver missing = new Receiver(404, "no")) {
      String url =
          server.url("/a.json?key=" + TestDatabase.PASSWORD).replace("//", "//etl:opensesame1@");
      assertThat(Cli.run(url, "-p", "a=1").succeeded().out()).isEqualTo("1\n");
      assertThat(server.requests.get(0).login()).isEqualTo("Basic ZXRsOm9wZW5zZXNhbWUx");
      Cli.run("check", url).refused("refused " + server.url("/a.json"), "a.json:");
      Cli.run("check", "--offline", missing.url("/a.json")).refused("no network");
      assertThat(missing.requests).isEmpty();
      Cli.run(missing.url("/a.json")).refused("status 404");
    }
  }

  @Test
  @Tag("slow")
  void theJvmAndTheLogTakeTheirFlags() throws IOException {
    Path ofJob = Cli.newPath("");
    Path ofFlag = Cli.newPath("");
    Path file =
        job.setting(
                "log",
                object(
                    "isLogger",
                    true,
                    "level",
                    "error",
                    "path",
                    ofJob.toString(),
                    "pattern",
                    "%d{yyyy}|%-5p|%c|%m%n"))
            .file();

    Cli.Result result =
        Cli.launch(
            Map.of(),
            file,
            "-p",
            "-Da=1",
            "-j",
            "-Xmx321m -XX:+UseParallelGC -XX:+PrintCommandLineFlags",
            "-l",
            ofFlag,
            "-L",
            "info");
    assertThat(result.succeeded().all())
        .contains("MaxHeapSize=" + (321 << 20), "+UseParallelGC")
        .doesNotContain("no effect");
    assertThat(onlyLog(ofFlag))
        .contains("|INFO |org.apache.flink.")
        .containsPattern("(?m)^\\d{4}\\|INFO \\|io.chunjun\\|.*1 row read");
    assertThat(ofJob).doesNotExist();
  }

  @Test
  void aJobsLogHasOnlyItsLevel() throws IOException {
    Path folder = Cli.newPath("");
    job.setting(
            "log",
            object(
                "isLogger", true, "level", "ERROR", "path", folder.toString(), "pattern", "%p %m"))
        .to(Engine.SQLITE.empty(), "gone")
        .run("-p", "a=1", "-pj", "x")
        .refused("-pj has no effect");

    assertThat(onlyLog(folder))
        .startsWith("ERROR error: ")
        .contains("no SQLite file")
        .doesNotContain("-pj");
    job.setting("log", object("pattern", "%q")).run("-p", "a=1").refused("log.pattern: has %q");
  }

  private static String onlyLog(Path folder) throws IOException {
    assertThat(folder.toFile().list()).hasSize(1);
    return Files.readString(folder.resolve(folder.toFile().list()[0]));
  }
}
