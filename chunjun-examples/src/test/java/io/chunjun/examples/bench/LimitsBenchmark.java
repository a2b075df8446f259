package io.chunjun.examples.bench;

import static io.chunjun.examples.JobBuilder.object;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** How closely rate limits hold, and what bad rows cost. It asserts no time; bin/bench runs it. */
class LimitsBenchmark {
  private static final int ROWS = 1_000_000;
  private static final int LIMITED_ROWS = 100_000;
  private static final int SECONDS = 10;
  private static final String NAMES = "(id int primary key, k int, label text)";

  private final TestDatabase source =
      Engine.POSTGRESQL.with(
          "create table t "
              + NAMES
              + "; insert into t select n, greatest(0, n - 90000), md5(n::text) from"
              + " generate_series(1, "
              + ROWS
              + ") n; create index on t (k); analyze t");
  private final TestDatabase target = Engine.POSTGRESQL.with("create table t " + NAMES);

  /** Nine tenths of the rows share one split value. */
  @Test
  void limits() {
    JobBuilder job =
        JobBuilder.from(source, "t").reading("where", "id <= " + LIMITED_ROWS).to(target, "t");
    seconds(job);
    for (String split : List.of("id", "k")) {
      for (int channels : List.of(1, 8)) {
        job.reading("splitPk", split, "splitSize", 2_000);
        double byRows =
            seconds(
                job.setting(
                    "speed", object("channel", channels, "record", LIMITED_ROWS / SECONDS)));
        double byBytes =
            seconds(
                job.setting(
                    "speed",
                    object(
                        "channel",
                        channels,
                        "byte",
                        LIMITED_ROWS * (3 * Long.BYTES + 32) / SECONDS)));
        System.out.printf(
            Locale.ROOT,
            "%s splits, %d channels: %.1f%% of the row limit, %.1f%% of the byte limit.%n",
            split.equals("id") ? "Even" : "Uneven",
            channels,
            100 * SECONDS / byRows,
            100 * SECONDS / byBytes);
      }
    }
  }

  @Test
  void badRows() {
    JobBuilder job =
        JobBuilder.from(source, "t")
            .to(target, "t")
            .channels(2)
            .setting("errorLimit", object("record", ROWS));
    seconds(job);
    target.sql("alter table t add constraint good check (id > 0)");
    double clean = seconds(job);
    for (int bad : List.of(1, 100)) {
      target.sql(
          "truncate t; alter table t drop constraint good, add constraint good check (id % "
              + ROWS / bad
              + " <> 4321)");
      System.out.printf(
          Locale.ROOT,
          "%d of %,d rows refused by the server: %.2f x the clean load's time.%n",
          bad,
          ROWS,
          seconds(job) / clean);
    }
  }

  private double seconds(JobBuilder job) {
    target.sql("truncate t; checkpoint");
    long start = System.nanoTime();
    job.run().succeeded();
    return (System.nanoTime() - start) / 1e9;
  }
}
