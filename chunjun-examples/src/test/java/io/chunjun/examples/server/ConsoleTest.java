package io.chunjun.examples.server;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The console in a real browser. It leaves a picture of each page in target/screenshots. */
@Tag("slow")
class ConsoleTest {
  private static final String SCRIPT = "<script>window.ran=1</script>";
  private static final String IMAGE = "<img src=x onerror=window.ran=1>";
  private static final Path BUILT = Cli.CHECKOUT.resolve("target/dist/connectors");

  private final Path connectors = RepositoryTest.folderWith("mysql", "postgresql", "stream");
  private final Path repository = RepositoryTest.repositoryWith("rabbitmq", "stream");

  @AutoClose
  private final TestServer server =
      TestServer.with(
          Map.of("CHUNJUN_CONNECTORS", connectors.toString()), "--repository", repository);

  @AutoClose private final Browser browser = new Browser(server.address());

  @AfterEach
  void nothingRanOrCameFromElsewhere() {
    assertThat(browser.evaluate("window.ran")).isNull();
    assertThat(
            browser.evaluate("document.querySelectorAll('main script, main img[onerror]').length"))
        .isEqualTo(0L);
    assertThat(
            browser.evaluate(
                "performance.getEntriesByType('resource').map(each => each.name).filter(name =>"
                    + " !name.startsWith(location.origin))"))
        .isEqualTo(List.of());
    assertThat(browser.errors()).isEmpty();
  }

  @Test
  void fromAnEmptyServerToASyncAndAReplayedRow() {
    TestDatabase source =
        Engine.MARIADB.with(
            "create table orders (id bigint primary key, customer varchar(40) not null, total"
                + " decimal(12,2), updated_at datetime); insert into orders select seq, concat('客户"
                + " ', seq % 997), seq % 9999 / 7, '2024-01-01' + interval seq second from"
                + " seq_1_to_5000; create table `"
                + SCRIPT
                + "` (id int primary key, `<b>v</b>` text); insert into `"
                + SCRIPT
                + "` values (1, '"
                + IMAGE
                + "'); create table notes (id int primary key, body varchar(100)); insert into"
                + " notes values (1, 'short'), (2, '"
                + IMAGE
                + "')");
    TestDatabase target = Engine.POSTGRESQL.empty();
    browser.type("Token", "wrong", Keys.ENTER);
    browser.sees("not the token");
    browser.screenshot("login");
    logIn();
    browser.screenshot("jobs-empty");
    addSource("shop", source);
    addSource("mart", target);
    browser.screenshot("sources");

    beginJob();
    browser.click("orders");
    browser.click(SCRIPT);
    browser.screenshot("wizard-tables");
    browser.click("Next");
    browser.sees("<b>v</b>", IMAGE);
    browser.choose("Table", "1");
    browser.type("Target type of total", "numeric(14,2)");
    browser.sees("客户 1");
    browser.screenshot("wizard-columns");
    browser.click("Next");
    browser.type("Name", "shop-to-mart");
    browser.type("Schedule", "0 2 * * *");
    assertThat(browser.field("If a target table has rows").getDomProperty("value"))
        .isEqualTo("upsert");
    browser.screenshot("wizard-mode");
    browser.press(Keys.ENTER);
    browser.sees("The check has passed");
    browser.click("View and edit the JSON");
    browser.screenshot("wizard-review");
    browser.click("Save and run");
    browser.sees("Succeeded", "5,001", SCRIPT);
    browser.screenshot("run-finished");
    assertThat(target.sql("select count(*), sum(total) from orders"))
        .isEqualTo(source.sql("select count(*), sum(total) from orders"));
    assertThat(
            target.sql(
                "select numeric_precision from information_schema.columns where table_name ="
                    + " 'orders' and column_name = 'total'"))
        .isEqualTo("14");
    assertThat(target.sql("select * from \"" + SCRIPT + "\"")).isEqualTo("1|" + IMAGE);

    target.sql("update orders set total = 0 where id = 77; delete from orders where id = 78");
    browser.click("Verify");
    browser.sees("The target differs", "id 77", "id 78");
    browser.screenshot("verify");
    replayADirtyRow(target);

    lookBackAtRunsAndJobs();
  }

  @Test
  void aFollowedDatabaseShowsItsThroughputAndLag() {
    TestDatabase source =
        Engine.MARIADB.logging(
            Stream.of("orders", "customers", "payments")
                .map(
                    name ->
                        "create table " + name + " (id int primary key auto_increment, v text);")
                .collect(joining()));
    logIn();
    addSource("shop", source);
    addSource("mart", Engine.POSTGRESQL.empty());
    beginJob();
    browser.click("Choose all");
    browser.click("Next");
    browser.sees("There are no rows");
    browser.click("Next");
    browser.click("Polling");
    assertThat(browser.field("Cursor of orders").getDomProperty("value")).isEqualTo("id");
    browser.click("Log CDC");
    browser.click("Next");
    browser.sees("The check has passed");
    browser.click("Save and run");
    browser.sees("Lag");
    String samples =
        "/api/runs/" + server.get("/api/runs").ok().at("/runs/0/id").asText() + "/samples";
    Random random = new Random(1);

    await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofMillis(300))
        .until(
            () -> {
              source.sql(
                  Stream.of("orders", "customers", "payments")
                      .map(
                          name ->
                              "insert into "
                                  + name
                                  + " (v) select md5(seq) from seq_0_to_"
                                  + random.nextInt(2_000)
                                  + ";")
                      .collect(joining()));
              return server.get(samples).ok().path("samples").size() > 20;
            });

    browser.sees("Rows read each second", "Lag, in seconds", "payments");
    browser.screenshot("run-live");
    browser.click("Log");
    browser.sees("rows/s");
    browser.screenshot("run-log");
    browser.press(Keys.ARROW_RIGHT);
    browser.sees("Source table");
    browser.click("Stop");
    browser.sees("Stopped", "Resume");
  }

  @Test
  void connectorsArriveWithoutARestartAndBringTheirForms() throws IOException {
    logIn();
    browser.click("Connectors");
    browser.sees("postgresql", "Plugin repository");
    browser.screenshot("connectors");
    assertThat(browser.text()).doesNotContain("sqlite");

    Files.copy(BUILT.resolve("chunjun-connector-sqlite.jar"), connectors.resolve("dropped.jar"));
    Files.writeString(connectors.resolve("broken.jar"), "half");
    browser.sees("sqlite", "broken.jar has no connector");
    browser.click("Install rabbitmq");
    browser.sees("All that the plugin repository has is installed");

    browser.click("Data sources");
    browser.click("New data source");
    browser.choose("Connector", "rabbitmq");
    browser.sees("Set one of uri, host");
    browser.screenshot("source-generated");
    browser.type("uri", "amqp://localhost");
    assertThat(browser.showsField("host")).isFalse();
    browser.evaluate("document.querySelector('details').open = true");
    assertThat(browser.showsField("keyStorePassword")).isFalse();
    browser.type("keyStore", "client.p12");
    assertThat(browser.showsField("keyStorePassword")).isTrue();
  }

  @Test
  void aSqlJobIsWrittenCheckedAndRun() {
    logIn();
    browser.click("Write SQL");
    browser.type("Name", "numbers");
    String starter = browser.field("Definition").getDomProperty("value");
    browser.type("Definition", starter.replace("FROM numbers", "FROM nombers"));
    browser.click("Check");
    browser.sees("would be refused", "numbers.sql:5", "nombers");
    assertThat(browser.text()).containsOnlyOnce("validation failed").doesNotContain("connection");
    browser.screenshot("sql-editor");
    browser.type("Definition", starter, Keys.chord(Keys.CONTROL, Keys.ENTER));
    browser.click("Run now");
    browser.sees("Succeeded");

    server.kill();
    browser.sees("The server cannot be reached");
    assertThat(browser.errors()).allMatch(message -> message.contains("ERR_CONNECTION"));
    browser.click("Log out");
  }

  private void lookBackAtRunsAndJobs() {
    browser.click("Runs");
    browser.sees("Verification", "Replay");
    browser.screenshot("runs");
    browser.click("Jobs");
    browser.click("shop-to-mart");
    browser.click("Download");
    browser.screenshot("job");
    await()
        .untilAsserted(
            () ->
                assertThat(browser.downloads.resolve("shop-to-mart.json"))
                    .content()
                    .contains("\"orders.total\": \"numeric(14,2)\""));
    browser.click("Jobs");
    browser.click("简体中文");
    browser.sees("新建任务", "成功");
    browser.screenshot("jobs-chinese");
  }

  private void replayADirtyRow(TestDatabase target) {
    beginJob();
    browser.click("notes");
    browser.click("Next");
    browser.type("Target type of body", "varchar(10)", Keys.ENTER);
    browser.type("Bad rows to allow", "5");
    browser.type("Name", "notes", Keys.ENTER);
    browser.sees("The check has passed", "varchar(10)");
    browser.click("Save and run");
    browser.sees("Succeeded", "could not take: 1");
    browser.click("Dirty rows");
    browser.sees(IMAGE);
    browser.screenshot("dirty-rows");
    assertThat(target.count("notes")).isEqualTo(1);

    target.sql("alter table notes alter body type text");
    browser.click("Replay");

    browser.sees("Replayed 1 row");
    assertThat(target.sql("select body from notes where id = 2")).isEqualTo(IMAGE);
  }

  /** The field has the focus. */
  private void logIn() {
    browser.type("Token", TestServer.TOKEN, Keys.ENTER);
    browser.sees("Start with two data sources");
  }

  private void addSource(String name, TestDatabase database) {
    browser.click("Data sources");
    browser.sees("Addresses and logins");
    browser.click("New data source");
    browser.type("Name", name);
    browser.choose("Connector", database.connector());
    browser.type("url", database.jdbcUrl());
    browser.type("username", TestDatabase.USER);
    browser.type("password", TestDatabase.PASSWORD);
    browser.click("Test connection");
    browser.sees("The connection works", "logged in");
    browser.screenshot("source");
    browser.click("Save");
    browser.sees("Addresses and logins", database.name());
  }

  private void beginJob() {
    browser.click("Jobs");
    browser.click("New job");
    browser.choose("Copy from", "shop");
    browser.choose("Copy into", "mart");
    browser.screenshot("wizard-ends");
    browser.click("Next");
  }
}
