package io.chunjun.connector.file.dbf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.linuxense.javadbf.DBFDataType;
import com.linuxense.javadbf.DBFField;
import com.linuxense.javadbf.DBFReader;
import com.linuxense.javadbf.DBFWriter;
import io.chunjun.connector.file.binary.Trip;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Against JavaDBF's records, and against tables that are built by hand as stand-ins for FoxPro's.
 */
class DbfTest {
  private static final Charset GBK = Charset.forName("GBK");

  @TempDir Path folder;

  @Test
  void theLibraryReadsOursUnderShortenedNames() throws IOException {
    List<Column> columns =
        List.of(
            Column.of("customer_name", ValueType.text(9)),
            Column.of("customer_nature", ValueType.decimal(5, 2)),
            Column.of("ok", ValueType.of(Kind.BOOLEAN)));
    assertThatThrownBy(() -> Trip.write(file(), columns, Stream.of()))
        .hasMessageContainingAll("customer_name", "shortenNames");

    List<String> causes =
        Trip.write(
            file(),
            columns,
            Stream.of(
                new Object[] {"杭州", new BigDecimal("-999.90"), true},
                new Object[] {"😀", null, null}),
            "encoding",
            "GBK",
            "shortenNames",
            true);

    assertThat(causes).containsExactly("it has a character that GBK lacks");
    try (DBFReader library = new DBFReader(Files.newInputStream(file()), GBK)) {
      assertThat(library.getRecordCount()).isOne();
      assertThat(library.nextRecord()).containsExactly("杭州", new BigDecimal("-999.90"), true);
      assertThat(library.getField(1).getName()).isEqualTo("customer_1");
    }
  }

  @Test
  void deletedRecordsAreLeftOutAndTextIsDecodedStrictly() throws IOException {
    try (DBFWriter library = new DBFWriter(Files.newOutputStream(file()), GBK)) {
      library.setFields(new DBFField[] {new DBFField("city", DBFDataType.CHARACTER, 6)});
      Stream.of("gone", "杭州", "").forEach(city -> library.addRecord(new Object[] {city}));
    }
    byte[] bytes = Files.readAllBytes(file());
    bytes[65] = '*';
    Files.write(file(), bytes);

    assertThat(Trip.read(file(), "encoding", "GBK").rows()).containsExactly("杭州", "NULL");
    assertThat(Trip.read(file(), "encoding", "GBK", "nullFormat", "\\N").rows())
        .containsExactly("杭州", "");
    assertThat(Trip.read(file()).bad())
        .containsExactly("2: field city: it is not UTF-8 text. Set the option encoding");
  }

  @Test
  void foxProsBinaryFieldsNullsAndMemosAreRead() throws IOException {
    ByteBuffer table = table(0x30, 1, "Y8 T8 M4 I4 01");
    table.put(32 * 4 + 18, (byte) 2).put(32 * 5 + 18, (byte) 5);
    table
        .put((byte) ' ')
        .putLong(-50_000_000_001L)
        .putInt(2_440_589)
        .putInt(1_500)
        .putInt(8)
        .putInt(7)
        .put((byte) 1);
    Files.write(file(), table.array());
    assertThatThrownBy(() -> Trip.read(file())).hasMessageContaining(".fpt");
    Files.write(
        folder.resolve("t.FPT"),
        ByteBuffer.allocate(523)
            .putShort(6, (short) 64)
            .putInt(512, 1)
            .putInt(516, 3)
            .put(520, "ab ".getBytes(UTF_8))
            .array());

    assertThat(Trip.read(file()).rows())
        .containsExactly("-5000000.0001|1970-01-02 00:00:01.5|ab |NULL");
  }

  @Test
  void aValueThatIsNoneMakesABadRowAndAMemoCanSpanBlocks() throws IOException {
    ByteBuffer table = table(0x83, 3, "M10 N3 D8");
    table.put(
        ("          1 1220240229" + " ".repeat(11) + "***20240229" + " ".repeat(11) + "  120230229")
            .getBytes(UTF_8));
    Files.write(file(), table.array());
    Files.writeString(
        folder.resolve("t.dbt"), "\0".repeat(512) + "m".repeat(1023) + "\u001a\u001a");

    Trip.Read read = Trip.read(file());

    assertThat(read.rows()).containsExactly("m".repeat(1023) + "|12|2024-02-29");
    assertThat(read.bad())
        .containsExactly(
            "2: the value *** of field B is no number, but the mark of one that was too wide",
            "3: the value 20230229 of field C is no date");
  }

  /** Each field is its type and its length. The buffer stands at the first record. */
  private static ByteBuffer table(int version, int count, String layout) {
    String[] fields = layout.split(" ");
    int header = 33 + 32 * fields.length;
    int record =
        1 + Stream.of(fields).mapToInt(field -> Integer.parseInt(field.substring(1))).sum();
    ByteBuffer table = ByteBuffer.allocate(header + count * record).order(ByteOrder.LITTLE_ENDIAN);
    table
        .put(0, (byte) version)
        .putInt(4, count)
        .putShort(8, (short) header)
        .putShort(10, (short) record);
    for (int i = 0; i < fields.length; i++) {
      table
          .put(32 * i + 32, (byte) ('A' + i))
          .put(32 * i + 43, (byte) fields[i].charAt(0))
          .put(32 * i + 48, Byte.parseByte(fields[i].substring(1)));
    }
    return table.put(header - 1, (byte) '\r').position(header);
  }

  private Path file() {
    return folder.resolve("t.dbf");
  }
}
