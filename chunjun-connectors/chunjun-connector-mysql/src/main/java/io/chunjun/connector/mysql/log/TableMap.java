package io.chunjun.connector.mysql.log;

import io.chunjun.connector.mysql.log.schema.ServerFacts;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.log.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The event that names a table and says how its columns are stored in the rows that follow. */
final class TableMap {
  private static final int NAMES = 4;
  private static final int SET_LABELS = 5;
  private static final int ENUM_LABELS = 6;

  private final LogEvent event;
  private final TableName name;
  private final boolean wanted;
  private final int columnsAt;
  private @Nullable RowImages images;

  TableMap(LogEvent event, Predicate<TableName> wanted) {
    this.event = event;
    Input in = event.body();
    in.skip(8);
    String database = in.text(in.oneByte());
    in.skip(1);
    this.name = new TableName(database, in.text(in.oneByte()));
    this.wanted = wanted.test(name);
    this.columnsAt = in.at + 1;
  }

  /** With its database. */
  TableName name() {
    return name;
  }

  boolean isWanted() {
    return wanted;
  }

  boolean isSameAs(LogEvent other) {
    return Arrays.equals(
        event.bytes, LogEvent.BODY, event.end, other.bytes, LogEvent.BODY, other.end);
  }

  /** The decoder of its rows, which fails unless the layout has the same columns. */
  RowImages images(Layout layout, ServerFacts server) {
    if (images == null || !images.isFor(layout)) {
      images = new RowImages(layout, columns(), server);
    }
    return images;
  }

  private List<StoredColumn> columns() {
    Input in = new Input(event.bytes, columnsAt, event.end);
    int count = (int) in.packed();
    Input types = in.slice(count);
    Input details = in.slice((int) in.packed());
    BitSet nullable = BitSet.valueOf(in.copy((count + 7) / 8));
    // Only binlog_row_metadata=FULL adds names and labels.
    Map<Integer, Input> extras = new HashMap<>();
    while (in.remaining() > 0) {
      extras.put(in.oneByte(), in.slice((int) in.packed()));
    }
    Input names = extras.get(NAMES);
    List<StoredColumn> columns = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int code = types.oneByte();
      StoredType type = StoredType.of(code);
      int detail = (int) details.little(type.detailBytes());
      if (type == StoredType.CHAR) {
        // The first byte is the real type, with two bits of the length folded into it.
        int first = detail & 0xFF;
        type = StoredType.of(first | 0x30);
        detail = detail >> 8 | ((first & 0x30) ^ 0x30) << 4;
      }
      Input lists =
          switch (type) {
            case ENUM -> extras.get(ENUM_LABELS);
            case SET -> extras.get(SET_LABELS);
            default -> null;
          };
      List<byte[]> labels = new ArrayList<>();
      for (long left = lists == null ? 0 : lists.packed(); lists != null && left > 0; left--) {
        labels.add(lists.copy((int) lists.packed()));
      }
      String column = names == null ? null : names.text((int) names.packed());
      columns.add(new StoredColumn(type, detail, nullable.get(i), column, labels));
    }
    return columns;
  }
}
