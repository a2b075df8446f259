package io.chunjun.connector.jdbc.dialect;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ColumnDetails;
import io.chunjun.core.catalog.RawTypeConverter;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.RawType;
import io.chunjun.core.type.ValueType;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells the values of a column that is yet to be created from its declaration. */
final class Declarations {
  private static final Pattern PARTS =
      Pattern.compile(
          "(?is)([a-z_][\\w"
              + " ]*?)\\s*(?:\\(\\s*(\\d{1,9})\\s*(?:,\\s*(\\d{1,9})\\s*)?\\))?((?:\\s+(?:unsigned|zerofill|collate|charset|character"
              + " set)\\b.*)?)");

  private static final Pattern CHARSET =
      Pattern.compile("(?i)\\b(?:charset|character set)\\s+(\\w+)");

  /** A created table's text holds all of it, unless a column says otherwise. */
  private static final String UNICODE = "utf8mb4";

  private Declarations() {}

  /** One that it cannot read, such as a list of labels, is taken to hold the model's values. */
  static Column column(
      Column model, String declaration, UnaryOperator<String> typeName, RawTypeConverter types) {
    Matcher parts = PARTS.matcher(declaration.strip());
    RawType raw = RawType.sized("", "", declaration, 0, ValueType.ANY_SCALE);
    ValueType type = model.type();
    if (parts.matches()) {
      String name = typeName.apply(parts.group(1).toLowerCase(Locale.ROOT));
      int first = parts.group(2) == null ? 0 : Integer.parseInt(parts.group(2));
      int scale = parts.group(3) == null ? ValueType.ANY_SCALE : Integer.parseInt(parts.group(3));
      Matcher charset = CHARSET.matcher(declaration);
      ValueType bare = types.toValueType(RawType.named("", name));
      if (parts.group(2) != null && parts.group(3) == null) {
        // A time's one number is its fraction, and a decimal with one number has none.
        scale = bare.kind().isTemporal() ? first : bare.kind() == Kind.DECIMAL ? 0 : scale;
      }
      raw =
          new RawType(
              "",
              name,
              declaration,
              bare.kind().isTemporal() ? 0 : first,
              scale,
              parts.group(4).toLowerCase(Locale.ROOT).contains("unsigned"),
              bare.kind() == Kind.TEXT
                  ? (charset.find() ? charset.group(1).toLowerCase(Locale.ROOT) : UNICODE)
                  : null,
              null,
              List.of());
      type = types.toValueType(raw);
    }
    return new Column(
        model.name(), raw, type, model.nullable(), model.key(), ZoneOffset.UTC, ColumnDetails.NONE);
  }
}
