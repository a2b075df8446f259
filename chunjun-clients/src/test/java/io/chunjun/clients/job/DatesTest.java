package io.chunjun.clients.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDateTime;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatesTest {
  @ParameterizedTest
  @CsvSource({
    "${curr_date_short}, 20240301", "$curr_date_dash, 2024-03-01",
        "${curr_datetime_short}, 20240301131415", "${curr_datetime_dash}, 2024-03-01 13:14:15",
    "${biz_date_short}, 20240229", "${biz_date_dash}, 2024-02-29",
        "${biz_datetime_short}, 20240229131415", "${biz_datetime_dash}, 2024-02-29T13:14:15",
    "${biz_datetime_0_short}, 20240229000000", "${biz_datetime_0_dash}, 2024-02-29 00:00:00"
  })
  void eachHasAddaxsForm(String variable, String value) {
    assertThat(filled(variable)).isEqualTo(value);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a=1,biz_date_short=7", "-Da=1 -Dbiz_date_short=7"})
  void theCommandLineWins(String parameters) {
    assertThat(filled("${a} ${biz_date_short} ${curr_date_short}", parameters))
        .isEqualTo("1 7 20240301");
  }

  private static String filled(String text, String... parameters) {
    JobText job =
        new JobText("job", '"' + text + '"', false, LocalDateTime.parse("2024-03-01T13:14:15"));
    return Variables.fill(job.text(), "job", new Dates(job, List.of(parameters)).withParameters())
        .text()
        .replace("\"", "");
  }
}
