package io.chunjun.examples.redis;

import static io.chunjun.examples.JobBuilder.object;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.connector.kit.Programs;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Background;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Numbers;
import io.chunjun.examples.brokers.Certificates;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Clusters, sentinels, TLS, and servers that lose their data. */
@Tag("slow")
class RedisServersTest {
  private static final int ROWS = 600;

  private final TestDatabase source = Numbers.source(Engine.MARIADB, "primary key", ROWS);
  private final TestDatabase copy = Engine.POSTGRESQL.with("create table t (id int, v text)");

  @Test
  void aClusterIsWrittenAndReadThroughAnyNodeButNotWhileASlotMoves() {
    try (Redis one = Redis.clusterNode();
        Redis two = Redis.clusterNode();
        Redis three = Redis.clusterNode()) {
      one.ask(
          "--cluster", "create", one.address(), two.address(), three.address(), "--cluster-yes");
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  Stream.of(one, two, three)
                      .allMatch(node -> node.ask("cluster", "info").contains("cluster_state:ok")));

      writer(one)
          .writing(
              "redisConnectType",
              "cluster",
              "hostPort",
              "127.0.0.1:" + Programs.freePort() + "," + one.address())
          .channels(2)
          .run()
          .succeeded();

      assertThat(Stream.of(one, two, three).map(node -> node.keys("n:*").size()))
          .allMatch(size -> size > 100);
      assertThat(one.hash("n:77")).isEqualTo(Map.of("id", "77", "v", "v77"));
      two.reader("n:").to(copy, "t").channels(2).run().succeeded();
      Numbers.assertEachOnce(copy, ROWS);

      one.ask("cluster", "setslot", 0, "migrating", two.ask("cluster", "myid"));
      two.reader("n:").to(copy, "t").run("--retry-for", 0).failed("have moved");
    }
  }

  @Test
  void aJobGoesOnAtTheMasterThatSentinelsPromote() {
    try (Redis master = new Redis();
        Redis replica = new Redis("replicaof 127.0.0.1 " + master.port)) {
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> master.ask("info", "replication").contains("state=online"));
      try (Redis sentinel = Redis.sentinelOf(master)) {
        await()
            .atMost(Duration.ofMinutes(1))
            .until(
                () ->
                    sentinel
                        .ask("sentinel", "replicas", "main")
                        .contains("master-link-status\nok"));
        JobBuilder job =
            slowly(writer(sentinel))
                .writing(
                    "redisConnectType",
                    "sentinel",
                    "masterName",
                    "main",
                    "sentinelPassword",
                    TestDatabase.PASSWORD);
        try (Background running = new Background("run", job.file())) {
          running.until(() -> replica.keys("n:*").size() > 100);
          master.close();
          running.result().succeeded();
        }
        assertThat(replica.keys("n:*")).hasSize(ROWS);
        job.writing("masterName", "other").run().refused("knows no master other");
      }
    }
  }

  @Test
  void aServerThatRestartsEmptyGetsEveryRowAgain() {
    try (Redis redis = new Redis();
        Background running = new Background("run", slowly(writer(redis)).file())) {
      running.until(() -> redis.keys("n:*").size() > 200);
      redis.close();
      redis.daemon.start();

      running.result().succeeded();

      assertThat(redis.keys("n:*")).hasSize(ROWS);
    }
  }

  @Test
  void keysThatAreDeletedAfterACrashAreWrittenAgain() {
    try (Redis redis = new Redis()) {
      Path job = slowly(writer(redis)).file();
      try (Background running = new Background("run", job)) {
        running.until(() -> redis.keys("n:*").size() > 200);
        Cli.runWith(Map.of("CHUNJUN_STATE_DIR", Cli.newPath("").toString()), "run", job)
            .refused("running already");
      }
      redis.run(redis.keys("n:*").stream().map(key -> "del " + key).collect(joining("\n")));

      Cli.run("run", job).succeeded();

      assertThat(redis.keys("n:*")).hasSize(ROWS);
    }
  }

  @Test
  void tlsChecksTheCertificateAndItsName() {
    int port = Programs.freePort();
    try (Redis redis =
        new Redis(
            "tls-port " + port,
            "tls-cert-file \"" + Certificates.CERTIFICATE + "\"",
            "tls-key-file \"" + Certificates.KEY + "\"",
            "tls-ca-cert-file \"" + Certificates.CERTIFICATE + "\"")) {
      writer(redis)
          .writing("hostPort", "localhost:" + port, "ssl", true)
          .run()
          .refused("not trusted");
      writer(redis).writing(Certificates.options()).run().refused("needs TLS");
      writer(redis)
          .writing("hostPort", "127.0.0.1:" + port, "ssl", true)
          .writing(Certificates.options())
          .run()
          .refused("not trusted");

      writer(redis)
          .writing("hostPort", "localhost:" + port, "ssl", true)
          .writing(Certificates.options())
          .run()
          .succeeded();

      assertThat(redis.keys("n:*")).hasSize(ROWS);
    }
  }

  @Test
  void aFullServerFailsTheJobAndIsNoBadRow() {
    try (Redis redis = new Redis("maxmemory 1")) {
      Cli.Result result = writer(redis).setting("errorLimit", object("record", ROWS)).run();

      assertThat(result.exit()).isNotZero();
      assertThat(result.all()).contains("maxmemory");
    }
  }

  private JobBuilder writer(Redis redis) {
    return redis.writer(
        JobBuilder.from(source, "t").reading("splitSize", 50),
        "keyPrefix",
        "n",
        "keyColumns",
        "id");
  }

  private static JobBuilder slowly(JobBuilder job) {
    return job.setting("speed", object("record", 80));
  }
}
