package io.chunjun.ddl;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ColumnDefault;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.NativeFeature;
import io.chunjun.core.log.Layout;
import io.chunjun.core.type.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds what has changed between two layouts of a table, in an order in which it can be applied.
 */
public final class SchemaDiff {
  private SchemaDiff() {}

  public static List<SchemaChange> between(Layout old, Layout now) {
    List<SchemaChange> changes = new ArrayList<>();
    if (!old.name().equals(now.name())) {
      changes.add(new SchemaChange.RenameTable(now.name()));
    }
    indexesLacking(old, now).forEach(index -> changes.add(new SchemaChange.DropIndex(index)));
    for (int id : old.ids()) {
      if (now.column(id).isEmpty()) {
        changes.add(new SchemaChange.DropColumn(id, old.column(id).orElseThrow()));
      }
    }
    // A type of the source's own can change under its name, as when it gets a label.
    boolean typesChanged =
        !old.table()
            .featuresAt(NativeFeature.Place.BEFORE_CREATE)
            .equals(now.table().featuresAt(NativeFeature.Place.BEFORE_CREATE));
    for (int id : now.ids()) {
      old.column(id)
          .ifPresent(
              from -> compare(id, from, now.column(id).orElseThrow(), typesChanged, changes));
    }
    for (int id : now.ids()) {
      if (old.column(id).isEmpty()) {
        changes.add(new SchemaChange.AddColumn(id, now.column(id).orElseThrow()));
      }
    }
    if (!keyIds(old).equals(keyIds(now))) {
      changes.add(new SchemaChange.ChangeKey(now.key()));
    }
    indexesLacking(now, old).forEach(index -> changes.add(new SchemaChange.AddIndex(index)));
    return changes;
  }

  private static void compare(
      int id, Column from, Column to, boolean typesChanged, List<SchemaChange> changes) {
    if (!from.name().equals(to.name())) {
      changes.add(new SchemaChange.RenameColumn(id, from.name(), to.name()));
    }
    if (!from.type().equals(to.type())
        || !from.raw().name().equals(to.raw().name())
        || !Objects.equals(from.raw().collation(), to.raw().collation())
        || (to.type().kind() == Kind.NATIVE
            && !from.raw().declaration().equals(to.raw().declaration()))
        || (to.type().kind() == Kind.NATIVE && typesChanged)
        || !Objects.equals(from.details().generatedAs(), to.details().generatedAs())) {
      changes.add(new SchemaChange.RetypeColumn(id, from, to));
    }
    if (from.nullable() != to.nullable() || !defaultOf(from).equals(defaultOf(to))) {
      changes.add(new SchemaChange.RedefineColumn(id, from, to));
    }
  }

  /** A statement and a catalog can spell one literal in two ways. */
  public static String defaultOf(Column column) {
    ColumnDefault given = column.details().defaultValue();
    return given == null ? "" : given.form() + requireNonNullElse(given.literal(), "");
  }

  private static Set<Integer> keyIds(Layout layout) {
    return layout.key().stream().map(layout::idOf).collect(Collectors.toSet());
  }

  /** An index that has only another name is the same one. */
  private static Stream<Index> indexesLacking(Layout layout, Layout other) {
    Set<List<Object>> present =
        other.table().indexes().stream()
            .map(index -> shape(other, index))
            .collect(Collectors.toSet());
    return layout.table().indexes().stream()
        .filter(index -> !present.contains(shape(layout, index)));
  }

  private static List<Object> shape(Layout layout, Index index) {
    return index.portable()
        ? List.of(
            index.unique(),
            index.parts().stream()
                .map(part -> List.of(layout.idOf(part.column()), part.descending(), part.prefix()))
                .toList())
        : List.of(index.unique(), index.name());
  }
}
