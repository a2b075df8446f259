package io.chunjun.core.type;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column's type as its own system describes it.
 *
 * @param engine the system, so that the same engine can reuse the declaration
 * @param name the bare type name in lower case, such as {@code bigint}
 * @param declaration the type as DDL spells it, such as {@code bigint(20) unsigned}
 * @param size declared length or precision; 0 if none
 * @param scale declared scale or fractional seconds; {@link ValueType#ANY_SCALE} if none
 * @param labels the members of an enumeration or set
 */
public record RawType(
    String engine,
    String name,
    String declaration,
    long size,
    int scale,
    boolean unsigned,
    @Nullable String charset,
    @Nullable String collation,
    List<String> labels)
    implements Serializable {

  /** A type that its name describes fully. */
  public static RawType named(String engine, String name) {
    return sized(engine, name, name, 0, ValueType.ANY_SCALE);
  }

  public static RawType sized(
      String engine, String name, String declaration, long size, int scale) {
    return new RawType(engine, name, declaration, size, scale, false, null, null, List.of());
  }

  /** The declared scale, or the given one if the type declares none. */
  public int scaleOr(int absent) {
    return scale == ValueType.ANY_SCALE ? absent : scale;
  }
}
