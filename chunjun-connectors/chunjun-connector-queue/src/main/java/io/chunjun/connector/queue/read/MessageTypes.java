package io.chunjun.connector.queue.read;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.RawTypeConverter;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.RawType;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names by which a job gives a field's type. A message itself has no table of types. */
public final class MessageTypes implements RawTypeConverter {
  private static final String ENGINE = "message";
  private static final Pattern DECLARATION =
      Pattern.compile("([^(]*?)\\s*(?:\\(\\s*(\\d{1,9})\\s*(?:,\\s*(\\d{1,4})\\s*)?\\))?");
  private static final Map<String, ValueType> TYPES = new LinkedHashMap<>();

  static {
    define(ValueType.of(Kind.TEXT), "string", "varchar", "char", "text");
    define(ValueType.signed(Long.SIZE), "long", "bigint");
    define(ValueType.signed(Integer.SIZE), "int", "integer");
    define(ValueType.of(Kind.DECIMAL).with(Trait.NON_FINITE), "decimal", "numeric");
    define(ValueType.of(Kind.DOUBLE).with(Trait.NON_FINITE), "double");
    define(ValueType.of(Kind.BOOLEAN), "boolean", "bool", "bit");
    define(ValueType.of(Kind.DATE).with(Trait.ZERO_DATES, Trait.NON_FINITE), "date");
    define(ValueType.of(Kind.TIME), "time");
    define(
        ValueType.of(Kind.TIMESTAMP).scaled(9).with(Trait.ZERO_DATES, Trait.NON_FINITE),
        "timestamp",
        "datetime");
    define(
        ValueType.of(Kind.INSTANT).scaled(9).with(Trait.ZERO_DATES, Trait.NON_FINITE),
        "timestamp_ltz");
    define(ValueType.of(Kind.BYTES), "bytes", "binary", "varbinary");
    define(ValueType.of(Kind.JSON).with(Trait.NESTED), "object", "array", "map");
    define(ValueType.of(Kind.JSON), "json");
    define(ValueType.of(Kind.FLOAT).with(Trait.NON_FINITE), "float");
    define(ValueType.signed(Short.SIZE), "smallint", "short");
    define(ValueType.signed(Byte.SIZE), "tinyint", "byte");
  }

  public static Set<String> names() {
    return TYPES.keySet();
  }

  public static boolean knows(String declaration) {
    return TYPES.containsKey(parse(declaration).name());
  }

  public static RawType parse(String declaration) {
    String text = declaration.strip().toLowerCase(Locale.ROOT);
    Matcher parts = DECLARATION.matcher(text);
    if (!parts.matches() || parts.group(2) == null) {
      return RawType.named(ENGINE, text);
    }
    int scale = parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3));
    return RawType.sized(ENGINE, parts.group(1), text, Long.parseLong(parts.group(2)), scale);
  }

  @Override
  public ValueType toValueType(RawType raw) {
    ValueType type = TYPES.getOrDefault(raw.name(), ValueType.of(Kind.TEXT));
    return type.kind() == Kind.DECIMAL && raw.size() > 0
        ? ValueType.decimal(raw.size(), raw.scale())
        : type;
  }

  @Override
  public String toRawType(Column column) {
    return TYPES.entrySet().stream()
        .filter(
            each ->
                each.getValue().kind() == column.type().kind()
                    && each.getValue().has(Trait.NESTED) == column.type().has(Trait.NESTED))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse("string");
  }

  private static void define(ValueType type, String... names) {
    Stream.of(names).forEach(name -> TYPES.put(name, type));
  }
}
