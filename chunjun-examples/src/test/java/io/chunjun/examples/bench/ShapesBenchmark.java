package io.chunjun.examples.bench;

import static java.util.stream.Collectors.joining;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.JobBuilder;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Tables of unusual shapes from MariaDB into PostgreSQL, each at a size and at four times that. */
class ShapesBenchmark {
  @AutoClose private final Servers servers = new Servers();

  @Test
  void wideRows() {
    List<Integer> columns = IntStream.range(1, 200).boxed().toList();
    race(
        "200 columns",
        50_000,
        "id bigint primary key, "
            + columns.stream()
                .map(n -> "c" + n + (n % 2 == 0 ? " int" : " varchar(14)"))
                .collect(joining(", ")),
        "seq, "
            + columns.stream()
                .map(n -> n % 2 == 0 ? "seq * " + n : "concat('text ', seq + " + n + ")")
                .collect(joining(", ")));
  }

  @Test
  void largeValues() {
    race(
        "1 MB values",
        250,
        "id bigint primary key, body LONGTEXT",
        "seq, repeat(sha2(seq, 256), 16384)");
  }

  /** Nine tenths of the keys are in a billionth of their range. */
  @Test
  void skewedKeys() {
    race(
        "Skewed keys",
        1_000_000,
        "id bigint primary key, label varchar(64)",
        "if(seq % 10 = 0, seq * 1000000000, seq), sha2(seq, 256)");
  }

  @Test
  void textKeys() {
    race(
        "Text keys",
        1_000_000,
        "id varchar(48) primary key, label varchar(64)",
        "concat('key-', lpad(seq, 12, '0'), left(md5(seq), 16)), sha2(seq, 256)");
  }

  /** The pipe's copy is the one that ours must equal. */
  private void race(String shape, long usual, String columns, String values) {
    for (long rows : List.of(Race.scaled(usual), Race.scaled(4 * usual))) {
      TestDatabase source = servers.mariaDb.newDatabase();
      TestDatabase target = servers.postgres.newDatabase();
      source.sql(
          "create table t (%s); insert into t select %s from seq_1_to_%d; analyze table t"
              .formatted(columns, values, rows));
      target.sql("create table t (" + columns.replace("LONGTEXT", "text") + ")");
      Supplier<String> checksum =
          () -> target.sql("select count(*), sum(hash_record_extended(t, 0)) from t");
      Path job = JobBuilder.from(source, "t").to(target, "t").channels(2).file();
      Usage.of(Pipes.copy(source, target, "t", ""));

      new Race(
              shape + ", " + Race.count(rows) + " rows",
              () -> target.sql("truncate t; checkpoint"),
              checksum)
          .with(Race.OURS, () -> Race.chunjun("run", job))
          .with(Pipes.NAME, () -> Pipes.copy(source, target, "t", ""))
          .run(checksum.get());
    }
  }
}
