package io.chunjun.examples.mysql;

import static io.chunjun.examples.Engine.MARIADB;
import static io.chunjun.examples.JobBuilder.object;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.MariaDb;
import io.chunjun.connector.kit.Programs;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.JobBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A server with TLS, without LOAD DATA LOCAL, with small packets and with a statement log. */
class MySqlServerTest {
  private static final String STORE_PASSWORD = "storeMarker1";
  private static final String CIPHER =
      "select if(variable_value = '', 'plain', 'encrypted') from information_schema.session_status"
          + " where variable_name = 'ssl_cipher'";

  @TempDir static Path folder;
  private static MariaDb server;

  @BeforeAll
  static void start() throws Exception {
    KeyStore own = certify("own");
    certify("other");
    server =
        new MariaDb(
            "--ssl-cert=" + pem("CERTIFICATE", own.getCertificate("own").getEncoded()),
            "--ssl-key="
                + pem("PRIVATE KEY", own.getKey("own", STORE_PASSWORD.toCharArray()).getEncoded()),
            "--local-infile=0",
            "--max-allowed-packet=1M",
            "--log-bin=log",
            "--binlog-format=STATEMENT");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @ParameterizedTest
  @CsvSource({"'', encrypted", "useSSL=false, plain", "sslMode=REQUIRED, encrypted"})
  void tlsIsUsedUnlessTheUrlSaysNo(String flags, String wanted) {
    assertThat(ask(server.newDatabase(), flags).succeeded().out()).contains(wanted);
  }

  @Test
  void verifyingNeedsTheRightAuthorityAndName() {
    TestDatabase database = server.newDatabase();

    assertThat(ask(database, "sslMode=VERIFY_CA" + trusting("own")).succeeded().out())
        .contains("encrypted");
    ask(database, "verifyServerCertificate=true" + trusting("other")).refused("TLS");
    ask(database, "sslMode=VERIFY_CA").refused("TLS");
    assertThat(ask(database, "sslMode=VERIFY_IDENTITY" + trusting("own")).refused("hostname").all())
        .doesNotContain(STORE_PASSWORD);
  }

  @Test
  void aServerWithoutTlsIsRefusedOnlyWhereTlsIsRequired() {
    TestDatabase plain = MARIADB.empty();

    assertThat(ask(plain, "useSSL=true").succeeded().out()).contains("plain");
    ask(plain, "useSSL=true&requireSSL=true").refused("ssl not enabled");
  }

  @Test
  void loadDataIsTheDefaultAndInsertsStandInForIt() {
    String table = "create table t (id int primary key, v longtext);";
    TestDatabase source =
        MARIADB.with(
            table + "insert into t select seq, repeat('x', seq % 1000 * 5) from seq_1_to_3000");
    TestDatabase bulk = MARIADB.with(table);
    TestDatabase restricted = server.newDatabase();
    restricted.sql(table);
    String loads = "show global status like 'Com_load'";
    String before = bulk.sql(loads);

    JobBuilder.from(source, "t").to(bulk, "t").run().succeeded();
    JobBuilder.from(source, "t").to(restricted, "t").run().succeeded();

    assertThat(bulk.sql(loads)).isNotEqualTo(before);
    String digest = "select count(*), sum(crc32(concat(id, v))) from t";
    assertThat(List.of(bulk.sql(digest), restricted.sql(digest))).containsOnly(source.sql(digest));
  }

  @Test
  void aRowBeyondThePacketLimitIsRejected() {
    TestDatabase source = MARIADB.with("create table t as select 1 id, repeat('x', 2000000) v");
    TestDatabase target = server.newDatabase();
    target.sql("create table t (id int, v longtext)");

    JobBuilder.from(source, "t").to(target, "t").run().failed("column: v", "max_allowed_packet");
  }

  private static Cli.Result ask(TestDatabase database, String flags) {
    Object connection =
        object("jdbcUrl", database.jdbcUrl() + "?" + flags, "querySql", List.of(CIPHER));
    return JobBuilder.from(database).reading("connection", List.of(connection)).run();
  }

  private static String trusting(String name) {
    return "&trustCertificateKeyStoreUrl=file:"
        + folder.resolve(name)
        + "&trustCertificateKeyStorePassword="
        + STORE_PASSWORD;
  }

  private static KeyStore certify(String name) throws Exception {
    Path store = folder.resolve(name);
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    Programs.run(
            new ProcessBuilder(
                keytool,
                "-genkeypair",
                "-keyalg",
                "EC",
                "-alias",
                name,
                "-dname",
                "CN=" + name + ".invalid",
                "-keystore",
                store.toString(),
                "-storepass",
                STORE_PASSWORD),
            "")
        .orThrow();
    return KeyStore.getInstance(store.toFile(), STORE_PASSWORD.toCharArray());
  }

  private static Path pem(String label, byte[] bytes) throws IOException {
    String body = Base64.getMimeEncoder().encodeToString(bytes);
    return Files.writeString(
        folder.resolve(label),
        "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n");
  }
}
