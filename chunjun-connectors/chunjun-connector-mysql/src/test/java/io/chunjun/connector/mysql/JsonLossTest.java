package io.chunjun.connector.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonLossTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"a\": 1, \"b\": {\"a\": 1.50}, \"c\": [{\"a\": null}, {\"a\": \"a:\\\"\"}]}",
        "\"12345678901234567890.10\"",
        "{\"broken"
      })
  void ordinaryDocumentsNeedNoServer(String json) throws SQLException {
    assertThat(
            JsonLoss.of(
                json,
                text -> {
                  throw new AssertionError(text);
                }))
        .isEmpty();
  }

  @Test
  void findsAMemberThatComesTwice() throws SQLException {
    assertThat(JsonLoss.of("{\"a\": {}, \"\\u0061\": 2}", text -> text).orElseThrow())
        .contains("only one");
  }

  @Test
  void asksTheServerAboutLongNumbers() throws SQLException {
    assertThat(JsonLoss.of("[1, 1e22]", text -> "[1.0e22]")).isEmpty();
    assertThat(JsonLoss.of("[0.9999999999999999]", text -> "[1.0]").orElseThrow())
        .contains("0.9999999999999999 into 1.0");
  }
}
