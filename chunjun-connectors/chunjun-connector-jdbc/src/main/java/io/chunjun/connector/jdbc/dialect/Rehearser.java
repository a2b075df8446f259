package io.chunjun.connector.jdbc.dialect;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ForeignKey;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.NativeFeature;
import io.chunjun.core.catalog.NewTable;
import io.chunjun.core.catalog.RawTypeConverter;
import io.chunjun.core.catalog.Rehearsal;
import io.chunjun.core.catalog.Table;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Collects the DDL that an editor would run, and stands in for a catalog that never sees it. */
final class Rehearser {
  private final Session session;
  private final RawTypeConverter types;
  private final Map<String, String> declared = new HashMap<>();
  private final Map<String, Table> tables = new LinkedHashMap<>();
  private final Set<String> names = new HashSet<>();

  Rehearser(Session session, RawTypeConverter types) {
    this.session = session;
    this.types = types;
  }

  Rehearsal run(SchemaEditor editor, List<NewTable> wanted) throws SQLException {
    List<Table> models = wanted.stream().map(NewTable::model).toList();
    List<String> statements =
        session.rehearse(
            () -> {
              for (NewTable table : wanted) {
                create(editor, table);
              }
              names.addAll(tables.keySet());
              for (Table model : models) {
                for (Index index : model.indexes()) {
                  editor.addIndex(model, index);
                }
              }
              for (Table model : models) {
                for (ForeignKey key :
                    editor.addsForeignKeys() ? model.foreignKeys() : List.<ForeignKey>of()) {
                  session.execute(editor.addingForeignKey(model, key));
                }
                editor.runFeatures(model, NativeFeature.Place.AFTER_LOAD);
              }
            });
    return new Rehearsal(statements, List.copyOf(tables.values()));
  }

  void declare(Column column, String type) {
    declared.put(column.name(), type);
  }

  Optional<Table> tableOf(Table model) {
    return Optional.ofNullable(tables.get(model.name().name()));
  }

  /** Whether no rehearsed table or index has the name yet. Outside a rehearsal, none has. */
  boolean take(String name) {
    return tables.isEmpty() || names.add(name);
  }

  private void create(SchemaEditor editor, NewTable table) throws SQLException {
    Table model = table.model();
    declared.clear();
    declared.putAll(table.types());
    editor.create(table);
    editor.afterCreate(table);
    tables.put(
        model.name().name(),
        model.withColumns(
            model.columns().stream()
                .map(
                    column ->
                        editor.isNative(model) && !table.types().containsKey(column.name())
                            ? column
                            : Declarations.column(
                                column,
                                declared.getOrDefault(column.name(), ""),
                                editor::typeName,
                                types))
                .toList()));
  }
}
