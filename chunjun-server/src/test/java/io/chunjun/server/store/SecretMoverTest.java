package io.chunjun.server.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.chunjun.server.Wire;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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
          JSON|{"password": "$ecret123"}|{"password": "${saved1_password}"}|$ecret123
          JSON|[{"name": "Authorization", "value": "abc"}, {"value": 1}]|[{"name": "Authorization", "value": "${saved1_password}"}, {"value": 1}]|abc
          JSON|[{"value": "abc", "key": "sig"}]|[{"value": "${saved1_password}", "key": "sig"}]|abc
          JSON|{"body": "{\\"a\\":\\"b\\",\\"password\\":\\"abc\\"}"}|{"body": "{\\"a\\":\\"b\\",\\"password\\":\\"${saved1_password}\\"}"}|abc
          JSON|{"body": "password=abc&a=1"}|{"body": "password=${saved1_password}&a=1"}|abc
          JSON|{"url": "https://host/a?b=1&api_key=abc"}|{"url": "https://host/a?b=1&api_key=${saved1_password}"}|abc
          JSON|{"preSql": "call x('db://me:abc@host', '$day')"}|{"preSql": "call x('db://me:${saved1_password}@host', '$day')"}|abc
          SQL|('header' = '{"Authorization": "abc"}')|('header' = '{"Authorization": "${saved1_password}"}')|abc
          SQL|('header' = '[{"name": "Cookie", "value": "abc"}]')|('header' = '[{"name": "Cookie", "value": "${saved1_password}"}]')|abc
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

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"where\": \"(token='a' or token='b') and day='$day'\"}",
        "{\"postSql\": \"update z set id=id,token='x' where '$day'='d1'\"}",
        "{\"url\": \"https://host/a?token=t-$day\"}",
        "{\"columnTypes\": {\"t.token\": \"varchar(50)\"}}",
        "{\"column\": [{\"name\": \"password\"}, {\"name\": \"id\", \"value\": 1}]}"
      })
  void statementsTypesAndTextWithVariablesStay(String json) {
    assertThat(clean(Script.Format.JSON, json, Map.of("day", "d1")).text()).isEqualTo(json);
  }

  @Test
  void aDataSourceShowsNoHeadersSecret() {
    JsonNode entry =
        Wire.read(
            """
            {"options": {"header": [{"name": "X-Key", "value": "s3cret"}, {"name": "a", "value": "b"}],
              "body": "{\\"password\\": \\"s3cret\\"}"}}
            """,
            JsonNode.class);

    assertThat(Source.of("web", entry, Optional.empty(), NAMES).shown().toString())
        .contains("\"b\"")
        .doesNotContain("s3cret");
  }

  private static Script clean(Script.Format format, String text, Map<String, String> variables) {
    return SecretMover.clean(new Script(format, text, variables, Map.of(), false), NAMES);
  }
}
