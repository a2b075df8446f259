package io.chunjun.examples.search;

import static io.chunjun.examples.JobBuilder.object;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Numbers;
import io.chunjun.examples.Sql;
import io.chunjun.examples.brokers.Jobs;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Documents that Elasticsearch's own client has written. */
@Tag("slow")
class IndexReadingTest {
  private final SearchServer server = SearchServer.shared(SearchServer.Product.ELASTICSEARCH);
  private final SearchClient client = server.client;
  private final String index = Jobs.newName();

  @Test
  void slicesGiveEachDocumentOnce() {
    client.put(
        index,
        IntStream.rangeClosed(1, 5_000)
            .mapToObj(id -> "{\"id\":" + id + ",\"v\":\"v" + id + "\"}")
            .toList());
    TestDatabase target = Engine.POSTGRESQL.with("create table t (id int, v text)");

    server
        .reader(index, "batchSize", 300, "scroll", "2m")
        .to(target, "t")
        .channels(3)
        .run()
        .succeeded();

    Numbers.assertEachOnce(target, 5_000);
    assertThat(client.ask("GET", "/" + index + "/_stats/search", ""))
        .doesNotContainPattern("\"scroll_current\":[1-9]");
  }

  @Test
  void aCopyHasTheSameIdsAndDigits() {
    client.put(
        index, List.of("{\"n\":9007199254740993,\"j\":{\"a\":[0.12345678901234567890123,null]}}"));

    server.writer(server.reader(index), index + "b").run().succeeded();

    assertThat(client.documents(index + "b")).isEqualTo(client.documents(index));
  }

  @Test
  void aQueryChoosesDocumentsAndADottedNameAField() {
    client.put(index, List.of("{\"n\":1,\"a\":{\"b\":\"x\"}}", "{\"n\":2,\"a\":[{\"b\":\"y\"}]}"));
    JobBuilder job = server.reader(index, "column", List.of("_id", "a.b"));

    assertThat(job.reading("query", object("term", object("n", 1))).run().succeeded().out())
        .isEqualTo("1\tx\n");
    job.reading("query", "{\"query\": {\"term\": {\"n\": 2}}}").run().failed("inside an array");
    job.reading("query", "{\"query\": {\"match_all\": {}}, \"size\": 1}")
        .run()
        .refused("one clause");
  }

  @Test
  void aDotCanBePartOfAName() {
    client.put(index, List.of("{\"a\":{\"b.c\":1}}", "{\"a.b\":{\"c\":2}}"));

    assertThat(server.reader(index, "column", List.of("a.b.c")).run().succeeded().out().lines())
        .containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void documentsOfSeveralIndexesNeverOverwriteEachOtherUnasked() {
    client.put(index + "-a", Jobs.ids(1, 2));
    client.put(index + "-b", Jobs.ids(3, 4));
    JobBuilder job = server.writer(server.reader(index + "-*"), index).channels(3);

    job.run().refused("_index", "two documents can have one id");
    job.reading("column", List.of("id")).run().succeeded();

    assertThat(client.documents(index).values())
        .containsExactlyInAnyOrderElementsOf(Jobs.ids(1, 4));
  }

  @Test
  void anAliasKeepsItsFilterAndARolloverIsNoLoss() {
    client.put(index, Jobs.ids(1, 3));
    client.ask(
        "PUT",
        "/" + index + "/_alias/" + index + "x",
        "{\"filter\":{\"range\":{\"id\":{\"gt\":1}}}}");
    JobBuilder job = server.reader(index + "x", "column", List.of("id")).channels(2);
    assertThat(job.run().succeeded().out().lines()).containsExactlyInAnyOrder("2", "3");

    // The first run plans its slices, and fails at a row.
    TestDatabase target = Engine.POSTGRESQL.with("create table t (id int check (id < 2))");
    Path file = job.to(target, "t").file();
    Cli.run("run", file).failed();
    target.sql("alter table t drop constraint t_id_check");
    client.ask("PUT", "/" + index + "-next", "{\"aliases\":{\"" + index + "x\":{}}}");

    Cli.run("run", file, "--resume").failed("other indexes");
  }

  @Test
  void whatCannotBeReadIsNoEmptyResult() {
    server.reader(index, "column", "n").run().refused("index_not_found");
    server.reader(index + "*", "column", "n").run().refused("index_not_found");

    client.ask("PUT", "/" + index, "{\"mappings\":{\"_source\":{\"enabled\":false}}}");
    client.put(index, List.of("{\"n\":1}"));
    server.reader(index, "column", List.of("_id", "n")).run().failed("_source");
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "all"})
  void aJoinFindsOnlyEqualValues(String cache) {
    client.put(
        index,
        List.of(
            "{\"k\":\"red\",\"v\":1}",
            "{\"k\":\"Red wine\",\"v\":2}",
            "{\"k\":\"red\",\"v\":3}",
            "{\"v\":4}"));
    TestDatabase source =
        Engine.SQLITE.with(
            "create table t (k text); insert into t values ('red'), ('wine'), ('-')");

    Cli.Result result =
        Sql.run(
            Sql.table("t", "k STRING, `at` AS PROCTIME()", source, "t"),
            server.table("side", "k STRING, v INT", index, "lookup.cache-type", cache),
            Sql.printed("o", "k STRING, v INT"),
            "INSERT INTO o SELECT t.k, v FROM t JOIN side FOR SYSTEM_TIME AS OF t.`at` s ON s.k ="
                + " t.k");

    assertThat(result.succeeded().out().lines()).containsExactlyInAnyOrder("red|1", "red|3");
  }
}
