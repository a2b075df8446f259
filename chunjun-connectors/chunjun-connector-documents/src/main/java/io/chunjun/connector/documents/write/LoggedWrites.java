package io.chunjun.connector.documents.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.chunjun.connector.queue.format.Tree;
import io.chunjun.connector.queue.format.UndecodableException;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.log.ChangeColumns;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.type.ValueType;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads rows of {@link ChangeColumns}. One thread uses it. */
final class LoggedWrites {
  private static final int MOST_FORMS = 10_000;

  private final Map<List<Object>, Write.Form> forms = new HashMap<>();

  Write of(RowBatch changes, int row) throws RowsRefusedException {
    String schema = text(ChangeColumns.SCHEMA, changes, row);
    String table = text(ChangeColumns.TABLE, changes, row);
    String type = text(ChangeColumns.TYPE, changes, row);
    if (type.equals("TRUNCATE")) {
      return new Write(
          Write.Action.TRUNCATE, new Write.Form(schema, table, List.of(), List.of()), List.of());
    } else if (ChangeColumns.KEY.in(changes).isNull(row)) {
      throw new RowsRefusedException(
          List.of(),
          "table "
              + table
              + " has no primary key to find its rows by; add one, or leave the table out");
    }
    boolean isDelete = type.equals("DELETE");
    Map<String, @Nullable Object> key = image(ChangeColumns.KEY, changes, row);
    Map<String, @Nullable Object> image = isDelete ? key : image(ChangeColumns.AFTER, changes, row);
    for (String name : Splitter.on('\0').split(text(ChangeColumns.BINARY, changes, row))) {
      image.computeIfPresent(name, (same, text) -> Base64.getDecoder().decode(text.toString()));
    }
    return new Write(
        isDelete ? Write.Action.DELETE : Write.Action.PUT,
        form(schema, table, List.copyOf(image.keySet()), List.copyOf(key.keySet())),
        new ArrayList<>(image.values()));
  }

  private Write.Form form(String schema, String table, List<String> names, List<String> key) {
    if (forms.size() == MOST_FORMS) {
      forms.clear();
    }
    return forms.computeIfAbsent(
        List.of(schema, table, names, key),
        absent ->
            new Write.Form(
                schema,
                table,
                names.stream().map(name -> Column.of(name, ValueType.ANY)).toList(),
                key.stream().map(names::indexOf).toList()));
  }

  private static String text(ChangeColumns column, RowBatch changes, int row) {
    return String.valueOf(column.in(changes).get(row));
  }

  private static Map<String, @Nullable Object> image(
      ChangeColumns column, RowBatch changes, int row) {
    try {
      return Tree.object(Tree.parse(text(column, changes, row).getBytes(UTF_8)), "a row");
    } catch (UndecodableException e) {
      throw new IllegalStateException("The log's reader has given no JSON object", e);
    }
  }
}
