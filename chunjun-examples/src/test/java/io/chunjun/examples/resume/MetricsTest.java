package io.chunjun.examples.resume;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Background;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Numbers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The receiver is a stand-in for a Prometheus push gateway. */
class MetricsTest {
  private final List<String> pushes = new CopyOnWriteArrayList<>();

  @Test
  void aReporterGetsTheCountsAndTheLag() throws IOException {
    Path job =
        JobBuilder.from(Numbers.source(Engine.SQLITE, "primary key", 7), "t")
            .reading("increColumn", "id", "polling", true, "pollingInterval", 600_000)
            .to(Engine.SQLITE.with("create table t (id int, v text)"), "t")
            .file();

    reportUntil(() -> latest("numWrite") == 7 && latest("lag") > 500, "run", job);
  }

  @Test
  void aLogsLagGrowsWhileItsTargetIsBlocked() throws IOException {
    TestDatabase source = Engine.MARIADB.logging("create table t (id int primary key)");
    TestDatabase target =
        Engine.POSTGRESQL.with(
            """
            create table t (id int primary key);
            create function stall() returns trigger language plpgsql as $$ begin perform pg_sleep(30); return new; end $$;
            create trigger stall before insert on t for each row execute function stall()
            """);
    AtomicBoolean blocked = new AtomicBoolean();

    reportUntil(
        () -> {
          if (latest("lagSeconds") > 0 && latest("lagSeconds") < 1 && !blocked.getAndSet(true)) {
            source.sql("insert into t values (1)");
          }
          return blocked.get() && latest("lagSeconds") > 2 && latest("lagSeconds") < 30;
        },
        "sync",
        source.url(),
        target.url(),
        "--follow");
  }

  @Test
  void aMisspeltSettingOfFlinksIsRefused() {
    JobBuilder job = JobBuilder.fromStream("column", List.of("a"), "sliceRecordCount", 1);

    job.run("-confProp", "{\"execution.checkpointing.timout\": \"1min\"}")
        .refused("Did you mean \"execution.checkpointing.timeout\"");
    job.run("-confProp", "{\"execution.checkpointing.timeout\": \"soon\"}")
        .refused("execution.checkpointing.timeout", "cannot use");
  }

  private void reportUntil(Callable<Boolean> condition, Object... command) throws IOException {
    HttpServer gateway =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    gateway.createContext(
        "/",
        request -> {
          pushes.add(new String(request.getRequestBody().readAllBytes(), UTF_8));
          request.sendResponseHeaders(202, -1);
          request.close();
        });
    gateway.start();
    String settings =
        """
        {"metrics.reporter.push.factory.class": "org.apache.flink.metrics.prometheus.PrometheusPushGatewayReporterFactory",
         "metrics.reporter.push.hostUrl": "http://127.0.0.1:%d", "metrics.reporter.push.interval": "200ms"}
        """
            .formatted(gateway.getAddress().getPort());
    try (Background job =
        new Background(
            Stream.concat(Stream.of(command), Stream.of("-confProp", settings)).toArray())) {
      job.until(condition);
    } finally {
      gateway.stop(0);
    }
  }

  private double latest(String metric) {
    return pushes.stream()
        .flatMap(String::lines)
        .filter(line -> line.matches("\\w+_chunjun_" + metric + "\\{.*"))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .reduce(-1, (earlier, later) -> later);
  }
}
