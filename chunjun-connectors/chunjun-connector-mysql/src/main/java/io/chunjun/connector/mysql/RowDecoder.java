package io.chunjun.connector.mysql;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.row.Bytes;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.PowersOfTen;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Micros;
import io.chunjun.core.type.ValueType;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.nio.ByteOrder;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;

/**
 * Moves a row of the binary protocol into vectors, with no object for any ordinary cell. A packet
 * is a zero byte, a bitmap of NULLs that starts at its third bit, and the other values in order.
 */
final class RowDecoder {
  private static final VarHandle SHORT = view(short[].class);
  private static final VarHandle INT = view(int[].class);
  private static final VarHandle LONG = view(long[].class);
  private static final byte UNCONVERTED_MARK = (byte) 0xFF;
  private static final int FRACTION_DIGITS = 6;

  /** How a value is laid out in the packet. */
  private enum Wire {
    INT8,
    INT16,
    INT32,
    INT64,
    FLOAT,
    DOUBLE,
    DECIMAL,
    DATE_TIME,
    TIME,
    STRING
  }

  private final Wire[] wires;
  private final Kind[] kinds;
  private final boolean[] unsigned;

  /** For a decimal that travels as a long, its scale; else -1. */
  private final int[] scales;

  private final Bytes digits = new Bytes(Long.SIZE);

  RowDecoder(ResultSetMetaData result, List<Column> columns) throws SQLException {
    int width = columns.size();
    if (result.getColumnCount() != width) {
      throw new SQLException("the query's columns have changed since the job began. Run it again");
    }
    wires = new Wire[width];
    kinds = new Kind[width];
    unsigned = new boolean[width];
    scales = new int[width];
    for (int i = 0; i < width; i++) {
      ValueType type = columns.get(i).type();
      String sent = result.getColumnTypeName(i + 1).replace(" UNSIGNED", "");
      wires[i] = wire(sent);
      kinds[i] = type.kind();
      unsigned[i] = !result.isSigned(i + 1);
      scales[i] = type.kind() == Kind.DECIMAL && type.inLong() ? type.scale() : -1;
      if (!carries(wires[i], kinds[i]) && !sent.equals("NULL")) {
        throw new SQLException(
            String.format(
                "column %s was described as %s but arrives as %s. Run the job again, or CAST it",
                columns.get(i).name(), columns.get(i).raw().declaration(), sent));
      }
    }
  }

  void decode(byte[] packet, RowBatch batch) throws SQLException {
    int at = 1 + (wires.length + 9) / 8;
    for (int i = 0; i < wires.length; i++) {
      ColumnVector into = batch.column(i);
      if ((packet[1 + ((i + 2) >> 3)] & (1 << ((i + 2) & 7))) != 0) {
        into.addNull();
        continue;
      }
      switch (wires[i]) {
        case INT8 -> {
          addInteger(i, unsigned[i] ? packet[at] & 0xFF : packet[at], into);
          at += 1;
        }
        case INT16 -> {
          short value = (short) SHORT.get(packet, at);
          addInteger(i, unsigned[i] ? value & 0xFFFF : value, into);
          at += 2;
        }
        case INT32 -> {
          int value = intAt(packet, at);
          addInteger(i, unsigned[i] ? Integer.toUnsignedLong(value) : value, into);
          at += 4;
        }
        case INT64 -> {
          addInteger(i, (long) LONG.get(packet, at), into);
          at += 8;
        }
        case FLOAT -> {
          into.addLong(intAt(packet, at));
          at += 4;
        }
        case DOUBLE -> {
          into.addLong((long) LONG.get(packet, at));
          at += 8;
        }
        default -> at = addSized(i, packet, at, into);
      }
    }
    if (at != packet.length) {
      throw new SQLException("a row from the server does not match its column types");
    }
  }

  static int shortAt(byte[] packet, int at) {
    return (short) SHORT.get(packet, at) & 0xFFFF;
  }

  static int intAt(byte[] packet, int at) {
    return (int) INT.get(packet, at);
  }

  /** Adds a value that starts with its length, and returns where it ends. */
  private int addSized(int column, byte[] packet, int start, ColumnVector into) {
    int length = packet[start] & 0xFF;
    int at = start + 1;
    if (length == 0xFC) {
      length = shortAt(packet, at);
      at += 2;
    } else if (length == 0xFD) {
      length = intAt(packet, start) >>> 8;
      at += 3;
    } else if (length == 0xFE) {
      length = intAt(packet, at);
      at += 8;
    }
    switch (wires[column]) {
      case DECIMAL -> addDecimal(column, packet, at, length, into);
      case DATE_TIME -> WireTimes.addDateTime(packet, at, length, into);
      case TIME -> into.addLong(WireTimes.time(packet, at, length));
      default -> {
        if (length > 0 && packet[at] == UNCONVERTED_MARK && kinds[column] == Kind.TEXT) {
          // With the mark it is no UTF-8, so no text column takes it.
          into.addSpecial(Arrays.copyOfRange(packet, at, at + length));
        } else {
          into.addBytes(packet, at, length);
        }
      }
    }
    return at + length;
  }

  private void addInteger(int column, long value, ColumnVector into) {
    Kind kind = kinds[column];
    boolean huge = value < 0 && unsigned[column];
    if ((kind == Kind.INTEGER && !huge) || kind == Kind.BOOLEAN) {
      into.addLong(value);
    } else if (kind == Kind.INSTANT) {
      WireTimes.addInstant(value * Micros.PER_SECOND, into);
    } else if (kind == Kind.BITS) {
      digits.clear();
      int needed = Long.SIZE - Long.numberOfLeadingZeros(value);
      for (long bit = Math.max(needed, Math.min(Long.SIZE, into.type().size())) - 1;
          bit >= 0;
          bit--) {
        digits.add('0' + (int) ((value >>> bit) & 1));
      }
      into.addBytes(digits.array(), 0, digits.size());
    } else if (huge || scales[column] >= 0) {
      into.add(new BigDecimal(huge ? Long.toUnsignedString(value) : Long.toString(value)));
    } else {
      digits.clear();
      ValueText.writeLong(value, digits);
      into.addBytes(digits.array(), 0, digits.size());
    }
  }

  private void addDecimal(int column, byte[] packet, int start, int length, ColumnVector into) {
    Kind kind = kinds[column];
    int end = start + length;
    int at = start;
    // ZEROFILL pads even the binary form.
    while (at + 1 < end && packet[at] == '0' && packet[at + 1] != '.') {
      at++;
    }
    if (kind == Kind.DECIMAL && scales[column] < 0) {
      into.addBytes(packet, at, end - at);
      return;
    }
    boolean negative = packet[at] == '-';
    at += negative ? 1 : 0;
    int point = end;
    long unscaled = 0;
    for (int i = at; i < end; i++) {
      if (packet[i] == '.') {
        point = i;
      } else {
        unscaled = unscaled * 10 + (packet[i] - '0');
      }
    }
    int scale = kind == Kind.INSTANT ? FRACTION_DIGITS : Math.max(0, scales[column]);
    int missing = scale - Math.max(0, end - point - 1);
    int whole = packet[at] == '0' ? 0 : point - at;
    if (missing < 0 || whole + scale > ValueType.MOST_DIGITS_IN_LONG) {
      into.add(new BigDecimal(new String(packet, start, length, US_ASCII)));
    } else if (kind == Kind.INSTANT) {
      WireTimes.addInstant((negative ? -unscaled : unscaled) * PowersOfTen.of(missing), into);
    } else {
      into.addLong((negative ? -unscaled : unscaled) * PowersOfTen.of(missing));
    }
  }

  private static Wire wire(String typeName) {
    return switch (typeName) {
      case "TINYINT" -> Wire.INT8;
      case "SMALLINT", "YEAR" -> Wire.INT16;
      case "MEDIUMINT", "INT", "INTEGER" -> Wire.INT32;
      case "BIGINT" -> Wire.INT64;
      case "FLOAT" -> Wire.FLOAT;
      case "DOUBLE" -> Wire.DOUBLE;
      case "DECIMAL" -> Wire.DECIMAL;
      case "DATE", "DATETIME", "TIMESTAMP" -> Wire.DATE_TIME;
      case "TIME" -> Wire.TIME;
      default -> Wire.STRING;
    };
  }

  private static boolean carries(Wire wire, Kind kind) {
    boolean number = kind == Kind.INTEGER || kind == Kind.DECIMAL || kind == Kind.INSTANT;
    return switch (wire) {
      case INT8, INT16, INT32, INT64 -> number || kind == Kind.BOOLEAN || kind == Kind.BITS;
      case DECIMAL -> number;
      case FLOAT -> kind == Kind.FLOAT;
      case DOUBLE -> kind == Kind.DOUBLE;
      case DATE_TIME -> kind == Kind.DATE || kind == Kind.TIMESTAMP;
      case TIME -> kind == Kind.TIME;
      case STRING -> kind == Kind.BYTES || (kind.isText() && kind != Kind.BITS);
    };
  }

  private static VarHandle view(Class<?> arrayClass) {
    return MethodHandles.byteArrayViewVarHandle(arrayClass, ByteOrder.LITTLE_ENDIAN);
  }
}
