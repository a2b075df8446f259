package io.chunjun.core.fit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CoercionTest {
  private static final Map<String, ValueType> TYPES =
      Map.ofEntries(
          Map.entry("boolean", ValueType.of(Kind.BOOLEAN)),
          Map.entry("byte", ValueType.signed(8)),
          Map.entry("long", ValueType.signed(64)),
          Map.entry("float", ValueType.of(Kind.FLOAT)),
          Map.entry("double", ValueType.of(Kind.DOUBLE).with(Trait.NON_FINITE)),
          Map.entry("decimal", ValueType.of(Kind.DECIMAL)),
          Map.entry("money", ValueType.decimal(5, 2)),
          Map.entry("hundreds", ValueType.decimal(2, -2)),
          Map.entry("date", ValueType.of(Kind.DATE)),
          Map.entry("time", ValueType.of(Kind.TIME)),
          Map.entry("timestamp", ValueType.of(Kind.TIMESTAMP)),
          Map.entry("instant", ValueType.of(Kind.INSTANT)),
          Map.entry("text", ValueType.of(Kind.TEXT)),
          Map.entry("two", ValueType.text(2)),
          Map.entry("padded", ValueType.text(4).with(Trait.PADS)),
          Map.entry(
              "set", ValueType.of(Kind.TEXT).labelled(List.of("a", "b")).with(Trait.LABEL_SET)),
          Map.entry("bytes", ValueType.of(Kind.BYTES)),
          Map.entry("bytes16", ValueType.of(Kind.BYTES).sized(16).with(Trait.PADS)),
          Map.entry("bits", ValueType.of(Kind.BITS).sized(10).with(Trait.PADS)),
          Map.entry("uuid", ValueType.of(Kind.UUID)));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          long      | 1                     | boolean   | true
          boolean   | true                  | money     | 1.00
          text      | 007                   | byte      | 7
          text      | 1e2                   | decimal   | 100
          decimal   | 1.500                 | money     | 1.50
          long      | 9900                  | hundreds  | 9900
          float     | 0.1                   | double    | 0.1
          double    | 0.10000000149011612   | float     | 0.1
          double    | -0.0                  | float     | -0.0
          double    | 2e23                  | text      | 2.0E23
          long      | 9007199254740992      | double    | 9.007199254740992E15
          text      | -inf                  | double    | -Infinity
          date      | 0044-03-15 BC         | timestamp | 0044-03-15 00:00:00 BC
          text      | 20240229              | date      | 2024-02-29
          text      | 2024-01-01T09:00+09   | instant   | 2024-01-01 00:00:00+00:00
          time      | -838:59:59.000001     | text      | -838:59:59.000001
          text      | 😀中                  | two       | 😀中
          padded    | 'a   '                | two       | a
          text      | b,a                   | set       | b,a
          bits      | 1000000001            | long      | 513
          bits      | 1000000001            | bytes     | 0201
          long      | 5                     | bits      | 0000000101
          text      | A0EEBC999C0B4EF8BB6D6BB9BD380A11 | uuid | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
          uuid      | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11 | bytes16 | a0eebc999c0b4ef8bb6d6bb9bd380a11
          """)
  void aValueThatFitsConverts(String from, String value, String to, String expected)
      throws MisfitException {
    assertThat(ValueText.of(convert(from, value, to))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          long      | 2                   | boolean   | neither
          long      | 128                 | byte      | out of range
          text      | 1.9                 | long      | rounded
          text      | ''                  | long      | emptyAsNull
          text      | 1,5                 | money     | not a number
          text      | 1e999999999         | decimal   | out of range
          long      | 1000                | money     | out of range
          long      | 150                 | hundreds  | rounded
          long      | 9007199254740993    | double    | would become
          double    | 1e300               | float     | out of range
          double    | 1e-300              | float     | would become
          double    | NaN                 | float     | finite
          date      | 2024-01-01          | long      | not a number
          long      | 1700000000          | timestamp | not a date
          text      | 01/02/2024          | date      | not a date or time
          text      | 2023-02-29          | date      | not a real date
          timestamp | 2024-01-01 00:00:00 | instant   | timeZone
          timestamp | 2024-01-01 00:00:00 | time      | not a time
          text      | 2024-01-01 00:00:00.1234567 | timestamp | fractional
          text      | abc                 | two       | 3 characters
          text      | 'a '                | padded    | trailing spaces
          text      | a,c                 | set       | labels
          text      | abc                 | bytes16   | padded
          long      | -1                  | bits      | neither bits
          long      | 1024                | bits      | 11 bits
          """)
  void aValueThatWouldChangeDoesNot(String from, String value, String to, String cause) {
    assertThatThrownBy(() -> convert(from, value, to))
        .isInstanceOf(MisfitException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void bytesBecomeTextOnlyIfTheyAreUtf8() throws MisfitException {
    Coercion toText = new Coercion(TYPES.get("bytes"), TYPES.get("text"), FitPolicy.EXACT);
    assertThat(toText.apply("é".getBytes(UTF_8))).isEqualTo("é");
    assertThatThrownBy(() -> toText.apply(new byte[] {(byte) 0xe9}))
        .hasMessageContaining("not UTF-8");
  }

  @Test
  void emptyTextBecomesNullOnlyInNumbersAndOnRequest() throws MisfitException {
    FitPolicy asked = new FitPolicy(false, false, false, true, null);
    assertThat(new Coercion(TYPES.get("text"), TYPES.get("long"), asked).apply("")).isNull();
    assertThat(new Coercion(TYPES.get("text"), TYPES.get("two"), asked).apply("")).isEqualTo("");
  }

  private static Object convert(String from, String text, String to) throws MisfitException {
    ValueType source = TYPES.get(from);
    Object value =
        source.kind().isText()
            ? text
            : new Coercion(TYPES.get("text"), source, FitPolicy.EXACT).apply(text);
    return new Coercion(source, TYPES.get(to), FitPolicy.EXACT).apply(value);
  }
}
