package io.chunjun.connector.postgresql;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.row.Bytes;
import io.chunjun.core.row.ColumnVector;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;

/** Writes a plain cell as one field of PostgreSQL's binary format, with its length. */
enum BinaryEncoder {
  BOOL,
  INT2,
  INT4,
  INT8,
  NUMERIC,
  DATE,
  TIMESTAMP,
  INTERVAL,
  UUID_BYTES,
  JSONB,
  AS_IS;

  /** The signature, no flags and no extension. */
  static final byte[] HEADER = HexFormat.of().parseHex("5047434f50590aff0d0a00" + "00".repeat(8));

  /** Nothing if only the server can parse the type. */
  static Optional<BinaryEncoder> of(Column column) {
    return Optional.ofNullable(
        switch (column.raw().name()) {
          case "bool" -> BOOL;
          case "int2" -> INT2;
          case "int4", "oid", "float4" -> INT4;
          case "int8", "float8", "time" -> INT8;
          case "numeric" -> NUMERIC;
          case "date" -> DATE;
          case "timestamp", "timestamptz" -> TIMESTAMP;
          case "interval" -> INTERVAL;
          case "uuid" -> UUID_BYTES;
          case "jsonb" -> JSONB;
          case "text", "varchar", "bpchar", "name", "citext", "json", "bytea", PostgresTypes.ENUM ->
              AS_IS;
          default -> null;
        });
  }

  /** A switch rather than a method for each type, so that the row loop can inline it. */
  void encode(ColumnVector vector, int row, Bytes out) {
    long cell = vector.longAt(row);
    switch (this) {
      case AS_IS -> {
        out.addInt(vector.lengthAt(row));
        out.add(vector.heap(), vector.offsetAt(row), vector.lengthAt(row));
      }
      case BOOL -> {
        out.addInt(1);
        out.add((int) cell);
      }
      case INT2 -> {
        out.addInt(Short.BYTES);
        out.addShort((int) cell);
      }
      case INT4 -> int4(cell, out);
      case INT8 -> int8(cell, out);
      case NUMERIC -> Numerics.encode(vector, row, out);
      case DATE -> int4(cell - BinaryDecoder.EPOCH_DAY, out);
      case TIMESTAMP -> int8(cell - BinaryDecoder.EPOCH_MICROS, out);
      case INTERVAL -> sixteenBytes(cell, 0, out);
      case UUID_BYTES -> {
        UUID id = UUID.fromString(String.valueOf(vector.get(row)));
        sixteenBytes(id.getMostSignificantBits(), id.getLeastSignificantBits(), out);
      }
      case JSONB -> {
        out.addInt(vector.lengthAt(row) + 1);
        out.add(1);
        out.add(vector.heap(), vector.offsetAt(row), vector.lengthAt(row));
      }
    }
  }

  private static void int4(long value, Bytes out) {
    out.addLong((long) Integer.BYTES << Integer.SIZE | (value & 0xFFFFFFFFL));
  }

  private static void int8(long value, Bytes out) {
    out.addInt(Long.BYTES);
    out.addLong(value);
  }

  private static void sixteenBytes(long first, long second, Bytes out) {
    out.addInt(2 * Long.BYTES);
    out.addLong(first);
    out.addLong(second);
  }
}
