package io.chunjun.examples.server;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.Programs;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Numbers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** 200 submissions against the limit of 30. */
@Tag("slow")
class ServerLoadTest {
  private static final int WAVES = 4;
  private static final int IN_WAVE = 50;
  private static final int LIMIT = 30;
  private static final int ROWS = 20;

  /** The server's own process between two waves, after a collection. */
  private record Rest(long threads, long heapKilobytes, long files) {}

  @Test
  void eachEndsRightOrIsRefusedClearlyAndTheServerLevelsOff() throws Exception {
    TestDatabase source = Numbers.source(Engine.MARIADB, "primary key", ROWS);
    TestDatabase target =
        Engine.POSTGRESQL.with(
            IntStream.range(0, WAVES * IN_WAVE)
                .mapToObj(i -> "create table t" + i + " (id int, v text);")
                .collect(joining()));
    String job = TestServer.read(JobBuilder.from(source, "t").to(target, "t${number}").file());
    List<Rest> rests = new ArrayList<>();
    ExecutorService clients = Executors.newFixedThreadPool(IN_WAVE);
    try (TestServer server = new TestServer()) {
      for (int wave = 0; wave < WAVES; wave++) {
        int first = wave * IN_WAVE;
        List<CompletableFuture<TestServer.Reply>> replies =
            IntStream.range(first, first + IN_WAVE)
                .mapToObj(
                    i ->
                        CompletableFuture.supplyAsync(
                            () -> server.post("/api/submit?number=" + i, job), clients))
                .toList();
        replies.forEach(CompletableFuture::join);
        assertThat(replies.stream().filter(reply -> reply.join().status() == 200)).hasSize(LIMIT);
        for (int i = 0; i < IN_WAVE; i++) {
          TestServer.Reply reply = replies.get(i).join();
          if (reply.status() == 200) {
            server.ended(reply.ok().path("taskId").asText(), "SUCCESS");
          } else {
            reply.refused(429, "maximum number of concurrent tasks, 30,");
          }
          assertThat(target.sql("select count(*), count(distinct id) from t" + (first + i)))
              .isEqualTo(reply.status() == 200 ? ROWS + "|" + ROWS : "0|0");
        }
        assertThat(server.jobProcesses()).isEmpty();
        rests.add(restOf(server));
      }
    } finally {
      clients.shutdown();
    }

    System.out.println("The server after each wave: " + rests);
    Rest first = rests.get(0);
    Rest last = rests.get(WAVES - 1);
    // A leak of one thread or file for each job would add 90.
    assertThat(last.threads).isLessThan(first.threads + LIMIT);
    assertThat(last.files).isLessThan(first.files + LIMIT);
    assertThat(last.heapKilobytes).isLessThan(first.heapKilobytes * 5 / 4);
  }

  private static Rest restOf(TestServer server) throws IOException {
    Programs.run(
            new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                "" + server.pid(),
                "GC.run"),
            "")
        .orThrow();
    try (Stream<Path> files = Files.list(Path.of("/proc/" + server.pid() + "/fd"))) {
      long open = files.filter(file -> !linkOf(file).startsWith("socket:")).count();
      long heap = (long) server.metric("chunjun_server_heap_bytes") >> 10;
      return new Rest((long) server.metric("chunjun_server_threads"), heap, open);
    }
  }

  private static String linkOf(Path file) {
    try {
      return Files.readSymbolicLink(file).toString();
    } catch (IOException closedMeanwhile) {
      return "socket:";
    }
  }
}
