package io.chunjun.connector.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.MalformedText;
import io.chunjun.core.row.PowersOfTen;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.regex.Pattern;

/**
 * Puts one column's stored values into a vector.
 *
 * <p>Invariant: a cell is plain only if {@link CellBinder} would store it again with the same
 * storage class and bytes. Any other is special, as the Long, Double, String or bytes that it is.
 */
final class CellDecoder {
  private static final Pattern PLAIN_NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");
  private static final Pattern PLAIN_UUID =
      Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
  private static final Pattern PLAIN_BITS = Pattern.compile("[01]*");

  private final ValueType type;
  private final Kind kind;
  private final boolean decimalAsText;
  private final Charset encoding;
  private final boolean utf8;

  CellDecoder(Column column, Charset encoding) {
    this.type = column.type();
    this.kind = type.kind();
    this.decimalAsText = Affinity.of(column.raw().name()) == Affinity.TEXT;
    this.encoding = encoding;
    this.utf8 = encoding.equals(UTF_8);
  }

  void integer(long value, ColumnVector into) {
    if (kind == Kind.INTEGER || (kind == Kind.BOOLEAN && (value == 0 || value == 1))) {
      into.addLong(value);
    } else if (kind != Kind.DECIMAL
        || decimalAsText
        || !addDecimal(BigDecimal.valueOf(value), into)) {
      into.addSpecial(value);
    }
  }

  void real(double value, ColumnVector into) {
    if (kind == Kind.DOUBLE) {
      into.addDouble(value);
    } else if (kind != Kind.DECIMAL || decimalAsText || !addFraction(value, into)) {
      into.addSpecial(value);
    }
  }

  void blob(byte[] value, ColumnVector into) {
    if (kind == Kind.BYTES) {
      into.addBytes(value, 0, value.length);
    } else {
      into.addSpecial(value);
    }
  }

  /** The bytes are in the database's encoding, and nothing has checked them. */
  void text(byte[] stored, ColumnVector into) {
    byte[] bytes = stored;
    if (!utf8 || !isAscii(stored)) {
      try {
        CharSequence decoded = encoding.newDecoder().decode(ByteBuffer.wrap(stored));
        bytes = utf8 ? stored : decoded.toString().getBytes(UTF_8);
      } catch (CharacterCodingException e) {
        if (!utf8) {
          throw new JobFailedException(
              "The database holds text that is not valid "
                  + encoding
                  + ". Correct it, or read the column with CAST(... AS BLOB).");
        }
        into.addSpecial(new MalformedText(stored));
        return;
      }
    }
    if (!addText(bytes, into)) {
      into.addSpecial(new String(bytes, UTF_8));
    }
  }

  private boolean addText(byte[] bytes, ColumnVector into) {
    return switch (kind) {
      case TEXT, JSON -> addIf(true, bytes, into);
      case UUID -> addIf(PLAIN_UUID.matcher(new String(bytes, UTF_8)).matches(), bytes, into);
      case BITS ->
          addIf(
              PLAIN_BITS.matcher(new String(bytes, UTF_8)).matches()
                  && (type.size() == 0 || bytes.length <= type.size()),
              bytes,
              into);
      case DATE -> addTime(IsoText.date(bytes), into);
      case TIMESTAMP -> addTime(IsoText.timestamp(bytes), into);
      case INSTANT -> addTime(IsoText.instant(bytes), into);
      case TIME -> addTime(IsoText.time(bytes), into);
      case DECIMAL -> decimalAsText && addDigits(new String(bytes, UTF_8), into);
      default -> false;
    };
  }

  private boolean addDigits(String text, ColumnVector into) {
    if (!PLAIN_NUMBER.matcher(text).matches()) {
      return false;
    }
    BigDecimal number = new BigDecimal(text);
    return (type.scale() == ValueType.ANY_SCALE || type.scale() == number.scale())
        && number.toPlainString().equals(text)
        && addDecimal(number, into);
  }

  /** A whole number would be written back as an integer. */
  private boolean addFraction(double value, ColumnVector into) {
    if (value == Math.rint(value)) {
      return false;
    }
    if (type.inLong()) {
      double unit = (double) PowersOfTen.of(type.scale());
      double unscaled = Math.rint(value * unit);
      double limit =
          (double) PowersOfTen.of((int) Math.min(type.size(), SqliteTypes.DIGITS_IN_DOUBLE));
      if (Math.abs(unscaled) < limit && unscaled / unit == value) {
        into.addLong((long) unscaled);
        return true;
      }
    }
    return addDecimal(new BigDecimal(ValueText.of(value)).stripTrailingZeros(), into);
  }

  private boolean addDecimal(BigDecimal number, ColumnVector into) {
    if (type.size() == 0) {
      into.add(number);
      return true;
    }
    boolean fits =
        number.scale() <= type.scale() && number.setScale(type.scale()).precision() <= type.size();
    if (fits) {
      into.add(number.setScale(type.scale()));
    }
    return fits;
  }

  private static boolean addTime(long value, ColumnVector into) {
    if (value != IsoText.OTHER) {
      into.addLong(value);
    }
    return value != IsoText.OTHER;
  }

  private static boolean addIf(boolean plain, byte[] bytes, ColumnVector into) {
    if (plain) {
      into.addBytes(bytes, 0, bytes.length);
    }
    return plain;
  }

  private static boolean isAscii(byte[] bytes) {
    int all = 0;
    for (byte b : bytes) {
      all |= b;
    }
    return all >= 0;
  }
}
