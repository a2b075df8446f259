package io.chunjun.examples.search;

import static io.chunjun.examples.JobBuilder.object;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Sql;
import io.chunjun.examples.brokers.Jobs;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Documents that Elasticsearch's own client reads back. */
@Tag("slow")
class IndexWritingTest {
  private final SearchServer server = SearchServer.shared(SearchServer.Product.ELASTICSEARCH);
  private final SearchClient client = server.client;
  private final String index = Jobs.newName();

  @Test
  void theExampleJobMakesItsRowsSearchable() {
    TestDatabase source =
        Engine.MARIADB.with(
            "create table customers (id int primary key, name text); insert into customers values"
                + " (7, 'Ada King')");

    Cli.run(
            "run",
            Cli.CHECKOUT.resolve("chunjun-examples/jobs/index-customers.json"),
            "-p",
            "source=" + source.jdbcUrl(),
            "-p",
            "user=" + TestDatabase.USER,
            "-p",
            "password=" + TestDatabase.PASSWORD,
            "-p",
            "search=" + server.url())
        .succeeded();

    assertThat(client.ask("GET", "/customers/_search?q=name:king", ""))
        .contains("\"_id\":\"7\"", "Ada King");
  }

  @Test
  void anUpdateKeepsOtherFieldsAndEveryDigitAndReplacesAnObject() {
    client.put(index, List.of("{\"other\":1,\"j\":{\"old\":1}}"));
    String row = "1 as id, 0.12345678901234567890123 as n, '{\"new\":2}'::jsonb as j";

    List<Object> columns = List.of("id", "n", object("name", "j", "type", "object"));

    write(row, "ids", "id", "column", columns).succeeded();
    assertThat(client.documents(index).get("1"))
        .contains("\"other\":1", "\"j\":{\"new\":2}", "0.12345678901234567890123");

    write(row, "ids", "id", "column", columns, "actionType", "index").succeeded();
    assertThat(client.documents(index).get("1"))
        .isEqualTo("{\"id\":1,\"n\":0.12345678901234567890123,\"j\":{\"new\":2}}");
  }

  @Test
  void aRefusedDocumentIsABadRowAndTheOthersArriveOnce() {
    client.ask("PUT", "/" + index, "{\"mappings\":{\"properties\":{\"v\":{\"type\":\"long\"}}}}");
    JobBuilder job =
        server.writer(rows("'1' as v union all select 'two' union all select '3'"), index);
    Path file = job.setting("errorLimit", object("record", 1)).file();

    assertThat(Cli.run("run", file).succeeded().all()).contains("2 written", "1 dirty");

    assertThat(client.documents(index).values())
        .containsExactlyInAnyOrder("{\"v\":\"1\"}", "{\"v\":\"3\"}");
    assertThat(Cli.run("dirty", "list", file).succeeded().out())
        .contains("mapper_parsing_exception", "two");
  }

  @Test
  void aRefusedUpdateLeavesItsDocumentAsItWas() {
    client.put(index, List.of("{\"j\":{\"n\":1}}"));

    write(
            "1 as id, '{\"n\":\"two\"}'::jsonb as j",
            "ids",
            "id",
            "column",
            List.of("id", object("name", "j", "type", "object")))
        .failed("two");

    assertThat(client.documents(index).values()).containsExactly("{\"j\":{\"n\":1}}");
  }

  @Test
  void whatTheJobReadsIsNotEmptied() {
    client.put(index, Jobs.ids(1, 2));

    server
        .writer(server.reader(index + "*"), index, "cleanup", true)
        .run()
        .refused("before the job reads it");

    assertThat(client.documents(index)).hasSize(2);
  }

  @Test
  void anIndexThatTakesNoWritesMakesNoBadRows() {
    client.ask("PUT", "/" + index, "{\"settings\":{\"blocks.write\":true}}");

    Jobs.once(server.writer(rows("1 as v"), index).setting("errorLimit", object("record", 9)))
        .failed("cluster_block_exception");
  }

  @Test
  void dataXsColumnsMakeTheMappingAndTheId() {
    JobBuilder job =
        rows("'k' as a, 'x y' as b, timestamp '2024-05-01 08:00:00.5' as c")
            .writerNamed("elasticsearch")
            .writing(
                "endpoint",
                server.url(),
                "index",
                index,
                "settings",
                object("number_of_shards", 2),
                "dynamic",
                false,
                "column",
                List.of(
                    object("name", "a", "type", "id"),
                    object("name", "b", "type", "keyword"),
                    object("name", "c", "type", "date")));

    job.run().succeeded();

    assertThat(client.documents(index))
        .isEqualTo(Map.of("k", "{\"b\":\"x y\",\"c\":\"2024-05-01T08:00:00.5\"}"));
    assertThat(client.ask("GET", "/" + index, ""))
        .contains("\"b\":{\"type\":\"keyword\"}", "\"number_of_shards\":\"2\"");
  }

  @Test
  void anEmptiedIndexKeepsItsMapping() {
    client.put(index, List.of("{\"old\":1}", "{\"old\":2}"));

    write("'a' as x, 5 as y", "ids", List.of("x", "y"), "keyDelimiter", "/", "cleanup", true)
        .succeeded();
    assertThat(client.documents(index)).containsOnlyKeys("a/5");
    write("date '2024-05-01' as day", "writeMode", "overwrite", "dateFormat", "dd.MM.yyyy")
        .succeeded();

    assertThat(client.documents(index).values()).containsExactly("{\"day\":\"01.05.2024\"}");
    assertThat(client.ask("GET", "/" + index + "/_mapping", "")).contains("old");
  }

  @Test
  void whatWouldLoseRowsIsRefused() {
    write("'a_b' as x, 'c' as y", "ids", List.of("x", "y")).failed("keyDelimiter");
    write("repeat('x', 513) as id", "ids", "id").failed("512 bytes");
    write("1 as id", "actionType", "update").refused("ids");
    write("1 as id", "ignoreWriteError", true).refused("would be lost");
    write("1 as id", "index", index + "*", "cleanup", true).refused("one index's name");

    assertThat(client.documents(index)).isEmpty();
  }

  @Test
  void aQuerysUpdatesAndDeletesAreApplied() {
    TestDatabase source =
        Engine.SQLITE.with(
            "create table t (g int); insert into t values (1), (2), (1), (3), (1), (3)");

    Sql.run(
            Sql.table("t", "g INT", source, "t"),
            server.table("o", "g INT, n BIGINT, PRIMARY KEY (g) NOT ENFORCED", index),
            "INSERT INTO o SELECT g, COUNT(*) FROM t GROUP BY g HAVING COUNT(*) < 3")
        .succeeded();

    assertThat(client.documents(index)).containsOnlyKeys("2", "3");
    assertThat(client.documents(index).get("3")).contains("\"n\":2");
  }

  private Cli.Result write(String select, Object... options) {
    return server.writer(rows(select), index, options).run();
  }

  private static JobBuilder rows(String select) {
    return JobBuilder.from(Engine.POSTGRESQL.with("create table t as select " + select), "t");
  }
}
