package io.chunjun.examples.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.MariaDb;
import io.chunjun.connector.kit.Postgres;
import io.chunjun.connector.kit.Programs;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Sql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Whole-process times of a copy from MariaDB to PostgreSQL, beside the databases' own pipe. It
 * checks every copy but asserts no time. Its name keeps it out of the tests; bin/bench runs it.
 */
class CopyBenchmark {
  private static final int ROUNDS = 3;
  static final Map<String, String> SMALL_HEAP = Map.of("CHUNJUN_JAVA_OPTS", "-Xmx512m");
  private static final String TABLE =
      """
      create table sale (id bigint primary key, buyer int not null, items int not null, state smallint not null,
        total decimal(12,2) not null, reference varchar(32) not null, label varchar(64) not null,
        street varchar(128) not null, due date not null, placed TIMESTAMP not null, remark text, settled boolean not null);
      """;
  private static final String FILL =
      """
      insert into sale select seq, crc32(seq) mod 250000, 1 + seq mod 12, seq mod 6, crc32(-seq) mod 10000000 / 100,
        concat('S-', lpad(seq, 14, '0')), concat(elt(1 + seq mod 3, '买家', 'Käufer ', 'Buyer '), seq mod 8191),
        concat(seq mod 811, elt(1 + seq mod 2, ' Long Harbour Road, Northtown', '号 北京市朝阳区建国路')),
        '2022-01-01' + interval seq mod 1000 day, '2022-01-01' + interval seq * 7 second,
        if(seq mod 4 = 0, null, sha1(seq)), seq mod 3 = 0 from seq_1_to_ROWS;
      analyze table sale
      """;
  private static final String DECLARED =
      "id BIGINT, buyer INT, items INT, state SMALLINT, total DECIMAL(12,2), reference STRING,"
          + " label STRING, street STRING, due DATE, placed TIMESTAMP(0), remark STRING, settled"
          + " BOOLEAN";
  static final String SUMS =
      "select count(*), sum(id), sum(total), sum(char_length(concat(label, street))),"
          + " count(remark), max(placed) from sale";

  private final MariaDb mariaDb = new MariaDb("--innodb-buffer-pool-size=1G");
  private final TestDatabase source = mariaDb.newDatabase();
  private final TestDatabase target = Postgres.shared().newDatabase();

  @Test
  void copy() {
    long rows = Long.getLong("bench.rows", 2_000_000);
    fill(source, target, rows);
    String expected = source.sql(SUMS);
    JobBuilder job = JobBuilder.from(source, "sale").to(target, "sale").channels(2);
    Path whole = job.file();
    Path tenRows = job.reading("where", "id <= 10").file();
    List<double[]> rounds = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      double pipe = seconds(this::pipe);
      assertThat(target.sql(SUMS)).isEqualTo(expected);
      double ours = seconds(() -> Cli.launch(SMALL_HEAP, "run", whole).succeeded());
      assertThat(target.sql(SUMS)).isEqualTo(expected);
      double small = seconds(() -> Cli.launch(SMALL_HEAP, "run", tenRows).succeeded());
      assertThat(target.count("sale")).isEqualTo(10);
      rounds.add(new double[] {pipe, ours, ours / pipe, small});
    }
    System.out.printf(
        Locale.ROOT,
        "%,d rows: pipe %.1f s, chunjun %.1f s, ratio %.2f. 10 rows: %.1f s. Medians of %d"
            + " rounds.%n",
        rows,
        median(rounds, 0),
        median(rounds, 1),
        median(rounds, 2),
        median(rounds, 3),
        ROUNDS);
  }

  /**
   * The same copy as a SQL job: with a declared key it upserts, and without one its rows wait for a
   * checkpoint.
   */
  @Test
  void copyBySql() {
    long rows = Long.getLong("bench.rows", 2_000_000);
    fill(source, target, rows);
    String expected = source.sql(SUMS);
    for (String key : List.of(", PRIMARY KEY (id) NOT ENFORCED", "")) {
      Path job =
          Sql.file(
              Sql.table("s", DECLARED, source, "sale"),
              Sql.table("t", DECLARED + key, target, "sale"),
              "INSERT INTO t SELECT * FROM s");
      List<double[]> rounds = new ArrayList<>();
      for (int round = 0; round < ROUNDS; round++) {
        double pipe = seconds(this::pipe);
        double ours =
            seconds(() -> Cli.launch(SMALL_HEAP, "run", job, "--parallelism", 2).succeeded());
        assertThat(target.sql(SUMS)).isEqualTo(expected);
        rounds.add(new double[] {pipe, ours, ours / pipe});
      }
      System.out.printf(
          Locale.ROOT,
          "%,d rows by SQL, %s: pipe %.1f s, chunjun %.1f s, ratio %.2f.%n",
          rows,
          key.isEmpty() ? "no key declared" : "upserting",
          median(rounds, 0),
          median(rounds, 1),
          median(rounds, 2));
    }
  }

  @AfterEach
  void stopServer() {
    mariaDb.close();
  }

  static void fill(TestDatabase source, TestDatabase target, long rows) {
    source.sql(TABLE.replace("TIMESTAMP", "datetime") + FILL.replace("ROWS", "" + rows));
    target.sql(TABLE);
  }

  static double median(List<double[]> rounds, int figure) {
    return rounds.stream().map(round -> round[figure]).sorted().toList().get(rounds.size() / 2);
  }

  private void pipe() {
    String script =
        "mariadb --no-defaults -h 127.0.0.1 -P \"$1\" -u \"$2\" --default-character-set=utf8mb4 -NB"
            + " --quick -e 'select * from sale' \"$3\" | psql -Xq -c \"\\copy sale from pstdin with"
            + " (null 'NULL')\" \"$4\"";
    ProcessBuilder shell =
        new ProcessBuilder(
            "sh",
            "-c",
            script,
            "sh",
            "" + mariaDb.port(),
            TestDatabase.USER,
            source.name(),
            target.url());
    shell.environment().put("MYSQL_PWD", TestDatabase.PASSWORD);
    Programs.run(shell, "").orThrow();
  }

  private double seconds(Runnable copy) {
    target.sql("truncate sale; checkpoint");
    long start = System.nanoTime();
    copy.run();
    return (System.nanoTime() - start) / 1e9;
  }
}
