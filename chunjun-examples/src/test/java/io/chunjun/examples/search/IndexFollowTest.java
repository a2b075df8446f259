package io.chunjun.examples.search;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Background;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.brokers.Jobs;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A database's log into indexes of Elasticsearch and OpenSearch. */
@Tag("slow")
class IndexFollowTest {
  private final String prefix = Jobs.newName();

  @ParameterizedTest
  @EnumSource
  void theDocumentsStayEqualThroughKills(SearchServer.Product product) {
    SearchServer server = SearchServer.shared(product);
    TestDatabase source =
        Engine.MARIADB.logging(
            "create table t (id int primary key, v varchar(40), n decimal(9,2)); insert into t"
                + " select seq, md5(seq), seq / 4 from seq_1_to_3000");
    Random random = new Random(1);
    for (int round = 0; round < 3; round++) {
      Map<String, String> before = server.client.documents(prefix + ".t");
      try (Background job = follow(source, server)) {
        job.until(
            () -> {
              change(source, random);
              return !server.client.documents(prefix + ".t").equals(before);
            });
        change(source, random);
      }
      change(source, random);
    }

    List<String> rows =
        source
            .sql(
                "select concat('{\"id\":', id, ',\"v\":', coalesce(json_quote(v), 'null'),"
                    + " ',\"n\":', n, '}') from t")
            .lines()
            .sorted()
            .toList();
    try (Background job = follow(source, server)) {
      job.until(() -> stored(server, "t").equals(rows));
    }
  }

  @Test
  void schemaChangesReachTheDocumentsThatAreThere() {
    SearchServer server = SearchServer.shared(SearchServer.Product.ELASTICSEARCH);
    TestDatabase source =
        Engine.MARIADB.logging(
            "create table t (id int primary key, v varchar(20)); insert into t values (1,"
                + " '2024-05-01'), (2, 'b'); create table T (id int primary key); insert into T"
                + " values (5)");
    try (Background job = follow(source, server)) {
      job.until(
          () ->
              stored(server, "t").size() == 2
                  && stored(server, "-54").equals(List.of("{\"id\":5}")));

      source.sql("delete from t where id = 1; alter table t add column n int default 7");
      job.until(() -> stored(server, "t").equals(List.of("{\"id\":2,\"v\":\"b\",\"n\":7}")));

      source.sql("alter table t modify n text; update t set n = 'seven'");
      job.until(
          () -> stored(server, "t").equals(List.of("{\"id\":2,\"v\":\"b\",\"n\":\"seven\"}")));

      source.sql("truncate table t; insert into t values (9, 'z', null)");
      job.until(() -> stored(server, "t").equals(List.of("{\"id\":9,\"v\":\"z\",\"n\":null}")));
    }

    Cli.run("sync", source.url(), target(server), "--follow", "--fresh")
        .failed("could outlast their rows");
  }

  @Test
  void anIndexThatIsDeletedIsNotFilledInPart() {
    SearchServer server = SearchServer.shared(SearchServer.Product.ELASTICSEARCH);
    TestDatabase source =
        Engine.MARIADB.logging("create table t (id int primary key); insert into t values (1)");
    try (Background job = follow(source, server)) {
      job.until(() -> stored(server, "t").size() == 1);
      server.client.ask("DELETE", "/" + prefix + ".t", "");
      source.sql("insert into t values (2)");
      job.result().failed("has gone");
    }

    Cli.run("sync", source.url(), target(server), "--follow").failed("has gone", "--fresh");
  }

  private Background follow(TestDatabase source, SearchServer server) {
    return new Background("sync", source.url(), target(server), "--follow");
  }

  private String target(SearchServer server) {
    return "elasticsearch://" + server.address() + "/" + prefix;
  }

  private List<String> stored(SearchServer server, String table) {
    return server.client.documents(prefix + "." + table).values().stream().sorted().toList();
  }

  private static void change(TestDatabase source, Random random) {
    int some = random.nextInt(200);
    source.sql(
        "update t set v = if(id % 3, md5(rand("
            + some
            + ")), null) where id % 50 = "
            + some % 50
            + "; delete from t where id % 400 = "
            + some
            + "; update ignore t set id = id + 5000 where id % 300 = "
            + (some + 1));
  }
}
