package io.chunjun.connector.mysql.log;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table map.
 *
 * @param detail the type's length in bytes, its digits, or the size of its length
 * @param name null unless the server logs names
 * @param labels in the column's character set; none unless the server logs them
 */
record StoredColumn(
    StoredType type, int detail, boolean nullable, @Nullable String name, List<byte[]> labels) {}
