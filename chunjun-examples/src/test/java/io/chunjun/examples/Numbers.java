package io.chunjun.examples;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Tables of numbered rows, and ways to leave a job half done. */
public final class Numbers {
  /** The ledger's rows, but for the one that says whose rows each table has. */
  public static final String ENTRIES_OF_RUNS = "_chunjun_ledger where entry <> 'origins'";

  private Numbers() {}

  /** The rows {@code (n, 'v' || n)} in a table t, stored in no order. */
  public static TestDatabase source(Engine engine, String key, int count) {
    return engine.with("create table t (id int " + key + ", v varchar(20));" + insert(1, count));
  }

  public static String insert(int first, int last) {
    List<Integer> ids = new ArrayList<>(IntStream.rangeClosed(first, last).boxed().toList());
    Collections.shuffle(ids, new Random(first));
    return ids.stream()
        .map(id -> "(" + id + ", 'v" + id + "')")
        .collect(joining(", ", "insert into t (id, v) values ", ";"));
  }

  /** A target that refuses the row with this id for as long as its table gate has that. */
  public static TestDatabase gated(Engine engine, String key, int id) {
    String trigger =
        switch (engine) {
          case MARIADB ->
              "delimiter //\n"
                  + "create trigger gate before insert on t for each row if new.id in (select id"
                  + " from gate) then signal sqlstate '23000' set message_text = 'closed'; end if"
                  + " //";
          case POSTGRESQL ->
              "create function open(int) returns boolean return $1 not in (select id from gate);"
                  + " alter table t add check (open(id))";
          case SQLITE ->
              "create trigger gate before insert on t when new.id in (select id from gate) begin"
                  + " select raise(abort, 'closed'); end";
        };
    return engine.with(
        "create table t (id int "
            + key
            + ", v varchar(20)); create table gate (id int); insert into gate values ("
            + id
            + ");\n"
            + trigger);
  }

  /** Runs the job into a gated target until it fails, and opens the gate. */
  public static void failHalfWay(JobBuilder job, TestDatabase target) {
    job.run("--parallelism", 1).failed("Run the same command again");
    target.sql("delete from gate");
  }

  /**
   * Gives a PostgreSQL source the condition paced(id), which takes so long for each hundred rows
   * that are read.
   */
  public static TestDatabase slowed(TestDatabase source, Duration pause) {
    source.sql(
        "create function paced(id int) returns boolean language plpgsql as $$ begin if id % 100 ="
            + " 50 and current_query() !~ 'COUNT|OFFSET' then perform pg_sleep("
            + pause.toMillis() / 1000.0
            + "); end if; return true; end $$");
    return source;
  }

  public static JobBuilder job(TestDatabase source, TestDatabase target) {
    return JobBuilder.from(source, "t").reading("splitSize", 10).to(target, "t");
  }

  public static void assertEachOnce(TestDatabase target, int count) {
    assertThat(target.sql("select id, v from t where id > 0 order by id"))
        .isEqualTo(
            IntStream.rangeClosed(1, count).mapToObj(id -> id + "|v" + id).collect(joining("\n")));
  }
}
