package io.chunjun.examples.greenplum;

import static io.chunjun.examples.JobBuilder.object;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a distributed server needs done differently, on a {@link StandIn}. */
@Tag("slow")
class DistributedTest {
  private static final String SOURCE =
      """
      create table s (id int primary key, region int, v text);
      insert into s select n, n % 3, 'new' from generate_series(1, 300) n;
      """;

  @Test
  void anAppendOptimisedTableIsMergedWithoutOnConflict() {
    StandIn database =
        new StandIn("greenplum", 7)
            .with(
                SOURCE
                    + """
                    create table t (id int primary key, region int, v text check (id <> 7));
                    insert into pg_appendonly values ('t'::regclass);
                    insert into t values (1, 5, 'old'), (2, 5, 'kept');
                    update s set v = null where id = 2
                    """);

    JobBuilder.from(database, "s")
        .to(database, "t")
        .writing("writeMode", "upsert", "allReplace", false)
        .setting("errorLimit", object("record", 1))
        .run()
        .succeeded();

    assertThat(database.sql("select * from t where id < 4 order by id"))
        .isEqualTo("1|1|new\n2|2|kept\n3|0|new");
    assertThat(database.count("t")).isEqualTo(299);
    assertThat(database.statements()).noneMatch(sql -> sql.contains("ON CONFLICT"));
  }

  @Test
  void theLastOfARepeatedKeyWinsOrTheFirstStays() {
    StandIn database =
        new StandIn("adbpg", 6).with("create table t (id int primary key, v int, w int default 9)");
    JobBuilder job =
        JobBuilder.from(database, "t")
            .reading("querySql", "select n % 50, n from generate_series(0, 119) n order by n")
            .to(database, "t")
            .writing("column", List.of("id", "v"));
    String totals = "select count(*), min(v), max(v), max(w) from t";

    job.writing("writeMode", "ignore").run().succeeded();
    assertThat(database.sql(totals)).isEqualTo("50|0|49|9");

    database.sql("update t set w = 10");
    job.writing("writeMode", "replace").run().succeeded();
    assertThat(database.sql(totals)).isEqualTo("50|70|119|9");
  }

  @Test
  void aDistributionKeyIsAssignedOnlyIfItChanges() {
    StandIn database =
        new StandIn("greenplum", 6)
            .with(
                SOURCE
                    + """
                    create table t as select id, region, 'old'::text v from s;
                    insert into gp_distribution_policy values ('t'::regclass, '2')
                    """);
    JobBuilder job =
        JobBuilder.from(database, "s")
            .to(database, "t")
            .writing("mode", "update", "updateKey", List.of("id"));
    String different =
        "select count(*) from ((table s except all table t) union all (table t except all table s))"
            + " d";

    job.run().succeeded();
    assertThat(database.sql(different)).isEqualTo("0");
    assertThat(database.statements()).noneMatch(sql -> sql.contains("SET \"region\""));

    database.sql("update s set region = null where id = 5");
    job.run().succeeded();
    assertThat(database.sql(different)).isEqualTo("0");
  }

  @Test
  void oneWriterLocksTheLedgerUnlessTheServerDetectsDeadlocks() {
    String tables = SOURCE + "create table t (like s including all)";
    StandIn locking = new StandIn("greenplum", 6).with(tables);
    StandIn detecting = new StandIn("greenplum", 6).with(tables).detectingDeadlocks();

    for (StandIn database : List.of(locking, detecting)) {
      JobBuilder.from(database, "s")
          .reading("splitSize", 10)
          .to(database, "t")
          .channels(2)
          .run()
          .succeeded();
      assertThat(database.count("t")).isEqualTo(300);
    }

    // Each writer's connection asks this once.
    assertThat(locking.statements()).filteredOn(sql -> sql.contains("condeferrable")).hasSize(1);
    assertThat(locking.statements()).anyMatch(sql -> sql.endsWith("IN EXCLUSIVE MODE"));
    assertThat(detecting.statements()).noneMatch(sql -> sql.contains("EXCLUSIVE MODE"));
  }

  @Test
  void aPartitionedTableOfVersionSixIsCopiedWholeAndOnce() {
    StandIn source =
        new StandIn("greenplum", 6)
            .with(
                """
                create table sales (id serial, v text);
                create table sales_1_prt_a () inherits (sales);
                create table ext (id int);
                insert into sales_1_prt_a (v) select 'x' from generate_series(1, 30000);
                insert into pg_partition_rule values ('sales_1_prt_a'::regclass);
                insert into pg_exttable values ('ext'::regclass);
                insert into gp_distribution_policy values ('sales'::regclass, '1')
                """);
    TestDatabase target = Engine.POSTGRESQL.empty();

    Cli.Result result = Cli.run("sync", source.url(), target.url()).succeeded();

    assertThat(target.count("sales")).isEqualTo(30_000);
    assertThat(target.sql("select tablename from pg_tables where tablename ~ '^(sales|ext)'"))
        .isEqualTo("sales");
    assertThat(result.all()).contains("its partitioning", "its distribution", "external table ext");
  }

  @ParameterizedTest
  @CsvSource({"greenplum, 6", "adbpg, 7"})
  void syncDistributesWhatItCreatesAndListsWhatItCannot(String connector, int version) {
    TestDatabase source =
        Engine.POSTGRESQL.with(
            """
            create type mood as enum ('up', 'down');
            create table users (id serial primary key, mail text constraint one_mail unique, ip inet, m mood);
            create table visits (who int constraint known references users, tags int[]);
            insert into users (mail, ip, m) values ('a', '10.0.0.1/8', 'up');
            insert into visits values (1, '{1,2}')
            """);
    StandIn target = new StandIn(connector, version);

    Cli.Result result = Cli.run("sync", source.url(), target.url()).succeeded();
    Cli.run("sync", source.url(), target.url(), "--if-exists", "replace").succeeded();

    assertThat(target.sql("select *, pg_typeof(ip), pg_typeof(tags) from users, visits"))
        .isEqualTo("1|a|10.0.0.1/8|up|1|{1,2}|inet|integer[]");
    assertThat(target.sql("insert into users (mail) values ('b') returning id")).isEqualTo("2");
    assertThat(target.statements())
        .anyMatch(sql -> sql.matches("(?s)CREATE TABLE \"users\".*DISTRIBUTED BY \\(\"id\"\\)"))
        .anyMatch(sql -> sql.matches("(?s)CREATE TABLE \"visits\".*DISTRIBUTED RANDOMLY"))
        .anyMatch(sql -> sql.matches("(?s)CREATE TABLE \"_chunjun_ledger\".*BY \\(\"entry\"\\)"))
        .noneMatch(sql -> sql.contains("CREATE UNIQUE") || sql.contains("FOREIGN KEY"));
    assertThat(result.all()).contains("one_mail is unique", "foreign key known", "type mood");
  }
}
