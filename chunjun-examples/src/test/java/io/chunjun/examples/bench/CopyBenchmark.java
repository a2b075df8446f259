package io.chunjun.examples.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.MariaDb;
import io.chunjun.connector.kit.Postgres;
import io.chunjun.connector.kit.Programs;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.JobBuilder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/**
 * Whole-process times of a copy from MariaDB to PostgreSQL, beside the databases' own pipe. It
 * checks every copy but asserts no time. Its name keeps it out of the tests; bin/bench runs it.
 */
class CopyBenchmark {
  private static final int ROUNDS = 3;
  private static final Map<String, String> SMALL_HEAP = Map.of("CHUNJUN_JAVA_OPTS", "-Xmx512m");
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
  private static final String SUMS =
      "select count(*), sum(id), sum(total), sum(char_length(concat(label, street))),"
          + " count(remark), max(placed) from sale";

  private final MariaDb mariaDb = new MariaDb("--innodb-buffer-pool-size=1G");
  private final TestDatabase source = mariaDb.newDatabase();
  private final TestDatabase target = Postgres.shared().newDatabase();

  @Test
  void copy() {
    long rows = Long.getLong("bench.rows", 2_000_000);
    source.sql(TABLE.replace("TIMESTAMP", "datetime") + FILL.replace("ROWS", "" + rows));
    target.sql(TABLE);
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
    IntFunction<Double> median =
        i -> rounds.stream().map(round -> round[i]).sorted().toList().get(ROUNDS / 2);
    System.out.printf(
        Locale.ROOT,
        "%,d rows: pipe %.1f s, chunjun %.1f s, ratio %.2f. 10 rows: %.1f s. Medians of %d"
            + " rounds.%n",
        rows,
        median.apply(0),
        median.apply(1),
        median.apply(2),
        median.apply(3),
        ROUNDS);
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
