package io.chunjun.examples.pitfalls;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.Programs;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** C1 to C3, and the other mistakes that must end in a short refusal. */
class MistakesTest {
  private static final String AWKWARD_PASSWORD = "p$1$$a\\b\"c &=";

  @ParameterizedTest
  @EnumSource(Engine.class)
  void c1NoSettingIsIgnored(Engine engine) {
    TestDatabase database =
        engine.with(
            "create table t (id int primary key); insert into t values (1); create table u (id"
                + " int)");
    Supplier<JobBuilder> job = () -> JobBuilder.from(database, "t").to(database, "u");
    job.get()
        .reading("splitPK", "id")
        .run()
        .refused("job.content[0].reader.parameter.splitPK", "\"splitPk\"");
    job.get()
        .writing("writeMode", "upsrt")
        .run()
        .refused("writer.parameter.writeMode", "\"upsert\"");
    job.get().reading("startLocation", "5").run().refused("reader.parameter.startLocation");

    job.get().writing("writeMode", "update").run().refused("no primary or unique key");
    job.get()
        .setting("sped", JobBuilder.object("channel", 2))
        .run()
        .refused("job.setting.sped", "\"speed\"");
    job.get()
        .run("-confProp", "{\"execution.checkpointing.interval\": 0}")
        .refused("execution.checkpointing.interval");
    job.get()
        .run("-confProp", "{\"chunjun.dirty-data.max-row\": 5}")
        .refused("chunjun.dirty-data.max-rows");
    job.get().run("--mode", "locl").refused("--mode");
    job.get().run("--paralelism", "2").refused("--parallelism");
    assertThat(database.count("u")).isZero();
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void namesThatDoNotExistAreRefusedWithTheNearest(Engine engine) {
    TestDatabase database =
        engine.with(
            "create table orders (id int, total int); insert into orders values (1, 2); create"
                + " table copy (id int, total int)");
    Supplier<JobBuilder> job =
        () ->
            JobBuilder.from(database, "orders")
                .to(database, "copy")
                .writing("preSql", "delete from orders");
    JobBuilder.from(database, "ordres").run().refused("no table \"ordres\"", "\"orders\"");
    job.get().to(database, "cpy").run().refused("writer.parameter.connection[0].table", "\"copy\"");
    job.get().reading("column", List.of("id", "totl")).run().refused("column[1]", "\"total\"");
    job.get().writing("column", List.of("id", "totl")).run().refused("column[1]", "\"total\"");
    job.get().reading("splitPk", "idd").run().refused("splitPk", "\"id\"");
    job.get().reading("where", "totl > 1").run().refused("where", "totl");
    job.get().writing("column", List.of("id")).run().refused("2 columns", "by position");
    job.get().writing("column", List.of("id", "ID")).run().refused("twice");
    assertThat(database.count("orders")).isOne();
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "POSTGRESQL"})
  void aServerThatCannotBeUsedIsRefused(Engine engine) throws IOException {
    TestDatabase database = engine.with("create table t (id int)");
    assertThat(
            JobBuilder.from(database, "t")
                .reading("password", "Wr0ngMarker")
                .run()
                .refused(TestDatabase.USER, "password")
                .all())
        .doesNotContain("Wr0ngMarker");
    String target = Engine.SQLITE.empty().url();
    Cli.run("sync", database.url() + "x", target).refused(database.name() + "x");
    Cli.run("sync", database.url().replaceFirst(":\\d+/", ":" + Programs.freePort() + "/"), target)
        .refused("Cannot connect", "port");
    try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      Cli.run(
              "sync",
              database.url().replaceFirst(":\\d+/", ":" + silent.getLocalPort() + "/"),
              target,
              "--source-option",
              "connectTimeOut=1")
          .refused("Cannot connect");
    }
  }

  @Test
  void c2ValuesPassTheLaunchScriptUnchanged() {
    TestDatabase database =
        Engine.POSTGRESQL.with(
            "create table t (at timestamp, s text); insert into t values ('2024-01-01 10:00:00', '中"
                + " *'), ('2024-01-02', '中 *')");
    String role = "role_" + database.name();
    database.sql("create role " + role + " superuser login password '" + AWKWARD_PASSWORD + "'");
    JobBuilder job =
        JobBuilder.from(database, "t")
            .reading("username", role, "where", "at = '${at}' and s = '$s'");
    String row = "2024-01-01 10:00:00\t中 *\n";

    Path byVariable = job.reading("password", "${pw}").file();
    assertThat(
            Cli.launch(
                    Map.of("LC_ALL", "C"),
                    "run",
                    byVariable,
                    "-p",
                    "pw=" + AWKWARD_PASSWORD,
                    "-p",
                    "at=2024-01-01 10:00:00",
                    "-p",
                    "s=中 *")
                .succeeded()
                .out())
        .startsWith(row + "Copied");
    assertThat(
            job.reading("password", AWKWARD_PASSWORD)
                .run("-p", "-Dat='2024-01-01 10:00:00' -Ds=中 * -Da=other")
                .succeeded()
                .out())
        .isEqualTo(row);
    Cli.run(
            "sync",
            database
                .url()
                .replace(
                    TestDatabase.USER + ":" + TestDatabase.PASSWORD, role + ":" + AWKWARD_PASSWORD),
            Engine.SQLITE.empty().url())
        .succeeded();
    job.run("-p", "s=x").refused("variable at has no value");
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void c2ScriptsAreNotSplitInsideLiterals(Engine engine) {
    TestDatabase target = engine.with("create table t (v varchar(20))");
    JobBuilder.fromStream(
            "sliceRecordCount", 1, "column", List.of(JobBuilder.object("value", "row")))
        .to(target, "t")
        .writing("preSql", "insert into t values (';'); insert into t values ('--')")
        .run()
        .succeeded();
    assertThat(target.sql("select v from t").lines()).containsExactlyInAnyOrder(";", "--", "row");
  }

  @Test
  void c3APasswordReachesNoOutputLogOrReport() throws IOException {
    String marker = "M4rkerS3cret";
    Path state = Cli.newPath("");
    Path report = Files.createDirectories(state).resolve("report.json");
    TestDatabase mariaDb =
        Engine.MARIADB.with(
            "create table t (v text); insert into t values ('" + marker + " is too long')");
    TestDatabase postgresql = Engine.POSTGRESQL.with("create table t (v varchar(3))");
    String good =
        JobBuilder.from(mariaDb, "t")
            .to(postgresql, "t")
            .writing("preSql", "select '" + TestDatabase.PASSWORD + "'::int")
            .file()
            .toString();
    Function<TestDatabase, JobBuilder> inUrl =
        db ->
            JobBuilder.from(db, "t")
                .reading(
                    "password",
                    "",
                    "connection",
                    JobBuilder.object(
                        "jdbcUrl", db.jdbcUrl() + "?password=" + marker, "table", "t"));
    List<List<Object>> commands =
        List.of(
            List.of("run", JobBuilder.from(mariaDb, "t").reading("password", marker).file()),
            List.of("run", inUrl.apply(mariaDb).file()),
            List.of("run", inUrl.apply(postgresql).file()),
            List.of("run", Cli.file(".json", "{\"job\": {\"password\": " + marker + "}}")),
            List.of(
                "run", Cli.file(".json", "{\"job\": {\"password\": \"" + marker + "\" \"a\": 1}}")),
            List.of("run", JobBuilder.from(mariaDb, "t").reading("pasword", marker).file()),
            List.of("run", good),
            List.of(
                "run",
                JobBuilder.from(mariaDb, "t").to(postgresql, "t").file(),
                "-p",
                "password=" + marker),
            List.of("sync", postgresql.url().replace(TestDatabase.PASSWORD, marker), mariaDb.url()),
            List.of("sync", "postgresql://etl:" + marker + "@127.0.0.1:port/db", mariaDb.url()),
            List.of("sync", "postgre://etl:" + marker + "@127.0.0.1/db", mariaDb.url()),
            List.of("sync", mariaDb.url(), postgresql.url(), "--password=" + marker),
            List.of("sync", mariaDb.url(), postgresql.url(), marker));
    StringBuilder seen = new StringBuilder();
    for (List<Object> command : commands) {
      Cli.Result result =
          Cli.launch(
              Map.of("CHUNJUN_STATE_DIR", state.toString(), "CHUNJUN_VERBOSE", "1"),
              Stream.concat(command.stream(), Stream.of("--report", report)).toArray());
      assertThat(result.exit()).as(result.all()).isIn(1, 2);
      seen.append(result.all()).append(Files.readString(report));
    }
    try (Stream<Path> logs = Files.list(state.resolve("logs"))) {
      for (Path log : logs.toList()) {
        seen.append(Files.readString(log));
      }
    }
    assertThat(seen)
        .contains("JobFailedException", "org.apache.flink")
        .doesNotContain(marker, TestDatabase.PASSWORD);
  }
}
