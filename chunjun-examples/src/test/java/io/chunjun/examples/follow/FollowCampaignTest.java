package io.chunjun.examples.follow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.Sets;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Background;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * The crash campaign for logs: seeded random changes and kill -9 of real processes, during the copy
 * too. -Dcampaign.kills and -Dcampaign.seed choose the campaign.
 */
@Tag("slow")
class FollowCampaignTest {
  private static final int KILLS_IN_COPY = 2;
  private static final int KILLS_IN_LOG = 3;
  private static final int CANARY = -77;
  private static final Pattern COPIED_AGAIN =
      Pattern.compile("Copying (\\S+) again, because (.*)\\.");

  private final long seed = Long.getLong("campaign.seed", 1);
  private final Random random = new Random(seed);
  private final Map<String, Integer> seen = new TreeMap<>();
  private int kills;

  @Test
  void theTargetEndsEqualToTheSource() {
    List<Engine> targets = List.of(Engine.POSTGRESQL, Engine.MARIADB, Engine.SQLITE);
    for (int round = 0; kills < Integer.getInteger("campaign.kills", 10); round++) {
      new Round(round % 2 == 0 ? Engine.MARIADB : Engine.POSTGRESQL, targets.get(round % 3)).play();
      saw("rounds", 1);
    }
    System.out.println("Crash campaign for logs, seed " + seed + ": " + kills + " kills; " + seen);
  }

  private void saw(String what, int times) {
    seen.merge(what, times, Integer::sum);
  }

  private final class Round {
    private final TestDatabase source;
    private final TestDatabase target;
    private final Workload workload;
    private final String label;
    private final StringBuilder said = new StringBuilder();
    private volatile boolean changing;
    private int beats;

    Round(Engine from, Engine to) {
      source =
          from.logging(
              "create table beat (id int primary key, n int); insert into beat values (1, 0)");
      target = to.empty();
      workload = new Workload(from, source, random.nextLong());
      label = "seed %d, from kill %d, %s to %s".formatted(seed, kills, from, to);
    }

    void play() {
      whileChanging(
          () -> IntStream.range(0, KILLS_IN_COPY).forEach(kill -> strike(this::awaitCopying)));
      running(
          job -> {
            IntStream.range(0, 3).forEach(beat -> catchUp(job));
            compare(job);
          });
      Set<String> marked = Set.of("owner", "cart", "line", "note", "visit");
      marked.forEach(table -> execute("update " + table + " set n = " + CANARY + " where id = 0"));
      workload.takeRewritten();

      whileChanging(() -> IntStream.range(0, KILLS_IN_LOG).forEach(kill -> strike(this::catchUp)));
      running(
          job -> {
            catchUp(job);
            compare(job);
          });
      for (String table : Sets.difference(marked, workload.takeRewritten())) {
        assertThat(target.sql("select n from " + table + " where id = 0"))
            .as("%s: %s was copied again:%n%s", label, table, said)
            .isEqualTo("" + CANARY);
      }
      for (MatchResult again : COPIED_AGAIN.matcher(said).results().toList()) {
        assertThat(hasCause(again.group(1), again.group(2)))
            .as("%s: %s", label, again.group())
            .isTrue();
        saw("copied again, as " + again.group(2).replaceAll("(key|column|from) \\S+", "$1 X"), 1);
      }
      saw("statements", workload.statements());
      Cli.run("reset", source.url(), target.url()).succeeded();
    }

    /** Whether the workload has done to this table what the job says. */
    private boolean hasCause(String table, String cause) {
      if (cause.contains("foreign key") || cause.contains("its parent")) {
        return source.url().startsWith("mysql") && Set.of("cart", "line", "note").contains(table);
      } else if (cause.contains("large value") || cause.contains("unique value")) {
        return table.equals("owner");
      }
      return workload.wasAltered(table);
    }

    private void strike(Consumer<Background> aim) {
      running(
          job -> {
            aim.accept(job);
            for (int steps = random.nextInt(8); steps > 0; steps--) {
              if (random.nextInt(3) == 0) {
                workload.changeSchema();
                saw("schema changes", 1);
              }
              IntStream.range(0, random.nextInt(4)).forEach(step -> workload.changeRows());
            }
          });
      kills++;
      boolean isCopying =
          !target
              .attempt(
                  "select entry from _chunjun_ledger where body like '%\"state\":\"copying\"%'")
              .output()
              .isBlank();
      saw(isCopying ? "kills during a copy" : "kills in the log", 1);
    }

    private void awaitCopying(Background job) {
      long before =
          target.attempt("select count(*) from line").exit() == 0 ? target.count("line") : 0;
      int beat = beat();
      job.until(
          () ->
              target.count("line") > before
                  || (target.sql("select n from beat").equals("" + beat) && before > 0));
    }

    private void catchUp(Background job) {
      int beat = beat();
      job.until(() -> target.sql("select n from beat").equals("" + beat));
    }

    private int beat() {
      source.sql("update beat set n = " + ++beats);
      return beats;
    }

    /** A table or column that no row has followed can arrive after the beat. */
    private void compare(Background job) {
      workload
          .columns()
          .forEach(
              (table, columns) -> {
                String query =
                    "select " + String.join(", ", columns) + " from " + table + " where id <> 0";
                List<String> expected = source.sql(query).lines().sorted().toList();
                await()
                    .atMost(Duration.ofSeconds(60))
                    .ignoreException(IllegalStateException.class)
                    .untilAsserted(
                        () -> {
                          Multiset<String> found =
                              HashMultiset.create(target.sql(query).lines().toList());
                          Multiset<String> wanted = HashMultiset.create(expected);
                          assertThat(
                                  Stream.concat(
                                          Multisets.difference(wanted, found).stream()
                                              .map(row -> "missing " + row),
                                          Multisets.difference(found, wanted).stream()
                                              .map(row -> "extra " + row))
                                      .map(row -> row.substring(0, Math.min(80, row.length())))
                                      .limit(10))
                              .as("%s: %s%n%s%s", label, query, said, job.said())
                              .isEmpty();
                        });
              });
    }

    private void execute(String sql) {
      await().until(() -> target.attempt(sql).exit() == 0);
    }

    private void running(Consumer<Background> meanwhile) {
      Background job =
          new Background(
              "sync",
              source.url(),
              target.url(),
              "--follow",
              "--source-option",
              "splitSize=150",
              "--parallelism",
              1 + random.nextInt(3));
      try (job) {
        meanwhile.accept(job);
        job.until(() -> true);
      } finally {
        said.append(job.said());
      }
    }

    private void whileChanging(Runnable work) {
      changing = true;
      CompletableFuture<Void> changes =
          CompletableFuture.runAsync(
              () ->
                  await()
                      .forever()
                      .pollInterval(Duration.ofMillis(60))
                      .until(
                          () -> {
                            workload.changeRows();
                            return !changing;
                          }),
              task -> new Thread(task).start());
      try {
        work.run();
      } finally {
        changing = false;
        changes.join();
      }
    }
  }
}
