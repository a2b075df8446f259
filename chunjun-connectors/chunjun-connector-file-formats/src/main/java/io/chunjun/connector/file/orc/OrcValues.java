package io.chunjun.connector.file.orc;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.connector.file.binary.Calendars;
import io.chunjun.connector.file.binary.Holding;
import io.chunjun.connector.file.binary.Values;
import io.chunjun.connector.file.format.RowBuilder;
import io.chunjun.connector.queue.format.Tree;
import io.chunjun.connector.queue.format.UndecodableException;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.orc.TypeDescription;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.UnionColumnVector;
import org.jspecify.annotations.Nullable;

/** What the cells of ORC's vectors mean. */
final class OrcValues {
  private final Calendars calendar;
  private long items;

  OrcValues(Calendars calendar) {
    this.calendar = calendar;
  }

  static ValueType typeOf(TypeDescription type) {
    return switch (type.getCategory()) {
      case BOOLEAN -> ValueType.of(Kind.BOOLEAN);
      case BYTE -> ValueType.signed(Byte.SIZE);
      case SHORT -> ValueType.signed(Short.SIZE);
      case INT -> ValueType.signed(Integer.SIZE);
      case LONG -> ValueType.signed(Long.SIZE);
      case FLOAT -> ValueType.of(Kind.FLOAT).with(Trait.NON_FINITE);
      case DOUBLE -> ValueType.of(Kind.DOUBLE).with(Trait.NON_FINITE);
      case DECIMAL -> ValueType.decimal(type.getPrecision(), type.getScale());
      case DATE -> ValueType.of(Kind.DATE);
      case TIMESTAMP -> ValueType.of(Kind.TIMESTAMP).scaled(9);
      case TIMESTAMP_INSTANT -> ValueType.of(Kind.INSTANT).scaled(9);
      case STRING, CHAR, VARCHAR ->
          Holding.marked(type.getAttributeValue(Holding.MARK)).orElse(ValueType.of(Kind.TEXT));
      case LIST, MAP, STRUCT -> Values.NESTED;
      case UNION -> ValueType.ANY;
      default -> ValueType.of(Kind.BYTES);
    };
  }

  static void checkDepth(TypeDescription type, int depth) throws IOException {
    Values.checkDepth(depth);
    for (TypeDescription child :
        requireNonNullElse(type.getChildren(), List.<TypeDescription>of())) {
      checkDepth(child, depth + 1);
    }
  }

  void add(
      TypeDescription type,
      ValueType own,
      ColumnVector vector,
      int index,
      RowBuilder row,
      int position)
      throws UndecodableException {
    int at = vector.isRepeating ? 0 : index;
    if (isText(type) && !isNull(vector, at)) {
      BytesColumnVector text = (BytesColumnVector) vector;
      Values.addUtf8(row, position, own, bytesAt(text, at), text.start[at], text.length[at]);
    } else {
      items = 0;
      Object value = boxed(type, vector, index);
      row.add(position, value instanceof Map || value instanceof List ? Tree.text(value) : value);
    }
  }

  private @Nullable Object boxed(TypeDescription type, ColumnVector vector, int index)
      throws UndecodableException {
    int at = vector.isRepeating ? 0 : index;
    if (++items > Values.MOST_ITEMS) {
      throw new UndecodableException(Values.TOO_MANY);
    } else if (isNull(vector, at)) {
      return null;
    } else if (vector instanceof BytesColumnVector bytes) {
      return isText(type)
          ? Values.nestedText(bytesAt(bytes, at), bytes.start[at], bytes.length[at])
          : Arrays.copyOfRange(
              bytesAt(bytes, at), bytes.start[at], bytes.start[at] + bytes.length[at]);
    }
    return switch (type.getCategory()) {
      case BOOLEAN -> ((LongColumnVector) vector).vector[at] != 0;
      // The library takes 0.0 and -0.0 for one repeated value, but fills in each.
      case FLOAT -> (float) ((DoubleColumnVector) vector).vector[index];
      case DOUBLE -> ((DoubleColumnVector) vector).vector[index];
      case DECIMAL -> {
        BigDecimal number =
            ((DecimalColumnVector) vector).vector[at].getHiveDecimal().bigDecimalValue();
        yield number.setScale(Math.max(number.scale(), type.getScale()));
      }
      case DATE -> calendar.shown(LocalDate.ofEpochDay(((LongColumnVector) vector).vector[at]));
      case TIMESTAMP ->
          calendar.shown(LocalDateTime.ofInstant(instant(vector, at), ZoneOffset.UTC));
      case TIMESTAMP_INSTANT -> calendar.shown(instant(vector, at));
      case LIST -> list(type.getChildren().get(0), (ListColumnVector) vector, at);
      case MAP -> map(type.getChildren(), (MapColumnVector) vector, at);
      case STRUCT -> struct(type, (StructColumnVector) vector, index);
      case UNION -> {
        UnionColumnVector union = (UnionColumnVector) vector;
        yield boxed(type.getChildren().get(union.tags[at]), union.fields[union.tags[at]], index);
      }
      default -> ((LongColumnVector) vector).vector[at];
    };
  }

  private Object list(TypeDescription item, ListColumnVector list, int at)
      throws UndecodableException {
    List<@Nullable Object> all = new ArrayList<>();
    for (int i = 0; i < list.lengths[at]; i++) {
      all.add(boxed(item, list.child, (int) list.offsets[at] + i));
    }
    return all;
  }

  private Object map(List<TypeDescription> halves, MapColumnVector map, int at)
      throws UndecodableException {
    Map<String, @Nullable Object> all = new LinkedHashMap<>();
    for (int i = 0; i < map.lengths[at]; i++) {
      int entry = (int) map.offsets[at] + i;
      Values.put(
          all, boxed(halves.get(0), map.keys, entry), boxed(halves.get(1), map.values, entry));
    }
    return all;
  }

  private Object struct(TypeDescription type, StructColumnVector struct, int at)
      throws UndecodableException {
    Map<String, @Nullable Object> all = new LinkedHashMap<>();
    for (int i = 0; i < struct.fields.length; i++) {
      Values.put(
          all, type.getFieldNames().get(i), boxed(type.getChildren().get(i), struct.fields[i], at));
    }
    return all;
  }

  private static Instant instant(ColumnVector vector, int at) {
    TimestampColumnVector times = (TimestampColumnVector) vector;
    int nanos = times.nanos[at];
    // Before 1970, Arrow counts a fraction back from the next second. The time then has it too.
    long millis = times.time[at] - Math.min(0, nanos) / 1_000_000;
    return Instant.ofEpochSecond(Math.floorDiv(millis, 1_000), nanos);
  }

  /** An empty value can lack its array. */
  private static byte[] bytesAt(BytesColumnVector bytes, int at) {
    return requireNonNullElse(bytes.vector[at], new byte[0]);
  }

  private static boolean isNull(ColumnVector vector, int at) {
    return !vector.noNulls && vector.isNull[at];
  }

  private static boolean isText(TypeDescription type) {
    return switch (type.getCategory()) {
      case STRING, CHAR, VARCHAR -> true;
      default -> false;
    };
  }
}
