package io.chunjun.connector.file.dbf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.io.ByteStreams;
import com.linuxense.javadbf.DBFField;
import com.linuxense.javadbf.DBFReader;
import io.chunjun.connector.file.binary.Damage;
import io.chunjun.connector.queue.format.TextFormat;
import io.chunjun.connector.queue.format.UndecodableException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * What stands before a table's records.
 *
 * @param count the records, with the deleted ones
 * @param flagsAt the place in a record of FoxPro's bits for NULL and for lengths
 */
record DbfHeader(
    int version, int length, int recordLength, long count, List<Slot> slots, int flagsAt) {
  private static final int FIXED = 32;
  private static final int FLAGS = 18;
  private static final Set<Integer> VERSIONS =
      Set.of(
          0x03, 0x04, 0x05, 0x30, 0x31, 0x32, 0x43, 0x63, 0x83, 0x8B, 0x8C, 0xCB, 0xE5, 0xF5, 0xFB);

  /**
   * A field's place in each record.
   *
   * @param nullBit -1 if it has none
   * @param shortBit the one that says that the last byte is its length; -1 if it has none
   */
  record Slot(
      String name,
      char type,
      int offset,
      int length,
      int scale,
      boolean isBinary,
      int nullBit,
      int shortBit) {}

  static DbfHeader read(InputStream in, String encoding) throws IOException {
    byte[] start = in.readNBytes(FIXED);
    ByteBuffer numbers =
        ByteBuffer.wrap(Arrays.copyOf(start, FIXED)).order(ByteOrder.LITTLE_ENDIAN);
    int version = numbers.get(0) & 0xFF;
    int length = numbers.getChar(8);
    if (!VERSIONS.contains(version) || length <= FIXED) {
      throw new IOException("it is no table of dBase or FoxPro. Check fileType");
    } else if (numbers.get(15) == 1) {
      throw new IOException("it is encrypted. Export it without encryption");
    }
    byte[] all = Arrays.copyOf(start, length);
    ByteStreams.readFully(in, all, FIXED, length - FIXED);
    List<Slot> slots = Damage.guarding(() -> slots(all, version, encoding));
    int end = 1 + slots.stream().mapToInt(Slot::length).sum();
    int recordLength = numbers.getChar(10);
    int bits =
        1
            + slots.stream()
                .mapToInt(slot -> Math.max(slot.nullBit(), slot.shortBit()))
                .max()
                .orElse(-1);
    if (slots.isEmpty() || end + (bits + Byte.SIZE - 1) / Byte.SIZE > recordLength) {
      throw Damage.of("its fields do not fit its records");
    }
    return new DbfHeader(
        version, length, recordLength, Integer.toUnsignedLong(numbers.getInt(4)), slots, end);
  }

  boolean isLevel7() {
    return (version & 7) == 4;
  }

  private static List<Slot> slots(byte[] header, int version, String encoding) throws IOException {
    List<Slot> slots = new ArrayList<>();
    int offset = 1;
    int bit = 0;
    // That character set gives the names' bytes as they are.
    try (DBFReader library = new DBFReader(new ByteArrayInputStream(header), ISO_8859_1)) {
      for (int i = 0; i < library.getFieldCount(); i++) {
        DBFField field = library.getField(i);
        char type = (char) field.getType().getCode();
        int flags = version >> 4 == 3 ? header[FIXED * (i + 1) + FLAGS] : 0;
        int shortBit = type == 'V' || type == 'Q' ? bit++ : -1;
        int nullBit = (flags & 2) != 0 ? bit++ : -1;
        slots.add(
            new Slot(
                TextFormat.text(field.getName().getBytes(ISO_8859_1), encoding).strip(),
                type,
                offset,
                field.getLength(),
                field.getDecimalCount(),
                (flags & 4) != 0,
                nullBit,
                shortBit));
        offset += field.getLength();
      }
    } catch (UndecodableException e) {
      throw new IOException(
          "the name of a field is not " + encoding + " text. Set the option encoding", e);
    }
    return slots;
  }
}
