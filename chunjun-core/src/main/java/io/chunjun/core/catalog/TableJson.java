package io.chunjun.core.catalog;

import io.chunjun.core.json.Json;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.RawType;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.math.BigInteger;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The stored form of a table's definition, without its statistics. */
public final class TableJson {
  private TableJson() {}

  public static Json of(TableName name) {
    return new Json().with("schema", name.schema()).with("name", name.name());
  }

  public static TableName name(Json json) {
    return new TableName(json.find("schema").orElse(null), json.text("name"));
  }

  public static Json of(Table table) {
    return of(table.name())
        .with("engine", table.engine())
        .with("columns", table.columns().stream().map(TableJson::of).toList())
        .with("primaryKey", Stream.ofNullable(table.primaryKey()).map(TableJson::of).toList())
        .with("indexes", table.indexes().stream().map(TableJson::of).toList())
        .with("foreignKeys", table.foreignKeys().stream().map(TableJson::of).toList())
        .with("features", table.features().stream().map(TableJson::of).toList())
        .with("comment", table.comment());
  }

  public static Table table(Json json) {
    return new Table(
        name(json),
        json.text("engine"),
        false,
        each(json, "columns", TableJson::column),
        each(json, "primaryKey", TableJson::index).stream().findFirst().orElse(null),
        each(json, "indexes", TableJson::index),
        each(json, "foreignKeys", TableJson::foreignKey),
        each(json, "features", TableJson::feature),
        json.find("comment").orElse(null),
        -1,
        -1);
  }

  private static Json of(Column column) {
    ColumnDetails details = column.details();
    return new Json()
        .with("name", column.name())
        .with("raw", of(column.raw()))
        .with("type", of(column.type()))
        .with("nullable", column.nullable())
        .with("zone", Objects.toString(column.zone(), null))
        .with("default", Stream.ofNullable(details.defaultValue()).map(TableJson::of).toList())
        .with("nextNumber", Objects.toString(details.nextNumber(), null))
        .with("generatedAs", details.generatedAs())
        .with("nativeClause", details.nativeClause())
        .with("comment", details.comment());
  }

  private static Column column(Json json) {
    return new Column(
        json.text("name"),
        raw(json.object("raw")),
        type(json.object("type")),
        json.flag("nullable"),
        false,
        json.find("zone").map(ZoneId::of).orElse(null),
        new ColumnDetails(
            each(json, "default", TableJson::columnDefault).stream().findFirst().orElse(null),
            json.find("nextNumber").map(BigInteger::new).orElse(null),
            json.find("generatedAs").orElse(null),
            json.find("nativeClause").orElse(null),
            json.find("comment").orElse(null)));
  }

  private static Json of(ColumnDefault given) {
    return new Json()
        .with("form", given.form().name())
        .with("sql", given.sql())
        .with("literal", given.literal());
  }

  private static ColumnDefault columnDefault(Json json) {
    return new ColumnDefault(
        ColumnDefault.Form.valueOf(json.text("form")),
        json.text("sql"),
        json.find("literal").orElse(null));
  }

  private static Json of(RawType raw) {
    return new Json()
        .with("engine", raw.engine())
        .with("name", raw.name())
        .with("declaration", raw.declaration())
        .with("size", raw.size())
        .with("scale", raw.scale())
        .with("unsigned", raw.unsigned())
        .with("charset", raw.charset())
        .with("collation", raw.collation())
        .with("labels", raw.labels());
  }

  private static RawType raw(Json json) {
    return new RawType(
        json.text("engine"),
        json.text("name"),
        json.text("declaration"),
        json.number("size"),
        (int) json.number("scale"),
        json.flag("unsigned"),
        json.find("charset").orElse(null),
        json.find("collation").orElse(null),
        json.list("labels", String.class));
  }

  private static Json of(ValueType type) {
    return new Json()
        .with("kind", type.kind().name())
        .with("size", type.size())
        .with("scale", type.scale())
        .with("min", type.min())
        .with("max", type.max())
        .with("labels", type.labels())
        .with("traits", type.traits().stream().map(Trait::name).sorted().toList());
  }

  private static ValueType type(Json json) {
    return new ValueType(
        Kind.valueOf(json.text("kind")),
        json.number("size"),
        (int) json.number("scale"),
        json.number("min"),
        json.number("max"),
        json.list("labels", String.class),
        Set.copyOf(json.list("traits", String.class).stream().map(Trait::valueOf).toList()));
  }

  private static Json of(Index index) {
    return new Json()
        .with("name", index.name())
        .with("unique", index.unique())
        .with("parts", index.parts().stream().map(TableJson::of).toList())
        .with("portable", index.portable())
        .with("nativeSql", index.nativeSql());
  }

  private static Index index(Json json) {
    return new Index(
        json.text("name"),
        json.flag("unique"),
        each(json, "parts", TableJson::part),
        json.flag("portable"),
        json.find("nativeSql").orElse(null));
  }

  private static Json of(Index.Part part) {
    return new Json()
        .with("column", part.column())
        .with("descending", part.descending())
        .with("prefix", part.prefix());
  }

  private static Index.Part part(Json json) {
    return new Index.Part(
        json.text("column"), json.flag("descending"), (int) json.number("prefix"));
  }

  private static Json of(ForeignKey key) {
    return new Json()
        .with("name", key.name())
        .with("columns", key.columns())
        .with("parent", of(key.parent()))
        .with("parentColumns", key.parentColumns())
        .with("onDelete", key.onDelete())
        .with("onUpdate", key.onUpdate())
        .with("nativeClause", key.nativeClause());
  }

  private static ForeignKey foreignKey(Json json) {
    return new ForeignKey(
        json.text("name"),
        json.list("columns", String.class),
        name(json.object("parent")),
        json.list("parentColumns", String.class),
        json.text("onDelete"),
        json.text("onUpdate"),
        json.text("nativeClause"));
  }

  private static Json of(NativeFeature feature) {
    return new Json()
        .with("description", feature.description())
        .with("place", feature.place().name())
        .with("sql", feature.sql());
  }

  private static NativeFeature feature(Json json) {
    return new NativeFeature(
        json.text("description"),
        NativeFeature.Place.valueOf(json.text("place")),
        json.text("sql"));
  }

  private static <T> List<T> each(Json json, String name, Function<Json, T> reader) {
    return json.list(name, Json.class).stream().map(reader).toList();
  }
}
