package io.chunjun.server.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimetableTest {
  @ParameterizedTest
  @CsvSource({
    "30 2 * * *, Asia/Shanghai, 2024-05-01T18:30:00.500Z, 2024-05-02T18:30:00Z",
    "0 9 * * 1-5, UTC, 2024-05-03T10:00:00Z, 2024-05-06T09:00:00Z",
    "*/15 * * * * *, UTC, 2024-05-03T10:00:14.900Z, 2024-05-03T10:00:15Z",
    "0 0 2 * * ?, UTC, 2024-05-03T10:00:00Z, 2024-05-04T02:00:00Z",
    "30 2 * * *, Europe/Berlin, 2024-10-27T00:30:00Z, 2024-10-28T01:30:00Z",
    "30 2 * * *, Europe/Berlin, 2024-03-30T01:30:00Z, 2024-03-31T01:00:00Z",
    "30 2 * * *, Europe/Berlin, 2024-03-31T01:00:00.400Z, 2024-04-01T00:30:00Z",
    "30 4 * * *, Europe/Berlin, 2024-03-30T12:00:00Z, 2024-03-31T02:30:00Z",
    "0 0 * * SUN-TUE, UTC, 2024-05-03T10:00:00Z, 2024-05-05T00:00:00Z"
  })
  void itFiresNextAt(String expression, String zone, Instant now, Instant next) {
    assertThat(Timetable.parse(expression, zone).after(now)).contains(next);
  }

  @ParameterizedTest
  @CsvSource({
    "daily, UTC, schedule",
    "* * * *, UTC, schedule",
    "0 0 30 2 *, UTC, schedule",
    "*/0 * * * *, UTC, schedule",
    "* * * * *, Mars, zone"
  })
  void aWrongOneIsRefused(String expression, String zone, String cause) {
    assertThatThrownBy(() -> Timetable.parse(expression, zone)).hasMessageStartingWith(cause + ":");
  }
}
