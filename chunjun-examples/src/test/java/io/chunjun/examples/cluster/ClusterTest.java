package io.chunjun.examples.cluster;

import static io.chunjun.examples.JobBuilder.object;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.clients.ChunJun;
import io.chunjun.connector.kit.Programs;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.core.plugin.Jar;
import io.chunjun.examples.Background;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.Jars;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Numbers;
import io.chunjun.examples.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs on a standalone cluster of a JobManager and two TaskManagers. */
@Tag("slow")
class ClusterTest {
  private static final int ROWS = 4_000;
  private static final String COLUMNS = "id INT, v STRING";
  private static final String KEYLESS = "create table t (id int, v varchar(20))";
  private static FlinkCluster cluster;

  @BeforeAll
  static void start() throws IOException {
    cluster = new FlinkCluster(2);
  }

  @BeforeEach
  void replaceWhatWasKilled() throws IOException {
    cluster.grow(2);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void jsonSqlAndSyncRun() throws IOException {
    TestDatabase source = Numbers.source(Engine.MARIADB, "primary key", 100);
    TestDatabase json = Engine.POSTGRESQL.with(KEYLESS);
    TestDatabase sql = Engine.POSTGRESQL.with(KEYLESS);
    TestDatabase sync = Engine.POSTGRESQL.empty();

    assertThat(
            Numbers.job(source, json)
                .channels(9)
                .run("--address", cluster.address(), "--verify")
                .succeeded()
                .all())
        .contains("100 rows read, 100 written", "room for 6", "no difference");
    json.sql("delete from t where id = 7");
    assertThat(
            Cli.run(
                    "verify",
                    Numbers.job(source, json).file(),
                    "--repair",
                    "--address",
                    cluster.address())
                .succeeded()
                .out())
        .contains("1 repaired");
    Path job =
        Sql.file(
            Sql.table("t", COLUMNS, source, "t"),
            Sql.table("o", COLUMNS, sql, "t"),
            "CREATE FUNCTION shout AS 'own.Shout'",
            "INSERT INTO o SELECT id, REPLACE(shout(v), '!', '') FROM t");
    assertThat(
            Cli.run(
                    "run",
                    job,
                    "--mode",
                    "standalone",
                    "-flinkConfDir",
                    cluster.folder(),
                    "--add-jar",
                    Jars.shout())
                .succeeded()
                .out())
        .contains("100 written");
    Cli.run("sync", source.url(), sync.url(), "--address", cluster.address()).succeeded();

    Stream.of(json, sql, sync).forEach(target -> Numbers.assertEachOnce(target, 100));
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "sql", "sql by splits"})
  void aTaskManagerKilledInMidCopyLeavesEachRowOnce(String kind) throws IOException {
    TestDatabase target = Engine.MARIADB.with(KEYLESS);

    try (Background running =
        new Background(
            "run", slowJob(kind, target), "--address", cluster.address(), "--parallelism", 2)) {
      running.until(() -> target.count("t") > 0);
      cluster.killTaskManagerOf("Source: read");
      assertThat(target.count("t")).isLessThan(ROWS);
      assertThat(running.result().succeeded().all()).contains("Trying again", "4,000 written");
    }

    Numbers.assertEachOnce(target, ROWS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "sql"})
  void aStoppedOrKilledLauncherIsFollowedByTheSameCommand(String kind) {
    TestDatabase target = Engine.MARIADB.with(KEYLESS);
    Path job = slowJob(kind, target);
    Object[] command = {"run", job, "--address", cluster.address()};

    try (Background running = new Background(command)) {
      running.until(() -> Cli.run("status", job).out().matches("(?s).*running +[1-9].*"));
      Cli.run("stop", job).succeeded();
      running.result().failed("Run the same command again", "Savepoint: ");
    }
    long before = target.count("t");
    try (Background running = new Background(command)) {
      running.until(() -> target.count("t") > before);
    }
    Cli.run(command).succeeded();

    Numbers.assertEachOnce(target, ROWS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "sql"})
  void aDetachedJobNeedsNoMachineOutsideTheCluster(String kind) throws IOException {
    TestDatabase target = Engine.MARIADB.with(KEYLESS);
    Path job = slowJob(kind, target);
    Object[] command = {"run", job, "--address", cluster.address(), "--detached", "--fresh"};
    Supplier<String> status =
        () -> Cli.run("status", job, "--address", cluster.address()).succeeded().out();

    assertThat(Cli.run(command).succeeded().out()).contains("Running detached");
    Cli.run(command).refused("running already");
    Files.delete(job);
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> status.get().matches("(?s).*running +[1-9].*"));
    cluster.killTaskManagerOf("launcher");
    await().atMost(Duration.ofMinutes(3)).until(() -> !status.get().contains("running"));

    assertThat(status.get()).contains("finished", "4,000 written");
    Numbers.assertEachOnce(target, ROWS);
    assertThat(target.sql("select v from t where id < 0")).isEqualTo("after");
    assertThat(target.count(Numbers.ENTRIES_OF_RUNS)).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "sql"})
  void aJobThatFlinksOwnToolsStopIsNotFinished(String kind) throws IOException {
    TestDatabase target = Engine.MARIADB.with(KEYLESS);
    Path job = slowJob(kind, target);
    Path savepoints = Cli.newPath("");

    try (Background running = new Background("run", job, "--address", cluster.address())) {
      running.until(() -> target.count("t") > 0);
      cluster.stopWithSavepoint(savepoints);
      running.result().failed("had all its rows");
    }
    assertThat(target.count("t where id < 0")).isZero();
    try (Stream<Path> made = Files.list(savepoints)) {
      Path savepoint = made.findFirst().orElseThrow();
      Cli.run("run", job, "--address", cluster.address(), "--savepoint", savepoint).succeeded();
    }

    Numbers.assertEachOnce(target, ROWS);
  }

  @Test
  void aJoinRunsAsABatch() {
    TestDatabase target = Engine.POSTGRESQL.with(KEYLESS);
    Path job =
        Sql.file(
            Sql.table("t", COLUMNS, Numbers.source(Engine.MARIADB, "primary key", 100), "t"),
            Sql.table("o", COLUMNS, target, "t"),
            "INSERT INTO o SELECT a.id, b.v FROM t a LEFT JOIN t b ON a.id = b.id");

    assertThat(
            Cli.run("run", job, "--address", cluster.address(), "--parallelism", 4)
                .succeeded()
                .out())
        .contains("100 written");

    Numbers.assertEachOnce(target, 100);
  }

  @Test
  void aDetachedJobIsRefusedOrStoppedAsAnyOther() {
    TestDatabase source = Numbers.source(Engine.POSTGRESQL, "primary key", 10);
    TestDatabase target = Engine.MARIADB.with(KEYLESS);
    JobBuilder polling =
        JobBuilder.from(source, "t")
            .reading("increColumn", "id", "polling", true, "pollingInterval", 100);
    polling
        .to(target, "gone")
        .run("--address", cluster.address(), "--detached")
        .refused("no table \"gone\"");
    Path job = polling.to(target, "t").file();

    for (int last : List.of(20, 30)) {
      Cli.run("run", job, "--address", cluster.address(), "--detached").succeeded();
      source.sql(Numbers.insert(last - 9, last));
      await().atMost(Duration.ofMinutes(1)).until(() -> target.count("t") >= last);
      Cli.run("stop", job, "--address", cluster.address()).succeeded();
      assertThat(Cli.run("status", job, "--address", cluster.address()).out()).contains("stopped");
    }

    Numbers.assertEachOnce(target, 30);
  }

  @Test
  void aDetachedSyncFollowsItsLogThroughTheLossOfATaskManager() throws IOException {
    TestDatabase source = Numbers.source(Engine.POSTGRESQL, "primary key", 100);
    TestDatabase target = Engine.MARIADB.empty();
    ConditionFactory soon = await().atMost(Duration.ofMinutes(2)).ignoreExceptions();

    Cli.run(
            "sync",
            source.url(),
            target.url(),
            "--follow",
            "--address",
            cluster.address(),
            "--detached",
            "--name",
            "mirror")
        .succeeded();
    soon.until(() -> target.count("t") == 100);
    source.sql("alter table t add n int default 7;" + Numbers.insert(101, 110));
    soon.until(() -> target.count("t where n = 7") == 110);
    cluster.killTaskManagerOf("Source: read");
    source.sql(Numbers.insert(111, 120));
    soon.until(() -> target.count("t") == 120);
    Cli.run("stop", "mirror", "--address", cluster.address()).succeeded();

    Numbers.assertEachOnce(target, 120);
    soon.untilAsserted(
        () ->
            assertThat(Cli.run("reset", source.url(), target.url(), "--name", "mirror").out())
                .contains("Forgotten"));
  }

  @Test
  void c4TwentySubmissionsLeaveNothingBehind() throws IOException {
    TestDatabase source = Numbers.source(Engine.MARIADB, "primary key", 40);
    TestDatabase target = Engine.POSTGRESQL.with(KEYLESS);
    Path json = Numbers.job(source, target).channels(4).file();
    Path sql =
        Sql.file(
            "SET parallelism.default = 4",
            Sql.table("t", COLUMNS, source, "t"),
            Sql.table("o", COLUMNS, target, "t"),
            "INSERT INTO o SELECT * FROM t");

    IntConsumer submit =
        i -> Cli.run("run", i % 2 == 0 ? sql : json, "--address", cluster.address()).succeeded();
    // On Java 17, a thread of Flink's own pools keeps the classes of the job that caused its start.
    // So what counts is the growth after the first jobs.
    IntStream.range(0, 2).forEach(submit);
    Map<Process, Long> before =
        cluster.processes().stream().collect(toMap(process -> process, ClusterTest::jobLoadersIn));
    IntStream.range(0, 20).forEach(submit);

    assertThat(target.sql("select count(*), count(distinct id) from t")).isEqualTo("880|40");
    assertThat(
            target.count(
                "pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()"))
        .isZero();
    assertThat(
            source.count(
                "information_schema.processlist where db = database() and id <> connection_id()"))
        .isZero();
    // The driver's own cleaning thread ends after half a minute without work. Two caches of the
    // JDK's, for serialization and for records, each keep the classes of the job that used them
    // last.
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofSeconds(3))
        .untilAsserted(
            () -> {
              for (Process process : cluster.processes()) {
                assertThat(jobLoadersIn(process)).isLessThanOrEqualTo(before.get(process) + 2);
                assertThat(diagnose(process, "Thread.print"))
                    .doesNotContain("io.chunjun", "org.postgresql", "org.mariadb");
              }
            });
  }

  @Test
  void c4AUsersDriverIsShippedAndAMissingOneRefusedByName() throws IOException {
    TestDatabase source = Numbers.source(Engine.SQLITE, "primary key", 10);
    TestDatabase target = Engine.POSTGRESQL.with(KEYLESS);
    Path driver =
        Files.copy(
            Jar.pathOf(
                org.postgresql.Driver.class.getProtectionDomain().getCodeSource().getLocation()),
            Cli.newPath(".jar"));
    JobBuilder job =
        Numbers.job(source, target).writerNamed("rdbms").writing("driver", "org.postgresql.Driver");

    job.run("--address", cluster.address()).refused("org.postgresql.Driver is missing");
    job.writing("driverJar", driver.toString()).run("--address", cluster.address()).succeeded();

    Numbers.assertEachOnce(target, 10);
  }

  @Test
  void c3APasswordReachesNoPageOrLogOfTheCluster() throws IOException {
    TestDatabase source = Numbers.source(Engine.POSTGRESQL, "primary key", 10);
    TestDatabase target = Engine.MARIADB.with(KEYLESS);
    String hint =
        " /*+ OPTIONS('password' = '"
            + TestDatabase.PASSWORD
            + "', 'url' = '"
            + source.jdbcUrl()
            + "?password="
            + TestDatabase.PASSWORD
            + "') */";
    // The server quotes the password in its error, on a TaskManager.
    String failing = "(id || '" + TestDatabase.PASSWORD + "')::int > 0";

    Cli.run(
            "run",
            Sql.file(
                Sql.table("t", COLUMNS, source, "t"),
                Sql.table("o", COLUMNS, target, "t"),
                "INSERT INTO o SELECT * FROM t" + hint),
            "--address",
            cluster.address(),
            "--detached")
        .succeeded();
    cluster.grow(2);
    JobBuilder.from(source, "t")
        .reading("where", failing, "orderByColumn", "id")
        .to(target, "t")
        .run("--address", cluster.address())
        .failed("invalid input syntax", "***");

    StringBuilder pages =
        new StringBuilder(cluster.get("/jobs/overview")).append(cluster.get("/jobmanager/config"));
    for (String id :
        Pattern.compile("\"jid\":\"(\\w+)\"")
            .matcher(pages)
            .results()
            .map(found -> found.group(1))
            .toList()) {
      for (String page :
          List.of(
              "",
              "/plan",
              "/config",
              "/exceptions",
              "/jobmanager/config",
              "/accumulators?includeSerializedValue=true",
              "/execution-result")) {
        pages.append(cluster.get("/jobs/" + id + page));
      }
    }
    assertThat(pages.toString()).contains("invalid input syntax");
    assertThat(
            Stream.concat(pages.toString().lines(), cluster.logs().lines())
                .filter(line -> line.contains(TestDatabase.PASSWORD)))
        .isEmpty();
  }

  @Test
  void twoConnectorsWithClashingLibrariesRunInOneJobAndNoOtherIsShipped() throws IOException {
    Path home = Cli.newPath("");
    Path connectors = Files.createDirectories(home.resolve("connectors"));
    Files.createSymbolicLink(home.resolve("flink"), Cli.CHECKOUT.resolve("target/dist/flink"));
    for (String name : List.of("one", "two", "idle")) {
      ClashingConnector.build(connectors.resolve(name + ".jar"), name);
    }
    Path job =
        Sql.file(
            "CREATE TABLE a (v STRING) " + Sql.with("connector", "one-x"),
            "CREATE TABLE b (v STRING) " + Sql.with("connector", "two-x"),
            "INSERT INTO b SELECT * FROM a");

    try (ChunJun api = ChunJun.installedAt(home).keepingStateIn(Cli.newPath(""))) {
      assertThat(api.run(job, Map.of(), "--address", cluster.address()).total().written()).isOne();
    }

    assertThat(cluster.logs())
        .contains(
            "Library two got a row from library one, among the connectors [one, two], in "
                + cluster.folder());
  }

  @Test
  void anAbsentClusterOrAMisspeltModeIsRefused() {
    JobBuilder job = JobBuilder.fromStream("column", List.of("a"), "sliceRecordCount", 1);

    job.run("--address", "127.0.0.1:" + Programs.freePort())
        .refused("Cannot use the Flink cluster at 127.0.0.1", "is running");
    job.run("-mode", "standalon").refused("Did you mean \"standalone\"");
    job.run("-mode", "standalone").refused("--address");
    job.run("-mode", "standalone", "-flinkConfDir", Cli.SCRATCH).refused("no config.yaml");
    job.run("-mode", "kubernetes-session").refused("FLINK_HOME");
    job.run("--detached").refused("needs a cluster");
  }

  /** It takes seconds, and commits a hundred rows at a time. */
  private static Path slowJob(String kind, TestDatabase target) {
    TestDatabase source = Numbers.source(Engine.POSTGRESQL, "primary key", ROWS);
    String last = "insert into t values (-1, 'after')";
    return kind.equals("json")
        ? Numbers.job(source, target)
            .reading("splitSize", 100)
            .writing("postSql", last)
            .setting("speed", object("record", 500))
            .file()
        : Sql.file(
            "SET 'execution.checkpointing.interval' = '200ms'",
            Sql.table(
                "t",
                COLUMNS,
                Numbers.slowed(source, Duration.ofMillis(200)),
                "t",
                "split-size",
                100,
                "scan.where",
                "paced(id)"),
            // With a sink's own parallelism, the job goes by checkpoints.
            Sql.table(
                "o",
                COLUMNS,
                target,
                "t",
                "sink.post-sql",
                last,
                kind.equals("sql") ? "sink.parallelism" : "scan.parallelism",
                2),
            "INSERT INTO o SELECT * FROM t");
  }

  /** The first collection only lets the drivers' cleaners run. */
  private static long jobLoadersIn(Process process) {
    diagnose(process, "GC.run");
    diagnose(process, "GC.run");
    return diagnose(process, "VM.classloader_stats")
        .lines()
        .filter(line -> line.endsWith("ChildFirstClassLoader"))
        .count();
  }

  private static String diagnose(Process process, String command) {
    return Programs.run(
            new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                "" + process.pid(),
                command),
            "")
        .orThrow();
  }
}
