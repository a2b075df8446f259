package io.chunjun.server.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretMoverTest {
  private static final SecretNames NAMES = new SecretNames(Set.of("keyPass"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          JSON|{"password": "s3\\"c\\u0072et"}|{"password": "${saved1_password}"}|s3"cret
          JSON|{password /* x */ : 'a$b', user: 'a$b'}|{password /* x */ : '${saved1_password}', user: 'a$b'}|a$b
          JSON|{"keyPass": 1234, "port": 1234}|{"keyPass": "${saved1_password}", "port": 1234}|1234
          JSON|{"header": {"Authorization": "Bearer abc"}}|{"header": {"Authorization": "${saved1_password}"}}|Bearer abc
          JSON|{"url": ["db://me:me@host/me"]}|{"url": ["db://me:${saved1_password}@host/me"]}|me
          JSON|{"url": "jdbc:db://host/a?password=p%40&ssl=1"}|{"url": "jdbc:db://host/a?password=${saved1_password}&ssl=1"}|p%40
          SQL|WITH ('user' = 'it''s', 'password' = 'it''s')|WITH ('user' = 'it''s', 'password' = '${saved1_password}')|it's
          SQL|FROM t /*+ OPTIONS('password'='abc') */|FROM t /*+ OPTIONS('password'='${saved1_password}') */|abc
          """)
  void aSecretBecomesAVariable(Script.Format format, String text, String clean, String secret) {
    Script script = clean(format, text, Map.of());

    assertThat(script.text()).isEqualTo(clean);
    assertThat(script.secrets()).isEqualTo(Map.of("saved1_password", secret));
    assertThat(SecretMover.clean(script, NAMES)).isEqualTo(script);
  }

  @Test
  void aVariableIsSecretByItsNameItsValueOrItsPlace() {
    Script script =
        clean(
            Script.Format.JSON,
            "{\"password\": \"$pw\", \"a\": \"${url} ${token} ${day}\"}",
            Map.of("pw", "1", "url", "db://a:b@c/d", "token", "2", "day", "3"));

    assertThat(script.variables()).containsOnlyKeys("day");
    assertThat(script.secrets()).containsOnlyKeys("pw", "url", "token");
  }

  @Test
  void aCommentLosesItsSecret() {
    assertThat(
            clean(Script.Format.JSON, "{ // \"password\": \"old one\", db://a:older@c\n}", Map.of())
                .text())
        .doesNotContain("old");
    assertThat(clean(Script.Format.SQL, "-- 'password' = 'old'", Map.of()).text())
        .doesNotContain("old");
  }

  @Test
  void whatIsNoSecretStays() {
    String json =
        "{\"password\": \"\", \"token\": null, \"column\": [\"password\", \"id\"], \"where\": \"a ="
            + " 'http://b'\"}";
    String sql = "SELECT password FROM t WHERE token = 'abc'";

    assertThat(clean(Script.Format.JSON, json, Map.of()).text()).isEqualTo(json);
    assertThat(clean(Script.Format.SQL, sql, Map.of()).text()).isEqualTo(sql);
  }

  private static Script clean(Script.Format format, String text, Map<String, String> variables) {
    return SecretMover.clean(new Script(format, text, variables, Map.of(), false), NAMES);
  }
}
