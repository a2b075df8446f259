package io.chunjun.connector.file.binary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Utf8;
import io.chunjun.connector.file.format.RowBuilder;
import io.chunjun.connector.queue.format.Tree;
import io.chunjun.connector.queue.format.UndecodableException;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.MalformedText;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Moves single values between files and rows. */
public final class Values {
  /** The levels of a schema. */
  public static final int DEEPEST = 100;

  /** The members, items and entries of one record. */
  public static final int MOST_ITEMS = 1_000_000;

  public static final String TOO_MANY = "it has over " + MOST_ITEMS + " nested values";
  public static final ValueType NESTED = ValueType.of(Kind.JSON).with(Trait.NESTED);

  private Values() {}

  /** Adds what a file calls text to a column of this type, which a mark may have given it. */
  public static void addUtf8(
      RowBuilder row, int position, ValueType type, byte[] bytes, int offset, int length)
      throws UndecodableException {
    if (!Utf8.isWellFormed(bytes, offset, length)) {
      row.add(position, new MalformedText(Arrays.copyOfRange(bytes, offset, offset + length)));
    } else if (type.kind() == Kind.TEXT || (type.kind() == Kind.JSON && !type.has(Trait.NESTED))) {
      row.addBytes(position, bytes, offset, length);
    } else {
      row.cell(position).add(new String(bytes, offset, length, UTF_8), row.vector(position));
    }
  }

  /** Adds a value of a file that spells some types as text, so that the job's type says which. */
  public static void addLoosely(RowBuilder row, int position, @Nullable Object value)
      throws UndecodableException {
    Kind kind = row.kind(position);
    boolean takesText = kind.isText() || kind == Kind.BYTES;
    if (value == null || (!takesText && "".equals(value))) {
      row.addNull(position);
    } else if (value instanceof String
        || (!(value instanceof byte[])
            && (takesText || (value instanceof Number && kind.isTemporal())))) {
      char[] text = ValueText.of(value).toCharArray();
      row.addText(position, text, 0, text.length);
      ColumnVector added = row.vector(position);
      if (value instanceof Number && kind.isTemporal() && !added.isPlain(added.size() - 1)) {
        throw new UndecodableException(
            "field "
                + row.cell(position).field().name()
                + " is the number "
                + ValueText.of(value)
                + ", and no date or time. Format it as one");
      }
    } else {
      row.add(position, value);
    }
  }

  /** The text that {@link #addLoosely} reads back. */
  public static String textOf(Object value) {
    return value instanceof byte[] bytes
        ? Base64.getEncoder().encodeToString(bytes)
        : ValueText.of(value);
  }

  /** Text inside a nested value. */
  public static String nestedText(byte[] bytes, int offset, int length)
      throws UndecodableException {
    if (!Utf8.isWellFormed(bytes, offset, length)) {
      throw new UndecodableException("a nested text is not UTF-8");
    }
    return new String(bytes, offset, length, UTF_8);
  }

  /** Adds a map's entry to the JSON object that stands for it. */
  public static void put(
      Map<String, @Nullable Object> map, @Nullable Object key, @Nullable Object value)
      throws UndecodableException {
    String name =
        key == null
            ? null
            : key instanceof Map || key instanceof List ? Tree.text(key) : textOf(key);
    if (name == null || map.containsKey(name)) {
      throw new UndecodableException(
          "a map has a key twice, or NULL as one, which JSON cannot hold");
    }
    map.put(name, value);
  }

  public static String uuid(byte[] bytes) {
    ByteBuffer halves = ByteBuffer.wrap(bytes);
    return new UUID(halves.getLong(), halves.getLong()).toString();
  }

  /** A decimal cell's digits at its column's scale, whatever its carrier. */
  public static BigInteger unscaled(ColumnVector vector, int row, int scale) {
    return ((BigDecimal) requireNonNull(vector.get(row))).setScale(scale).unscaledValue();
  }

  /** Whether a table of another tool is nested too deeply to be read. */
  public static void checkDepth(int depth) throws IOException {
    if (depth > DEEPEST) {
      throw tooDeep();
    }
  }

  static IOException tooDeep() {
    return new IOException("it is nested over " + DEEPEST + " levels deep. Flatten it");
  }
}
