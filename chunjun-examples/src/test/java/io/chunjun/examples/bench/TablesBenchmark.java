package io.chunjun.examples.bench;

import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import io.chunjun.connector.kit.TestDatabase;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A database of many small tables, which each loader also creates. */
class TablesBenchmark {
  private static final int PARALLELISM = 2;
  private static final int ROWS = 100;

  @AutoClose private final Servers servers = new Servers();
  private final List<Long> tables = LongStream.rangeClosed(1, Race.scaled(1_000)).boxed().toList();
  private final TestDatabase source = servers.mariaDb.newDatabase();
  private TestDatabase target = servers.postgres.newDatabase();

  @Test
  void smallTables() {
    source.sql(
        each(
            "create table t%1$d (id int primary key, n int, label varchar(32)); insert into t%1$d"
                + " select seq, %1$d, md5(seq) from seq_1_to_"
                + ROWS));

    new Race(
            "`sync` of " + Race.count(tables.size()) + " tables of " + ROWS + " rows",
            () -> target = servers.postgres.newDatabase(),
            () -> checksum(target))
        .with(Race.OURS, this::sync)
        .with(PgLoader.NAME, () -> PgLoader.database(source, target))
        .run(checksum(source));

    source.sql("flush status");
    target = servers.postgres.newDatabase();
    Usage.of(sync());
    System.out.printf(
        Locale.ROOT,
        "At parallelism %d, sync had at most %s connections to the source, and made %s to the"
            + " target in all.%n",
        PARALLELISM,
        source.sql(
            "select variable_value from information_schema.global_status where variable_name ="
                + " 'max_used_connections'"),
        servers
            .postgres
            .newDatabase()
            .sql("select sessions from pg_stat_database where datname = '" + target.name() + "'"));
  }

  private ProcessBuilder sync() {
    return Race.chunjun("sync", source.url(), target.url(), "--parallelism", PARALLELISM);
  }

  private String checksum(TestDatabase database) {
    return Hashing.sha256()
        .hashString(database.sql(each("select * from t%d order by id")), StandardCharsets.UTF_8)
        .toString();
  }

  private String each(String statement) {
    return tables.stream().map(statement::formatted).collect(joining(";\n"));
  }
}
