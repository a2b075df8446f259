package io.chunjun.connector.file.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chunjun.connector.file.volume.Connection;
import io.chunjun.connector.file.volume.Locations;
import io.chunjun.connector.file.volume.Volume;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ColumnDetails;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableJson;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.json.Json;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * The file in which a table's folder keeps its columns' types and its key. It has no text of any
 * engine's, so that nothing in it can become part of a statement.
 */
public final class SchemaFile {
  public static final String NAME = "_schema.json";

  private static final int VERSION = 1;

  private SchemaFile() {}

  public static boolean isIn(Connection connection, String folder) {
    String path = Locations.join(folder, NAME);
    return connection.ask(
        "find",
        path,
        volume ->
            volume.find(folder).filter(Volume.Entry::isFolder).isPresent()
                && volume.find(path).isPresent());
  }

  public static void write(Connection connection, String folder, Table table) {
    String path = Locations.join(folder, NAME);
    String draft = Locations.join(folder, "." + NAME);
    byte[] text =
        (new Json().with("format", VERSION).with("table", TableJson.of(neutral(table))) + "\n")
            .getBytes(UTF_8);
    connection.run(
        "write",
        path,
        volume -> {
          volume.write(draft, text);
          volume.move(draft, path);
        });
  }

  public static Optional<Table> read(Connection connection, String folder) {
    String path = Locations.join(folder, NAME);
    return connection.ask(
        "read",
        path,
        volume -> {
          Optional<Json> json =
              volume.bytes(path).map(bytes -> Json.parse(new String(bytes, UTF_8)));
          if (json.isPresent() && json.get().number("format") != VERSION) {
            throw new IOException("a newer version has written it. Upgrade, or delete it");
          }
          return json.map(found -> neutral(TableJson.table(found.object("table"))));
        });
  }

  /** A table of these columns' names and values, and this key. */
  public static Table table(String name, List<Column> columns, List<String> key) {
    List<Column> plain =
        columns.stream()
            .map(
                column -> {
                  ValueType type =
                      column.type().kind() == Kind.NATIVE ? ValueType.of(Kind.TEXT) : column.type();
                  Column any = Column.of(column.name(), type);
                  return new Column(
                      any.name(),
                      any.raw(),
                      type,
                      column.nullable(),
                      false,
                      null,
                      ColumnDetails.NONE);
                })
            .toList();
    Index primary = key.isEmpty() ? null : Index.key(name + "_key", key);
    return new Table(
        TableName.of(name),
        "",
        false,
        plain,
        primary,
        List.of(),
        List.of(),
        List.of(),
        null,
        -1,
        -1);
  }

  private static Table neutral(Table table) {
    Index key = table.primaryKey();
    return table(table.name().name(), table.columns(), key == null ? List.of() : key.columns());
  }
}
