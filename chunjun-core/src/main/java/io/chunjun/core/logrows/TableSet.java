package io.chunjun.core.logrows;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import io.chunjun.core.catalog.TableJson;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.json.Json;
import io.chunjun.core.log.Layout;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/** The tables of a job at some position. Its stored form is compressed, and made only once. */
final class TableSet {
  /** What is to be done for a table before the log is read further. */
  enum Task {
    CAPTURE,
    CAPTURE_AND_COPY
  }

  private final Map<TableName, Followed> followed;
  private final Map<TableName, Task> pending;
  private final Set<TableName> obstructed;
  private final Supplier<String> text = Suppliers.memoize(this::compressed);

  TableSet(
      Map<TableName, Followed> followed, Map<TableName, Task> pending, Set<TableName> obstructed) {
    this.followed = ImmutableMap.copyOf(followed);
    this.pending = ImmutableMap.copyOf(pending);
    this.obstructed = ImmutableSet.copyOf(obstructed);
  }

  /** A copy to change. */
  record Draft(
      Map<TableName, Followed> followed, Map<TableName, Task> pending, Set<TableName> obstructed) {
    Draft() {
      this(new LinkedHashMap<>(), new LinkedHashMap<>(), new LinkedHashSet<>());
    }

    void put(Followed table) {
      followed.put(table.layout().name(), table);
      obstructed.remove(table.layout().name());
    }

    void remove(TableName table) {
      followed.remove(table);
      pending.remove(table);
      obstructed.remove(table);
    }

    TableSet done() {
      return new TableSet(followed, pending, obstructed);
    }
  }

  static TableSet parse(String text) {
    Json json;
    try (InputStream in =
        new InflaterInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(text)))) {
      json = Json.parse(new String(in.readAllBytes(), US_ASCII));
    } catch (IOException e) {
      throw new IllegalArgumentException("not compressed", e);
    }
    Draft draft = new Draft();
    json.list("followed", Json.class).stream().map(Followed::parse).forEach(draft::put);
    json.list("pending", Json.class)
        .forEach(
            table -> draft.pending.put(TableJson.name(table), Task.valueOf(table.text("task"))));
    json.list("obstructed", Json.class).stream()
        .map(TableJson::name)
        .forEach(draft.obstructed::add);
    return draft.done();
  }

  Map<TableName, Followed> followed() {
    return followed;
  }

  Map<TableName, Task> pending() {
    return pending;
  }

  /** Those that match, but that the log cannot carry. */
  Set<TableName> obstructed() {
    return obstructed;
  }

  List<Layout> layouts() {
    return followed.values().stream().map(Followed::layout).toList();
  }

  Draft draft() {
    return new Draft(
        new LinkedHashMap<>(followed),
        new LinkedHashMap<>(pending),
        new LinkedHashSet<>(obstructed));
  }

  String text() {
    return text.get();
  }

  private String compressed() {
    List<Json> tasks = new ArrayList<>();
    pending.forEach((table, task) -> tasks.add(TableJson.of(table).with("task", task.name())));
    Json json =
        new Json()
            .with("followed", followed.values().stream().map(Followed::json).toList())
            .with("pending", tasks)
            .with("obstructed", obstructed.stream().map(TableJson::of).toList());
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(bytes)) {
      out.write(json.toString().getBytes(US_ASCII));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }
}
