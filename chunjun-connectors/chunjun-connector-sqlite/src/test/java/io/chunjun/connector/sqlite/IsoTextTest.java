package io.chunjun.connector.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.core.row.PowersOfTen;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Micros;
import java.time.LocalDateTime;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IsoTextTest {
  @Test
  void readsWhatValueTextWrites() {
    Random random = new Random(1);
    long first = Micros.of(LocalDateTime.of(1, 1, 1, 0, 0));
    long last = Micros.of(LocalDateTime.of(9999, 12, 31, 0, 0));
    for (int i = 0; i < 20_000; i++) {
      long unit = PowersOfTen.of(random.nextInt(7));
      long micros = random.nextLong(first, last) / unit * unit;
      LocalDateTime time = Micros.toTimestamp(micros);
      assertThat(IsoText.timestamp(text(time))).isEqualTo(micros);
      assertThat(IsoText.instant(text(Micros.toInstant(micros)))).isEqualTo(micros);
      assertThat(IsoText.date(text(time.toLocalDate()))).isEqualTo(time.toLocalDate().toEpochDay());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "2024-01-01",
        "2024-01-01 ",
        "2024-01-01T10:00:00",
        "2024-01-01 10:00",
        "2024-01-01 10:00:00.",
        "2024-01-01 10:00:00.50",
        "2024-01-01 10:00:00.1234567",
        "2024-01-01 24:00:00",
        "2023-02-29 10:00:00",
        "0000-01-01 10:00:00",
        "2024-01-01 10:00:00.x"
      })
  void leavesOtherSpellingsAlone(String text) {
    assertThat(IsoText.timestamp(text.getBytes(UTF_8))).isEqualTo(IsoText.OTHER);
  }

  private static byte[] text(Object value) {
    return ValueText.of(value).getBytes(UTF_8);
  }
}
