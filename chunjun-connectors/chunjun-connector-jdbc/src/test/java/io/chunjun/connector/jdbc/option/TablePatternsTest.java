package io.chunjun.connector.jdbc.option;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class TablePatternsTest {
  @Test
  void rangesAndCommasExpand() {
    assertThat(
            TablePatterns.expand(
                List.of("t_[08-10], u", "db[0-1].t[9-10]", "\"a,b\"", "r_[0-9]{1,2}")))
        .containsExactly(
            "t_08",
            "t_09",
            "t_10",
            "u",
            "db0.t9",
            "db0.t10",
            "db1.t9",
            "db1.t10",
            "\"a,b\"",
            "r_[0-9]{1,2}");
  }

  @Test
  void anAbsurdRangeIsRefused() {
    assertThatThrownBy(() -> TablePatterns.expand(List.of("t[3-1]")))
        .hasMessageContaining("backwards");
    assertThatThrownBy(() -> TablePatterns.expand(List.of("t[0-999999999999]")))
        .hasMessageContaining("100000 tables");
  }
}
