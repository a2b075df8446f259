package io.chunjun.connector.file.dbf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.io.ByteStreams;
import io.chunjun.connector.file.binary.Damage;
import io.chunjun.connector.file.binary.Holding;
import io.chunjun.connector.file.binary.Parts;
import io.chunjun.connector.file.binary.Values;
import io.chunjun.connector.file.dbf.DbfHeader.Slot;
import io.chunjun.connector.file.format.InputFile;
import io.chunjun.connector.file.format.RecordReader;
import io.chunjun.connector.file.format.RowBuilder;
import io.chunjun.connector.queue.format.TextFormat;
import io.chunjun.connector.queue.format.UndecodableException;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Some records of a table. The library's own values go through the JVM's zone, lose half of a
 * currency, and turn what they cannot read into NULL.
 */
final class DbfRecords implements RecordReader {
  private static final int END = 0x1A;
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d+[.,]?\\d*|[.,]\\d+)([eE][-+]?\\d{1,3})?");

  private final InputFile file;
  private final String encoding;
  private final String nullText;
  private final DbfHeader header;
  private final InputStream in;
  private final List<Column> columns;
  private final byte[] record;
  private final long end;
  private @Nullable Memos memos;
  private long number;

  DbfRecords(InputFile file, Parts part, String encoding, String nullText) throws IOException {
    this.file = file;
    this.encoding = encoding;
    this.nullText = nullText;
    InputStream top = file.open();
    this.header = DbfHeader.read(top, encoding);
    this.record = new byte[header.recordLength()];
    if (part.from() > 0) {
      top.close();
    }
    this.in =
        new BufferedInputStream(
            part.from() == 0
                ? top
                : file.open(header.length() + part.from() * record.length, file.storedSize()),
            1 << 16);
    this.columns =
        header.slots().stream().map(slot -> Holding.column(slot.name(), typeOf(slot))).toList();
    this.number = part.from();
    this.end = Math.min(part.to(), header.count());
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean next(RowBuilder row) throws IOException, UndecodableException {
    do {
      if (number >= end) {
        checkEnd();
        return false;
      }
      ByteStreams.readFully(in, record);
      number++;
    } while (record[0] == '*');
    if (record[0] != ' ' && record[0] != 0) {
      throw Damage.of("record " + number + " is neither present nor deleted");
    }
    for (int i = 0; i < columns.size(); i++) {
      if (row.wants(i)) {
        Slot slot = header.slots().get(i);
        Values.addLoosely(row, i, isSet(slot.nullBit()) ? null : valueOf(slot));
      }
    }
    return true;
  }

  @Override
  public long number() {
    return number;
  }

  @Override
  public void close() {}

  /** A writer that has died leaves records that its header does not count. */
  private void checkEnd() throws IOException {
    if (end == header.count()) {
      byte[] rest = in.readNBytes(record.length);
      if (rest.length == record.length && rest[0] != END && rest[0] != 0) {
        throw Damage.of("it has more records than the " + end + " that it counts");
      }
      // A compressed file has its checksum at its end.
      ByteStreams.exhaust(in);
    }
  }

  private ValueType typeOf(Slot slot) {
    return switch (slot.type()) {
      case 'N', 'F' ->
          slot.scale() == 0 && slot.length() <= ValueType.MOST_DIGITS_IN_LONG && slot.type() == 'N'
              ? ValueType.of(Kind.INTEGER)
              : ValueType.of(Kind.DECIMAL);
      case 'I', '+' -> ValueType.signed(Integer.SIZE);
      case 'Y' -> ValueType.decimal(19, 4);
      case 'L' -> ValueType.of(Kind.BOOLEAN);
      case 'D' -> ValueType.of(Kind.DATE);
      case 'T' -> ValueType.of(Kind.TIMESTAMP).scaled(3);
      case 'B', 'O' ->
          slot.length() == Double.BYTES
              ? ValueType.of(Kind.DOUBLE).with(Trait.NON_FINITE)
              : ValueType.of(Kind.BYTES);
      case 'G', 'P', 'W', 'Q' -> ValueType.of(Kind.BYTES);
      default -> ValueType.of(slot.isBinary() && slot.type() == 'M' ? Kind.BYTES : Kind.TEXT);
    };
  }

  private @Nullable Object valueOf(Slot slot) throws IOException, UndecodableException {
    ByteBuffer binary =
        ByteBuffer.wrap(record, slot.offset(), slot.length()).order(ByteOrder.LITTLE_ENDIAN);
    return switch (slot.type()) {
      case 'C' -> padded(slot);
      case 'V' -> text(slot, varying(slot));
      case 'Q' -> varying(slot);
      case 'N', 'F' -> numberOf(slot);
      case 'L' -> flagOf(slot);
      case 'D' -> dateOf(slot);
      // dBase 7 stores numbers so that their bytes sort.
      case 'I', '+' ->
          (long)
              (header.isLevel7()
                  ? Integer.reverseBytes(binary.getInt()) ^ Integer.MIN_VALUE
                  : binary.getInt());
      case 'O' -> sortable(Long.reverseBytes(binary.getLong()));
      case 'Y' -> BigDecimal.valueOf(binary.getLong(), 4);
      case 'T' -> timestamp(slot, binary);
      case 'B' -> slot.length() == Double.BYTES ? (Object) binary.getDouble() : memo(slot, binary);
      case 'G', 'P', 'W' -> memo(slot, binary);
      case 'M' -> memoText(slot, memo(slot, binary));
      default ->
          throw new IOException(
              "its field "
                  + slot.name()
                  + " has a type that is not supported. List the other columns");
    };
  }

  private @Nullable String padded(Slot slot) throws UndecodableException {
    String text = text(slot, trimmed(slot));
    return slot.nullBit() < 0 && text.equals(nullText) ? null : text;
  }

  private @Nullable LocalDateTime timestamp(Slot slot, ByteBuffer binary) {
    return trimmed(slot).length == 0
        ? null
        : LocalDate.ofEpochDay(binary.getInt() - JULIAN_DAY_OF_1970)
            .atStartOfDay()
            .plus(binary.getInt(), ChronoUnit.MILLIS);
  }

  private static @Nullable Double sortable(long bits) {
    if (bits == 0) {
      return null;
    }
    return Double.longBitsToDouble(bits < 0 ? bits ^ Long.MIN_VALUE : ~bits);
  }

  private @Nullable Object memoText(Slot slot, byte @Nullable [] memo) throws UndecodableException {
    if (memo != null) {
      return slot.isBinary() ? memo : text(slot, memo);
    }
    return slot.nullBit() >= 0 || !nullText.isEmpty() ? "" : null;
  }

  private @Nullable Object numberOf(Slot slot) throws UndecodableException {
    String text = ascii(slot);
    if (text.isEmpty() || text.equals(".")) {
      return null;
    } else if (text.equals("-0.0") && slot.scale() > 1) {
      return -0.0;
    } else if (!NUMBER.matcher(text).matches()) {
      throw bad(
          slot, text.startsWith("*") ? "number, but the mark of one that was too wide" : "number");
    }
    return new BigDecimal(text.replace(',', '.'));
  }

  private @Nullable Boolean flagOf(Slot slot) throws UndecodableException {
    return switch (ascii(slot).toUpperCase(Locale.ROOT)) {
      case "T", "Y", "1" -> true;
      case "F", "N", "0" -> false;
      case "", "?" -> null;
      default -> throw bad(slot, "logical value");
    };
  }

  private @Nullable LocalDate dateOf(Slot slot) throws UndecodableException {
    String text = ascii(slot);
    try {
      return text.matches("0*") ? null : LocalDate.parse(text, DateTimeFormatter.BASIC_ISO_DATE);
    } catch (DateTimeException e) {
      throw bad(slot, "date");
    }
  }

  private byte @Nullable [] memo(Slot slot, ByteBuffer binary)
      throws IOException, UndecodableException {
    String digits =
        slot.length() == Integer.BYTES ? Integer.toUnsignedString(binary.getInt()) : ascii(slot);
    if (digits.matches("0*|538976288")) {
      // The latter is four spaces.
      return null;
    } else if (!digits.matches("\\d{1,10}")) {
      throw bad(slot, "place of a memo");
    } else if (memos == null) {
      memos = new Memos(file, header.version());
    }
    return memos.at(Long.parseLong(digits));
  }

  private byte[] varying(Slot slot) {
    int length =
        isSet(slot.shortBit()) ? record[slot.offset() + slot.length() - 1] & 0xFF : slot.length();
    return Arrays.copyOfRange(
        record, slot.offset(), slot.offset() + Math.min(length, slot.length()));
  }

  private byte[] trimmed(Slot slot) {
    int to = slot.offset() + slot.length();
    while (to > slot.offset() && (record[to - 1] == ' ' || record[to - 1] == 0)) {
      to--;
    }
    return Arrays.copyOfRange(record, slot.offset(), to);
  }

  private String ascii(Slot slot) {
    return new String(trimmed(slot), ISO_8859_1).strip();
  }

  private String text(Slot slot, byte[] bytes) throws UndecodableException {
    try {
      return TextFormat.text(bytes, encoding);
    } catch (UndecodableException e) {
      throw new UndecodableException("field " + slot.name() + ": " + e.getMessage());
    }
  }

  private boolean isSet(int bit) {
    return bit >= 0 && (record[header.flagsAt() + bit / Byte.SIZE] >> (bit % Byte.SIZE) & 1) != 0;
  }

  private UndecodableException bad(Slot slot, String what) {
    return new UndecodableException(
        "the value " + ascii(slot) + " of field " + slot.name() + " is no " + what);
  }
}
