package io.chunjun.connector.kit.contract;

import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** The values that systems and converters get wrong most often. */
final class EdgeRows {
  private static final Map<TestColumn, List<String>> VALUES =
      Map.of(
          TestColumn.TXT,
          List.of(
              "",
              "  spaces around  ",
              "'single' \"double\" `back` \\ ${name} %s",
              "tab\tline\nreturn\r\ncomma,bar|",
              "NULL",
              "\\N",
              "杭州 😀 e\u0301",
              "{\"looks\": [\"like JSON\"]}",
              "long ".repeat(14_000)),
          TestColumn.WHOLE,
          List.of("0", "-1", "9007199254740993", "" + Long.MAX_VALUE, "" + Long.MIN_VALUE),
          TestColumn.AMOUNT,
          List.of(
              "0",
              "0.0000000001",
              "-19.99",
              "9999999999999999999999999999.9999999999",
              "-9999999999999999999999999999.9999999999"),
          TestColumn.RATIO,
          List.of("0", "0.1", "0.30000000000000004", "-1.7976931348623157E308", "1.0E-300"),
          TestColumn.FLAG,
          List.of("true", "false"),
          TestColumn.DATED,
          List.of(
              "1970-01-01", "1969-12-31", "2024-02-29", "1582-10-10", "1000-01-01", "9999-12-31"),
          TestColumn.MOMENT,
          List.of(
              "1970-01-01 00:00:00",
              "1969-12-31 23:59:59.999999",
              // New York skips the first, and has the second twice.
              "2024-03-10 02:30:00",
              "2024-11-03 01:30:00.000001",
              "9999-12-31 23:59:59.999999"),
          TestColumn.BIN,
          List.of("", "AA==", "//4=", everyByte()));

  private EdgeRows() {}

  /** The last is NULL in every column but the id. */
  static List<TestRow> of(Subject subject) {
    int count = VALUES.values().stream().mapToInt(List::size).max().orElseThrow();
    List<TestRow> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      TestRow row = TestRow.of(i + 1L);
      for (Map.Entry<TestColumn, List<String>> each : VALUES.entrySet()) {
        String value = each.getValue().get(i % each.getValue().size());
        row = row.with(each.getKey(), subject.holds(each.getKey(), value) ? value : null);
      }
      rows.add(row.only(subject.columns()));
    }
    rows.add(TestRow.of(count + 1L));
    return rows;
  }

  /** The values that are left out of those rows. */
  static List<Map.Entry<TestColumn, String>> beyond(Subject subject) {
    return subject.columns().stream()
        .flatMap(
            column ->
                VALUES.getOrDefault(column, List.of()).stream()
                    .map(value -> Map.entry(column, value)))
        .filter(edge -> !subject.holds(edge.getKey(), edge.getValue()))
        .toList();
  }

  private static String everyByte() {
    byte[] bytes = new byte[256];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) i;
    }
    return Base64.getEncoder().encodeToString(bytes);
  }
}
