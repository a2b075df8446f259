package io.chunjun.connector.file.binary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chunjun.connector.file.format.InputFile;
import io.chunjun.connector.file.format.InputFormat;
import io.chunjun.connector.file.format.RecordReader;
import io.chunjun.connector.file.format.RowBuilder;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.row.MalformedText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Micros;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.io.EOFException;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds for each of the five formats. */
class EveryFormatTest {
  private static final ValueType TEXT = ValueType.of(Kind.TEXT);
  private static final List<Column> NUMBERED =
      List.of(Column.of("id", ValueType.signed(64)), Column.of("v", TEXT));
  private static final String TYPED = "parquet orc avro";
  private static final String ALL = TYPED + " xlsx dbf";

  /** {@code rejectedBy} are the formats that cannot hold it. */
  private record Edge(ValueType type, Object value, String rejectedBy) {}

  private final List<Edge> edges = new ArrayList<>();

  @TempDir Path folder;

  EveryFormatTest() {
    addNumbers();
    addTimes();
    addTexts();
  }

  private void addNumbers() {
    add(ValueType.of(Kind.BOOLEAN), "", true, false);
    add(ValueType.signed(8), "", -128L, 127L);
    add(ValueType.integer(0, 255), "", 255L);
    add(ValueType.signed(32), "", (long) Integer.MIN_VALUE, 0L);
    add(
        ValueType.signed(64),
        "",
        Long.MIN_VALUE,
        Long.MAX_VALUE,
        999_999_999_999_999L,
        9_007_199_254_740_993L);
    add(
        ValueType.of(Kind.FLOAT).with(Trait.NON_FINITE),
        "",
        0f,
        -0f,
        0.1f,
        Float.MIN_VALUE,
        -Float.MAX_VALUE);
    ValueType doubles = ValueType.of(Kind.DOUBLE).with(Trait.NON_FINITE);
    add(doubles.sized(1), "", 0.0, -0.0, 0.0);
    add(
        doubles,
        "",
        0.1 + 0.2,
        1e300,
        5.0,
        Double.MIN_VALUE,
        -Double.MAX_VALUE,
        -Double.MIN_NORMAL);
    add(doubles, "dbf", Double.NaN, Double.NEGATIVE_INFINITY);
    add(ValueType.decimal(20, 0), "", new BigDecimal("18446744073709551615"));
    add(ValueType.decimal(2, 2), "", new BigDecimal("-0.99"), new BigDecimal("0.00"));
    add(
        ValueType.decimal(38, 38),
        "",
        new BigDecimal("-0." + "9".repeat(38)),
        new BigDecimal("1E-38"));
    add(ValueType.decimal(38, 0), "", new BigDecimal("9".repeat(38)));
    add(ValueType.decimal(65, 30), "", new BigDecimal("-" + "8".repeat(35) + "." + "7".repeat(30)));
    add(ValueType.decimal(9, 2).with(Trait.NON_FINITE), TYPED + " dbf", "NaN");
    add(
        ValueType.of(Kind.DECIMAL).with(Trait.NON_FINITE),
        "",
        new BigDecimal("1.50"),
        new BigDecimal("1" + "0".repeat(90)),
        "NaN",
        "-Infinity");
  }

  private void addTimes() {
    ValueType dates = ValueType.of(Kind.DATE).with(Trait.ZERO_DATES, Trait.NON_FINITE);
    add(
        dates,
        "",
        LocalDate.of(1, 1, 1),
        LocalDate.of(1582, 10, 10),
        LocalDate.of(1900, 2, 28),
        LocalDate.of(1900, 3, 1),
        LocalDate.of(9999, 12, 31));
    add(dates, "dbf", LocalDate.of(-4712, 1, 1), LocalDate.of(5_874_897, 12, 31));
    add(dates, TYPED + " dbf", "0000-00-00", "infinity");
    add(
        ValueType.of(Kind.TIME).between(0, Micros.PER_DAY - 1),
        "",
        Duration.ZERO,
        Duration.ofNanos(86_399_999_999_000L));
    add(
        ValueType.of(Kind.TIME),
        "",
        Duration.ofHours(838),
        Duration.ofNanos(-1_000),
        Duration.ofMillis(1));
    add(ValueType.of(Kind.TIME).with(Trait.CALENDAR_UNITS), "", "1 year 2 mons");
    for (Kind kind : List.of(Kind.TIMESTAMP, Kind.INSTANT)) {
      Function<String, Object> at =
          text -> kind == Kind.INSTANT ? Instant.parse(text + "Z") : LocalDateTime.parse(text);
      ValueType type = ValueType.of(kind).scaled(9);
      add(
          type,
          "",
          Stream.of(
                  "2024-03-10T02:30:00",
                  "2024-11-03T01:30:00.123456",
                  "9999-12-31T23:59:59.999",
                  "1582-10-10T12:00:00.5",
                  "-0044-03-15T10:00:00.000001",
                  "1969-12-31T23:59:58.5",
                  "1969-12-31T23:59:59.000001",
                  "+290000-01-01T00:00:00")
              .map(at)
              .toArray());
      add(type, "orc", at.apply("1969-12-31T23:59:59.5"));
      add(type, "parquet avro", at.apply("2024-01-01T00:00:00.123456789"));
      add(type, TYPED, "0000-00-00 00:00:00");
    }
  }

  private void addTexts() {
    add(ValueType.of(Kind.BYTES), "", new byte[] {0, -1, 32}, new byte[] {-41, 109, -8});
    add(ValueType.of(Kind.BYTES), "dbf", new byte[0], new byte[30_000 * 3 / 4]);
    add(
        TEXT,
        "",
        "=1+1",
        "007",
        "1E5",
        "TRUE",
        "_x000D_",
        "_x005F_x0041\u0001",
        " a\r\nb\0c\u001a\uFFFF😀",
        "<&>\t",
        "\n");
    add(TEXT, "dbf", "", " ", "a ", "x".repeat(32_767), "\u0001".repeat(32_767));
    add(TEXT, "dbf xlsx", "x".repeat(32_768));
    add(TEXT, ALL, new MalformedText(new byte[] {-1}));
    add(ValueType.of(Kind.UUID), "", "ffffffff-0000-4000-8000-00000000000a");
    add(ValueType.of(Kind.JSON), "", "{\"a\": 1.10, \"a\": null}");
    add(ValueType.of(Kind.BITS), "", "00101");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro", "xlsx", "dbf"})
  void aValueReadsBackTheSameInAnotherZoneOrIsRejected(String format) throws IOException {
    TimeZone own = TimeZone.getDefault();
    try {
      for (ValueType type : edges.stream().map(Edge::type).distinct().toList()) {
        List<Edge> all = edges.stream().filter(edge -> edge.type().equals(type)).toList();
        Path file = folder.resolve("t." + format);
        List<Column> columns = List.of(Column.of("v", type));
        // Without a NULL, ORC finds repeated values in another way.
        List<Object> nulls = Collections.nCopies(type.size() == 1 ? 0 : 1, null);
        TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
        List<String> causes =
            Trip.write(
                file,
                columns,
                Stream.concat(all.stream().map(Edge::value), nulls.stream())
                    .map(value -> new Object[] {value}));
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Kathmandu"));
        InputFormat input = Trip.input(file);
        Trip.Read read =
            Trip.read(
                file,
                input,
                "",
                stored ->
                    input.hasTypes() ? stored : List.of(Column.of(stored.get(0).name(), type)));

        List<Object> kept =
            all.stream()
                .filter(edge -> !edge.rejectedBy().contains(format))
                .map(Edge::value)
                .toList();
        assertThat(read.rows())
            .as("%s: %s %s", type, causes, read.bad())
            .isEqualTo(
                Stream.concat(kept.stream(), nulls.stream())
                    .map(value -> Trip.line(new Object[] {value}))
                    .toList());
        assertThat(causes).hasSize(all.size() - kept.size());
        if (input.hasTypes()) {
          assertThat(read.columns().get(0).type().kind()).isEqualTo(type.kind());
        }
      }
    } finally {
      TimeZone.setDefault(own);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "parquet, snappy gzip ZSTD LZ4 NONE",
    "orc, ZLIB GZIP SNAPPY zstd LZ4 LZO NONE",
    "avro, snappy deflate zstd bzip2 none"
  })
  void eachCodecReadsBack(String format, String codecs) throws IOException {
    Path file = folder.resolve("t." + format);
    for (String codec : codecs.split(" ")) {
      Trip.write(
          file,
          NUMBERED,
          LongStream.range(0, 500).mapToObj(id -> new Object[] {id, id + "x".repeat(200)}),
          "compress",
          codec);

      assertThat(Trip.read(file).rows()).hasSize(500).endsWith("499|499" + "x".repeat(200));
      assertThat(Files.size(file) > 100_000).as(codec).isEqualTo(codec.equalsIgnoreCase("none"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro", "xlsx", "dbf"})
  void aFileThatIsCutShortFailsWithAShortMessage(String format) throws IOException {
    Path file = folder.resolve("t." + format);
    Trip.write(file, NUMBERED, numbered(200));
    byte[] whole = Files.readAllBytes(file);
    for (int length : List.of(1, 5, 40, whole.length / 2, whole.length - 20, whole.length - 2)) {
      Files.write(file, Arrays.copyOf(whole, length));

      assertThatThrownBy(() -> Trip.read(file))
          .as("%d bytes", length)
          .isInstanceOf(IOException.class)
          .matches(e -> e instanceof EOFException || e.getMessage().matches("it is .{1,170}"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "avro", "xlsx"})
  void aChangedByteIsFoundByItsChecksum(String format) throws IOException {
    Path file = folder.resolve("t." + format);
    Trip.write(file, NUMBERED, numbered(500));
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length / 2] ^= 1;
    Files.write(file, bytes);

    assertThatThrownBy(() -> Trip.read(file))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("damaged");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro", "xlsx", "dbf"})
  void aFileWithoutRowsHasNone(String format) throws IOException {
    Path file = folder.resolve("t." + format);
    Trip.write(file, NUMBERED, Stream.of());

    assertThat(Trip.read(file).rows()).isEmpty();
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro", "dbf"})
  void thePartsOfALargeFileHaveEachRowOnceUnderItsNumber(String format) throws Exception {
    Path file = folder.resolve("t." + format);
    int count = 220_000;
    Trip.write(file, NUMBERED, numbered(count), "compress", "none");
    InputFormat input = Trip.input(file);
    List<String> ids = new ArrayList<>();
    try (InputFile opened = Trip.open(file)) {
      List<String> parts = input.cut(opened, 4 << 20);
      assertThat(parts).hasSizeGreaterThan(1);
      for (String part : parts) {
        try (RecordReader reader = input.open(opened, part, List.of())) {
          assertThat(reader.next(new RowBuilder(reader.columns(), true, List.of(), List.of())))
              .isTrue();
          assertThat(reader.number()).isEqualTo(ids.size() + 1);
        }
        ids.addAll(Trip.read(file, input, part, own -> own.subList(0, 1)).rows());
      }
    }
    assertThat(ids.equals(IntStream.range(0, count).mapToObj(Integer::toString).toList())).isTrue();
  }

  private static Stream<Object[]> numbered(int count) {
    Random random = new Random(1);
    return LongStream.range(0, count)
        .mapToObj(
            id -> {
              byte[] bytes = new byte[150];
              random.nextBytes(bytes);
              return new Object[] {id, Base64.getEncoder().encodeToString(bytes)};
            });
  }

  private void add(ValueType type, String rejectedBy, Object... values) {
    Stream.of(values).forEach(value -> edges.add(new Edge(type, value, rejectedBy)));
  }
}
