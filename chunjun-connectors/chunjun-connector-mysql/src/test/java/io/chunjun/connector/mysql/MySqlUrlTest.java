package io.chunjun.connector.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chunjun.connector.jdbc.dialect.Endpoint;
import io.chunjun.connector.jdbc.dialect.Purpose;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MySqlUrlTest {
  @ParameterizedTest
  @CsvSource({
    "mysql, '', PREFERRED",
    "mysql, useSSL=false, DISABLED",
    "mysql, useSSL=true, PREFERRED",
    "mysql, useSSL=true&requireSSL=true, REQUIRED",
    "mysql, verifyServerCertificate=yes, VERIFY_CA",
    "mysql, useSSL=false&sslMode=VERIFY_IDENTITY, VERIFY_IDENTITY",
    "mysql, sslMode=required, REQUIRED",
    "mariadb, sslMode=trust, REQUIRED",
    "mariadb, sslMode=verify-full, VERIFY_IDENTITY",
    "mariadb, useSsl=true, VERIFY_IDENTITY",
    "mariadb, useSsl=true&trustServerCertificate=true, REQUIRED",
    "mariadb, useSsl=true&disableSslHostnameVerification=true, VERIFY_CA"
  })
  void tlsFlagsKeepTheirMeaning(String scheme, String flags, Tls wanted) {
    assertThat(MySqlUrl.parse("jdbc:" + scheme + "://h/d?" + flags, Map.of()).tls())
        .isEqualTo(wanted);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "jdbc:mysql://h/d?requireSLL=true | Did you mean \"requireSSL\"",
        "jdbc:mysql://h/d?sslMode=REQUIRD | Did you mean \"REQUIRED\"",
        "jdbc:mysql://h/d?useSSL=maybe | true or false",
        "jdbc:mysql://h/d?useSSL=false&requireSSL=true | switches it off",
        "jdbc:mysql://h/d?allowUrlInLocalInfile=true | local files",
        "jdbc:mariadb://h/d?transactionReplay=true | repeat writes",
        "jdbc:mysql:loadbalance://a,b/d | change of servers",
        "jdbc:mysql://address=(host=h)(sslMode=disable)/d | host:port",
        "jdbc:mysql://h:99999/d | host:port",
        "jdbc:postgresql://h/d | jdbc:mysql://"
      })
  void refusesWhatItCannotHonour(String url, String words) {
    assertThatThrownBy(() -> MySqlUrl.parse(url, Map.of()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(words);
  }

  @Test
  void theRestOfAPasswordIsNotShownAsAFlag() {
    assertThatThrownBy(() -> MySqlUrl.parse("jdbc:mysql://h/d?password=ab&Marker77", Map.of()))
        .hasMessageContaining("What follows password")
        .hasMessageNotContaining("Marker77");
  }

  @Test
  void noFlagSwitchesAGuaranteeOff() {
    Properties driver =
        driver(
            "jdbc:mysql://h/d?autoReconnect=true&allowLoadLocalInfile=true&useServerPrepStmts=false&rewriteBatchedStatements=true&tinyInt1isBit=true&useAffectedRows=true&allowMultiQueries=true&connectTimeout=0",
            Map.of());

    assertThat(driver)
        .containsEntry("allowLocalInfile", "false")
        .containsEntry("allowMultiQueries", "false")
        .containsEntry("useServerPrepStmts", "true")
        .containsEntry("tinyInt1isBit", "false")
        .containsEntry("connectTimeout", "5000")
        .doesNotContainKeys("autoReconnect", "rewriteBatchedStatements", "useAffectedRows");
  }

  @Test
  void passesLoginsAndStoresUnderTheDriversNames() {
    Properties driver =
        driver(
            "jdbc:mysql://u:p%40ss@[::1]:3307/my%20db?clientCertificateKeyStoreUrl=file:/k&socketTimeout=1",
            Map.of("socketTimeout", "2"));

    assertThat(driver)
        .containsEntry("user", "u")
        .containsEntry("password", "p@ss")
        .containsEntry("database", "my db")
        .containsEntry("keyStore", "file:/k")
        .containsEntry("socketTimeout", "2");
  }

  @Test
  void aSilentHostFailsInTime() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String url = "jdbc:mysql://127.0.0.1:" + silent.getLocalPort() + "/d";
      Endpoint endpoint = new Endpoint(url, "u", "p", Map.of(), null, List.of(), 1, 0);
      long start = System.nanoTime();

      assertThatThrownBy(() -> new MySqlDialect().connect(endpoint, Purpose.READ))
          .hasMessageContaining("timeout");
      assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(10));
    }
  }

  private static Properties driver(String url, Map<String, String> properties) {
    Endpoint endpoint = new Endpoint(url, null, null, properties, null, List.of(), 5, 0);
    return MySqlUrl.parse(url, properties).driverProperties(endpoint, Purpose.READ);
  }
}
