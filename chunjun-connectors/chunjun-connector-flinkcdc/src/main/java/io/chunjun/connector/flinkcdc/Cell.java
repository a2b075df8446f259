package io.chunjun.connector.flinkcdc;

import io.chunjun.core.fit.Coercion;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.fit.MisfitException;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import io.debezium.data.Bits;
import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.BitSet;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Takes one declared column out of Debezium's row. Flink CDC's own conversion wraps integers,
 * rounds decimals or makes them NULL, and gives NULL for a column that is gone.
 */
record Cell(String name, LogicalType declared, ValueType type, FitPolicy policy)
    implements Serializable {
  private static final String UNCHANGED = "__debezium_unavailable_value";

  @Nullable Object read(Struct row) throws MisfitException {
    Field field = row.schema().field(name);
    if (field == null) {
      throw new MisfitException("the table does not have it at this point of the log");
    }
    Object value = row.getWithoutDefault(name);
    if (value == null
        || (policy.zeroDateAsNull() && isExact(field, value, ExactValues.ZERO_DATE))) {
      return null;
    } else if (isExact(field, value, ExactValues.LOST)) {
      throw new MisfitException(value.toString().substring(ExactValues.LOST.length()));
    } else if (UNCHANGED.equals(value)) {
      throw new MisfitException("the log lacks it; the table needs REPLICA IDENTITY FULL");
    }
    boolean bits = Bits.LOGICAL_NAME.equals(field.schema().name());
    Object boxed = bits ? digits((byte[]) value, field.schema()) : boxed(value);
    Kind kind = boxed instanceof byte[] ? Kind.BYTES : Kind.TEXT;
    Object fitted = new Coercion(ValueType.of(bits ? Kind.BITS : kind), type, policy).apply(boxed);
    return fitted == null ? null : internal(fitted);
  }

  private static boolean isExact(Field field, Object value, String start) {
    return ExactValues.SCHEMA.equals(field.schema().name()) && value.toString().startsWith(start);
  }

  private static Object boxed(Object value) {
    if (value instanceof Byte || value instanceof Short || value instanceof Integer) {
      return ((Number) value).longValue();
    } else if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      return bytes;
    }
    return value;
  }

  private static String digits(byte[] littleEndian, Schema schema) {
    BitSet set = BitSet.valueOf(littleEndian);
    StringBuilder digits = new StringBuilder();
    for (int i = Integer.parseInt(schema.parameters().get(Bits.LENGTH_FIELD)) - 1; i >= 0; i--) {
      digits.append(set.get(i) ? '1' : '0');
    }
    return digits.toString();
  }

  private Object internal(Object value) {
    return switch (declared.getTypeRoot()) {
      case TINYINT -> ((Long) value).byteValue();
      case SMALLINT -> ((Long) value).shortValue();
      case INTEGER -> ((Long) value).intValue();
      case DECIMAL ->
          DecimalData.fromBigDecimal((BigDecimal) value, (int) type.size(), type.scale());
      case CHAR, VARCHAR -> StringData.fromString((String) value);
      case DATE -> (int) ((LocalDate) value).toEpochDay();
      case TIME_WITHOUT_TIME_ZONE -> (int) ((Duration) value).toMillis();
      case TIMESTAMP_WITHOUT_TIME_ZONE -> TimestampData.fromLocalDateTime((LocalDateTime) value);
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> TimestampData.fromInstant((Instant) value);
      default -> value;
    };
  }
}
