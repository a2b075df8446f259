package io.chunjun.core.catalog;

import io.chunjun.core.type.RawType;
import io.chunjun.core.type.ValueType;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table or of a query's result.
 *
 * @param key whether a key, index or foreign key covers it, which limits its type on some systems
 * @param zone for an instant, the time zone in which its system shows it, if that is known
 */
public record Column(
    String name,
    RawType raw,
    ValueType type,
    boolean nullable,
    boolean key,
    @Nullable ZoneId zone,
    ColumnDetails details)
    implements Serializable {

  public static Column of(String name, RawType raw, ValueType type) {
    return new Column(name, raw, type, true, false, null, ColumnDetails.NONE);
  }

  /** A column that exists in no database, such as a constant. */
  public static Column of(String name, ValueType type) {
    return of(name, RawType.named("", type.kind().name().toLowerCase(Locale.ROOT)), type);
  }

  public Column named(String other) {
    return new Column(other, raw, type, nullable, key, zone, details);
  }

  public Column allowingNull() {
    return new Column(name, raw, type, true, key, zone, details);
  }

  public Column asKey() {
    return new Column(name, raw, type, nullable, true, zone, details);
  }

  public Column shownIn(@Nullable ZoneId shown) {
    return new Column(name, raw, type, nullable, key, shown, details);
  }

  public Column with(ColumnDetails replaced) {
    return new Column(name, raw, type, nullable, key, zone, replaced);
  }

  public boolean isGenerated() {
    return details.generatedAs() != null;
  }
}
