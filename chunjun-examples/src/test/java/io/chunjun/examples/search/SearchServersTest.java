package io.chunjun.examples.search;

import static io.chunjun.examples.JobBuilder.object;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.Programs;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.brokers.Certificates;
import io.chunjun.examples.brokers.Jobs;
import java.util.Base64;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Elasticsearch when it is busy, behind a login, or in part away. */
@Tag("slow")
class SearchServersTest {
  private final SearchServer server = SearchServer.shared(SearchServer.Product.ELASTICSEARCH);
  private final SearchClient client = server.client;
  private final String index = Jobs.newName();

  @Test
  void whatABusyServerRejectsIsSentAgainAndNothingTwice() {
    try (SearchServer busy =
        new SearchServer(
            SearchServer.Product.ELASTICSEARCH,
            "thread_pool.write.size=1",
            "thread_pool.write.queue_size=1")) {
      busy.writer(Jobs.fromIds(3_000), index, "settings", object("number_of_shards", 6))
          .run()
          .succeeded();

      assertThat(busy.client.documents(index).values())
          .containsExactlyInAnyOrderElementsOf(Jobs.ids(1, 3_000));
      assertThat(busy.client.ask("GET", "/_cat/thread_pool/write?h=rejected", "").strip())
          .matches("[1-9]\\d*");
    }
  }

  @Test
  void aHostThatIsAwayIsPassedOver() {
    server
        .writer(
            Jobs.fromIds(3),
            index,
            "hosts",
            List.of("127.0.0.1:" + Programs.freePort(), server.address()),
            "connectTimeout",
            5_000,
            "socketTimeout",
            60_000)
        .run()
        .succeeded();

    assertThat(client.documents(index)).hasSize(3);
  }

  @Test
  void aStandInChecksTheLoginAndTheJobChecksItsCertificate() throws Exception {
    String login =
        Base64.getEncoder().encodeToString(("etl:" + TestDatabase.PASSWORD).getBytes(UTF_8));
    try (Gateway gateway = new Gateway(client, "Basic " + login, UnaryOperator.identity())) {
      JobBuilder job =
          server.writer(
              Jobs.fromIds(3),
              index,
              "hosts",
              gateway.url("localhost"),
              "username",
              "etl",
              "password",
              "an0ther-Pw");

      job.run().refused("not trusted");
      job.writing(Certificates.options()).run().refused("401", "username and password");
      job.writing("password", TestDatabase.PASSWORD, "hosts", gateway.url("127.0.0.1"))
          .run()
          .refused("not trusted");
      job.writing("hosts", server.url()).run().refused("https://");
      job.writing("hosts", gateway.url("localhost")).run().succeeded();
    }

    assertThat(client.documents(index)).hasSize(3);
  }

  @Test
  void anIndexThatAStandInCannotRefreshIsNotTakenForEmptied() throws Exception {
    client.put(index, Jobs.ids(1, 3));
    UnaryOperator<String> loss =
        text ->
            text.startsWith("{\"_shards\":{\"total\":2")
                ? text.replace("\"failed\":0", "\"failed\":1")
                : text;
    try (Gateway gateway = new Gateway(client, "ApiKey a2V5OnNlY3JldA==", loss)) {
      Jobs.once(
              server
                  .writer(
                      Jobs.fromIds(1),
                      index,
                      "hosts",
                      gateway.url("localhost"),
                      "apiKey",
                      "a2V5OnNlY3JldA==",
                      "cleanup",
                      true)
                  .writing(Certificates.options()))
          .failed("Some shards");
    }
  }

  @Test
  void aStandInsMissingShardFailsTheRead() throws Exception {
    client.put(index, Jobs.ids(1, 3));
    UnaryOperator<String> loss =
        text -> text.contains("_scroll_id") ? text.replace("\"failed\":0", "\"failed\":1") : text;
    try (Gateway gateway = new Gateway(client, "ApiKey a2V5OnNlY3JldA==", loss)) {
      Jobs.once(
              server
                  .reader(
                      index,
                      "hosts",
                      gateway.url("localhost"),
                      "apiKey",
                      "a2V5OnNlY3JldA==",
                      "column",
                      "id")
                  .reading(Certificates.options()))
          .failed("Some shards");
    }
  }
}
