package io.chunjun.connector.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.RawType;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class MySqlTypesTest {
  private final MySqlTypes types = new MySqlTypes();

  static Stream<Arguments> foreignTypes() {
    return Stream.of(
        Arguments.of(ValueType.of(Kind.BOOLEAN), "tinyint(1)"),
        Arguments.of(ValueType.integer(0, 255), "smallint"),
        Arguments.of(ValueType.integer(0, 1L << 31), "bigint"),
        Arguments.of(ValueType.decimal(65, 30), "decimal(65,30)"),
        Arguments.of(ValueType.decimal(66, 0), "varchar(69)"),
        Arguments.of(ValueType.decimal(2, -3), "decimal(5,0)"),
        Arguments.of(ValueType.decimal(2, 5), "decimal(5,5)"),
        Arguments.of(ValueType.of(Kind.DECIMAL), "longtext"),
        Arguments.of(ValueType.of(Kind.INSTANT), "datetime(6)"),
        Arguments.of(ValueType.of(Kind.TIME).scaled(0), "time"),
        Arguments.of(ValueType.of(Kind.TIME).with(Trait.CALENDAR_UNITS), "varchar(100)"),
        Arguments.of(ValueType.text(3).with(Trait.PADS), "char(3)"),
        Arguments.of(ValueType.text(20_000), "mediumtext"),
        Arguments.of(ValueType.text(0).labelled(List.of("a", "o'k")), "enum('a','o''k')"),
        Arguments.of(ValueType.text(0).labelled(List.of("a", "a ")), "longtext"),
        Arguments.of(ValueType.of(Kind.BITS).sized(10).with(Trait.PADS), "bit(10)"),
        Arguments.of(ValueType.of(Kind.BITS).sized(10), "varchar(10)"),
        Arguments.of(ValueType.of(Kind.JSON), "longtext"),
        Arguments.of(ValueType.of(Kind.BYTES), "longblob"));
  }

  @ParameterizedTest
  @MethodSource("foreignTypes")
  void aCreatedColumnHoldsItsSourceType(ValueType type, String declaration) {
    assertThat(types.toRawType(Column.of("v", type))).isEqualTo(declaration);
  }

  @Test
  void theWholeColumnDecidesItsValues() {
    assertThat(of("tinyint", 1, false, null)).isEqualTo(ValueType.signed(8));
    assertThat(of("int", 10, true, null)).isEqualTo(ValueType.integer(0, 4_294_967_295L));
    assertThat(of("bigint", 20, true, null)).isEqualTo(ValueType.decimal(20, 0));
    assertThat(of("bit", 1, false, null).kind()).isEqualTo(Kind.BOOLEAN);
    assertThat(of("bit", 2, false, null).kind()).isEqualTo(Kind.BITS);
    assertThat(of("text", 0, false, "utf8mb4").traits()).containsExactly(Trait.SIZE_IN_BYTES);
    assertThat(of("text", 0, false, "latin1").size()).isZero();
  }

  @Test
  void aKeysShortStringsStayWhole() {
    List<ColumnLayout.Width> key =
        Stream.of("bigint", "varchar(16)", "longtext", "longblob")
            .map(ColumnLayout.Width::of)
            .toList();

    assertThat(ColumnLayout.share(key)).isEqualTo((3072 - 8 - 64) / 2);
  }

  @Test
  void everyDayHasItsNumber() {
    assertThat(
            LocalDate.of(1, 1, 1)
                .datesUntil(LocalDate.of(10_000, 1, 1))
                .filter(
                    day ->
                        WireTimes.epochDay(day.getYear(), day.getMonthValue(), day.getDayOfMonth())
                            != day.toEpochDay())
                .findFirst())
        .isEmpty();
  }

  private ValueType of(String name, long size, boolean unsigned, String charset) {
    return types.toValueType(
        new RawType("mysql", name, name, size, 0, unsigned, charset, null, List.of()));
  }
}
