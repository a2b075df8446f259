package io.chunjun.core.catalog;

import java.io.Serializable;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * What a column's definition says beyond its type. The SQL texts are in its own engine's dialect.
 *
 * @param nextNumber for a column that numbers its rows, the number that it would give next
 * @param generatedAs for a computed column, its whole {@code GENERATED ALWAYS AS} clause
 * @param nativeClause any further clause that only the same engine understands
 */
public record ColumnDetails(
    @Nullable ColumnDefault defaultValue,
    @Nullable BigInteger nextNumber,
    @Nullable String generatedAs,
    @Nullable String nativeClause,
    @Nullable String comment)
    implements Serializable {

  public static final ColumnDetails NONE = new ColumnDetails(null, null, null, null, null);
}
