package io.chunjun.examples.formats;

import static io.chunjun.examples.JobBuilder.object;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Numbers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Job files that create their tables, and what a program can learn of a job. */
class SyncFileTest {
  private final TestDatabase source = Numbers.source(Engine.SQLITE, "primary key", 30);
  private final TestDatabase target = Engine.POSTGRESQL.empty();

  @Test
  void aSyncsFileIsCheckedRunVerifiedAndReset() {
    source.sql("create table other (id int); create table u (at text, n real)");
    Path file =
        file(
            "'tables': ['t', 'u'], 'columnTypes': {'t.v': 'varchar(7)'}, 'mapTypes': {'real':"
                + " 'text'}, 'parallelism': 2, 'sourceOptions': {'splitSize': 10}, 'targetOptions':"
                + " {'round': true}");

    assertThat(Cli.run("check", file, "--json").succeeded().out())
        .contains("\"ok\":true", "\"topic\":\"ddl\"", "varchar(7)", "`id` >= 11 AND `id` < 21")
        .hasLineCount(1);
    Cli.run("run", file).succeeded();

    Numbers.assertEachOnce(target, 30);
    assertThat(
            target.sql(
                "select table_name, data_type from information_schema.columns where column_name in"
                    + " ('v', 'n', 'id') and table_schema = 'public' order by 1, 2"))
        .isEqualTo("t|bigint\nt|character varying\nu|text");
    Cli.run("verify", file).succeeded();
    Cli.run("run", file).refused("--if-exists");
    Cli.run("run", file, "--if-exists", "replace").succeeded();
    Cli.run("run", file("'tables': 't', 'ifExists': 'upsert'")).succeeded();
    Cli.run("reset", file).succeeded();
    Cli.run("dirty", "list", file).refused("is a sync's file");
  }

  @Test
  void aSyncsFileIsRefusedWithItsLines() {
    Cli.run("check", "--offline", file("\n'tabels': 't', 'name': '${name}'"))
        .refused(":2: the variable name");
    Cli.run("check", "--offline", file("\n'tabels': 't'")).refused(":2: sync.tabels", "tables");
    assertThat(
            Cli.run("check", "--offline", "--json", file("'targetOptions': {'rond': true}"))
                .refused("rond")
                .out())
        .contains("\"ok\":false");
  }

  @Test
  void aJobCreatesItsTableWithTheChosenTypesAndKeepsItsProgress() throws IOException {
    JobBuilder job =
        Numbers.job(source, target)
            .setting(
                "createTable",
                true,
                "columnTypes",
                object("v", "varchar(2)"),
                "errorLimit",
                object("record", 100));
    Path file = job.file();
    Path progress = Cli.newPath(".json");

    assertThat(Cli.run("check", file).succeeded().out()).contains("CREATE TABLE", "warned");
    assertThat(target.count("pg_tables where tablename = 't'")).isZero();
    assertThat(Cli.run("run", file, "--progress", progress).succeeded().all())
        .contains("Created table t", "21 dirty");

    Numbers.assertEachOnce(target, 9);
    assertThat(Files.readString(progress)).contains("\"tables\":[{\"read\":", "\"target\":\"t\"");
    assertThat(Cli.run("dirty", "list", file, "--json", "--limit", 2).succeeded().out())
        .hasLineCount(2);
    assertThat(Cli.run("check", file).succeeded().out()).doesNotContain("CREATE TABLE");
    Cli.run("run", file, "--progress", file).refused("--progress names the job file");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"a.b\"", "`a.b`", "[a.b]", "public.\"a.b\""})
  void aDotInAQuotedNameIsPartOfTheCreatedTablesName(String name) {
    JobBuilder.from(source, "t").to(target, name).setting("createTable", true).run().succeeded();

    assertThat(target.count("public.\"a.b\"")).isEqualTo(30);
  }

  @Test
  void typesThatNoCreatedColumnWouldGetAreRefused() {
    Numbers.job(source, target)
        .setting("columnTypes", object("v", "text"))
        .run()
        .refused("needs createTable");
    Numbers.job(source, target)
        .setting("createTable", true, "columnTypes", object("w", "text"))
        .run()
        .refused("no column \"w\"");
    JobBuilder.from(source, "t").setting("createTable", true).run().refused("database's writer");
    assertThat(target.count("pg_tables where schemaname = 'public'")).isZero();
  }

  private Path file(String more) {
    return Cli.file(
        ".json",
        "{'sync': {'source': '"
            + source.url()
            + "', 'target': '"
            + target.url()
            + "', "
            + more
            + "}}");
  }
}
