package io.chunjun.core.row;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A boxed value as text that also says its class, for storing it exactly: {@code long:42}. */
public final class TaggedValue {
  private TaggedValue() {}

  public static String of(@Nullable Object value) {
    if (value == null) {
      return "null:";
    } else if (value instanceof byte[] bytes) {
      return "bytes:" + ValueText.of(bytes);
    } else if (value instanceof MalformedText text) {
      return "malformed:" + ValueText.of(text.bytes());
    }
    return value.getClass().getSimpleName().toLowerCase(Locale.ROOT) + ":" + value;
  }

  public static @Nullable Object parse(String tagged) {
    int colon = tagged.indexOf(':');
    String text = tagged.substring(colon + 1);
    return switch (tagged.substring(0, Math.max(0, colon))) {
      case "null" -> null;
      case "bytes" -> HexFormat.of().parseHex(text);
      case "malformed" -> new MalformedText(HexFormat.of().parseHex(text));
      case "string" -> text;
      case "boolean" -> Boolean.valueOf(text);
      case "long" -> Long.valueOf(text);
      case "float" -> Float.valueOf(text);
      case "double" -> Double.valueOf(text);
      case "bigdecimal" -> new BigDecimal(text);
      case "localdate" -> LocalDate.parse(text);
      case "localdatetime" -> LocalDateTime.parse(text);
      case "instant" -> Instant.parse(text);
      case "duration" -> Duration.parse(text);
      default -> throw new IllegalArgumentException("unknown kind of value");
    };
  }
}
