package io.chunjun.connector.mysql.log.schema;

import com.google.common.collect.Iterables;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ColumnDetails;
import io.chunjun.core.log.Layout;
import io.chunjun.core.type.RawType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one ALTER TABLE does to columns. As on the server, drops and changes all go by the old names
 * at once, and then columns take their places in the statement's order, by the new names.
 */
final class ColumnChanges {
  /** The place of a column that comes first. */
  static final String FIRST = "";

  /**
   * @param old null for a new column
   * @param after the column before it; null to leave it where it is, or to put a new one last
   */
  private record Change(Draft.@Nullable Slot old, DeclaredColumn column, @Nullable String after) {}

  private final Draft draft;
  private final DdlContext context;
  private final List<Change> changes = new ArrayList<>();
  private final Set<Integer> dropped = new HashSet<>();
  private final Map<Integer, String> newNames = new HashMap<>();
  private final Map<Integer, List<Token>> defaults = new HashMap<>();
  private final Map<Integer, DeclaredColumn> added = new HashMap<>();

  ColumnChanges(Draft draft, DdlContext context) {
    this.draft = draft;
    this.context = context;
  }

  /** Whether the table had the column, or the statement has declared it already. */
  boolean has(String name) {
    return draft.find(name) >= 0 || restates(name);
  }

  /** Whether the statement gives the column of this new name a whole new definition. */
  boolean restates(String name) {
    return changes.stream().anyMatch(change -> change.column.name().equalsIgnoreCase(name));
  }

  void add(DeclaredColumn column, @Nullable String after) {
    changes.add(new Change(null, column, after));
  }

  void change(String old, DeclaredColumn column, @Nullable String after) {
    changes.add(new Change(slot(old), column, after));
    rename(old, column.name());
  }

  void rename(String old, String name) {
    if (dropped.contains(slot(old).id()) || newNames.put(slot(old).id(), name) != null) {
      throw UnclearException.notUnderstood("two changes of the column " + old);
    }
  }

  void drop(String name) {
    if (newNames.containsKey(slot(name).id())) {
      throw UnclearException.notUnderstood("two changes of the column " + name);
    }
    dropped.add(slot(name).id());
  }

  /** No tokens take the default away. */
  void setDefault(String name, List<Token> tokens) {
    defaults.put(slot(name).id(), tokens);
  }

  /** Applies all of it. With a conversion, every column of text gets the table's collation. */
  void apply(boolean converts) {
    Map<String, String> names = new HashMap<>();
    draft.slots.removeIf(slot -> dropped.contains(slot.id()));
    for (Draft.Slot slot : draft.slots) {
      names.put(slot.column().name(), newNames.getOrDefault(slot.id(), slot.column().name()));
    }
    List<String> all = new ArrayList<>(names.values());
    changes.forEach(change -> all.add(change.column.name()));
    String collation =
        draft
            .collation()
            .orElseThrow(() -> UnclearException.notUnderstood("a table without a collation"));
    draft.slots.replaceAll(slot -> kept(slot, converts ? collation : null));
    Set<Integer> restated = new HashSet<>();
    for (Change change : changes) {
      Column column = change.column.column(() -> collation, all);
      if (converts && column.raw().charset() != null) {
        throw UnclearException.notUnderstood("a new definition of text beside a conversion");
      }
      Draft.Slot slot =
          change.old == null ? draft.newSlot(column) : new Draft.Slot(change.old.id(), column);
      if (defaults.containsKey(slot.id())) {
        throw UnclearException.notUnderstood("two changes of the column " + column.name());
      }
      restated.add(slot.id());
      place(slot, change);
    }
    draft.follow(names, restated);
  }

  /** What the rows got in the new columns, by their ids. */
  Map<Integer, Object> fills(Layout layout) {
    Map<Integer, Object> fills = new HashMap<>();
    added.forEach(
        (id, declared) -> {
          Column column = layout.column(id).orElseThrow();
          if (column.isGenerated() || column.details().nextNumber() != null) {
            throw new UnclearException(
                "the server has computed the new column " + column.name() + " without logging it");
          }
          Object fill = declared.initial(column).fill(column, context);
          if (fill != null) {
            fills.put(id, fill);
          }
        });
    return fills;
  }

  private void place(Draft.Slot slot, Change change) {
    int at = Iterables.indexOf(draft.slots, each -> each.id() == slot.id());
    if (at < 0) {
      added.put(slot.id(), change.column);
      at = draft.slots.size();
    } else {
      draft.slots.remove(at);
    }
    if (change.after != null) {
      at = change.after.equals(FIRST) ? 0 : draft.position(change.after) + 1;
    }
    draft.slots.add(at, slot);
  }

  private Draft.Slot kept(Draft.Slot slot, @Nullable String conversion) {
    Column old = slot.column();
    RawType raw =
        conversion == null ? old.raw() : DeclaredType.converted(old.raw(), conversion, context);
    Column column =
        Draft.retyped(
            new Column(
                newNames.getOrDefault(slot.id(), old.name()),
                raw,
                old.type(),
                true,
                false,
                old.zone(),
                old.details()),
            raw,
            old.nullable());
    List<Token> tokens = defaults.get(slot.id());
    if (tokens == null) {
      return new Draft.Slot(slot.id(), column);
    }
    ColumnDetails details = old.details();
    return new Draft.Slot(
        slot.id(),
        column.with(
            new ColumnDetails(
                tokens.isEmpty() ? null : DeclaredDefault.of(tokens, column, context).described(),
                details.nextNumber(),
                details.generatedAs(),
                details.nativeClause(),
                details.comment())));
  }

  private Draft.Slot slot(String name) {
    return draft.slots.get(draft.position(name));
  }
}
