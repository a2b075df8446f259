package io.chunjun.connector.elasticsearch;

import com.google.common.collect.Sets;
import io.chunjun.connector.queue.read.MessageTypes;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.RawTypeConverter;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.RawType;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.util.Set;

/**
 * The types of a mapping, beside those that any job can name. A document's source keeps each value
 * as it was given, so a type that only says how a field is searched holds any.
 */
final class MappingTypes implements RawTypeConverter {
  /** DataX's type for a column that is the document's id. */
  static final String ID = "id";

  private static final Set<String> OPEN =
      Set.of(
          ID,
          "keyword",
          "wildcard",
          "completion",
          "ip",
          "date",
          "date_nanos",
          "double",
          "float",
          "half_float",
          "unsigned_long",
          "geo_point",
          "geo_shape");

  private static final Set<String> STRUCTURES = Set.of("nested", "flattened");

  private final MessageTypes usual = new MessageTypes();

  static Set<String> names() {
    return Sets.union(MessageTypes.names(), Sets.union(OPEN, STRUCTURES));
  }

  /** The name in a mapping for a type that a job has named. */
  static String inMapping(String name) {
    return switch (name) {
      case "string", "varchar", "char", "time", "json" -> "keyword";
      case "int" -> "integer";
      case "bigint" -> "long";
      case "smallint" -> "short";
      case "tinyint" -> "byte";
      case "bool", "bit" -> "boolean";
      case "decimal", "numeric" -> "double";
      case "timestamp", "datetime", "timestamp_ltz" -> "date";
      case "bytes", "varbinary" -> "binary";
      case "map", "array" -> "object";
      default -> name;
    };
  }

  @Override
  public ValueType toValueType(RawType raw) {
    if (STRUCTURES.contains(raw.name())) {
      return ValueType.of(Kind.JSON).with(Trait.NESTED);
    }
    return OPEN.contains(raw.name()) ? ValueType.ANY : usual.toValueType(raw);
  }

  @Override
  public String toRawType(Column column) {
    return inMapping(usual.toRawType(column));
  }
}
