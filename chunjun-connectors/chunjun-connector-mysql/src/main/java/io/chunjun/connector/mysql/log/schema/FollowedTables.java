package io.chunjun.connector.mysql.log.schema;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ForeignKey;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.log.Layout;
import io.chunjun.core.log.LogTask;
import io.chunjun.core.log.TableEvent;
import io.chunjun.core.log.TableFilter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The layouts of a reader, and what each statement of the log makes of them.
 *
 * <p>Invariant: a table has a layout only while all that has happened to it is understood. A name
 * whose layout is of a later position, and one that was given up, counts as outside the filter.
 */
public final class FollowedTables {
  /** Where the reader is. */
  public interface Place {
    /** Whether the present transaction is at or before a position; false for an empty one. */
    boolean isUpTo(String position);

    /** The position at which the log ends now. */
    String end();
  }

  private final TableFilter filter;
  private final ServerFacts server;
  private final Place place;
  private final List<Layout> given;
  private final Set<TableName> passedOver;
  private final Set<TableName> givenUp = new HashSet<>();

  /** Names in the filter that had rows or DDL, but were no table when the server was asked. */
  private final Set<TableName> absent = new HashSet<>();

  private final Map<String, Set<String>> indirectWriters = new HashMap<>();
  private final Supplier<Map<TableName, Layout>> layouts = Suppliers.memoize(this::byFoldedName);

  private final List<TableEvent> events = new ArrayList<>();

  public FollowedTables(LogTask task, ServerFacts server, Place place) {
    this.filter = task.filter();
    this.server = server;
    this.place = place;
    this.given = task.tables();
    this.passedOver = new HashSet<>(task.passedOver());
  }

  /** Whether rows of a table, which is named with its database, can ever be wanted. */
  public boolean mayFollow(TableName table) {
    TableName name = server.ownName(table);
    return matches(name) || layouts.get().containsKey(server.folded(name));
  }

  /** Null unless the table's rows in the present transaction are to be passed on. */
  public @Nullable Layout layout(TableName name) {
    Layout layout = layouts.get().get(server.folded(name));
    return layout == null || place.isUpTo(layout.since()) ? null : layout;
  }

  /** For rows of a table without a layout. */
  public List<TableEvent> appeared(TableName name) {
    if (!passedOver.contains(name)) {
      notice(name);
    }
    return taken();
  }

  public List<TableEvent> giveUp(TableName name, String cause) {
    unclear(name, cause);
    return taken();
  }

  public List<TableEvent> giveUpAll(String cause) {
    followed().forEach(layout -> unclear(layout.name(), cause));
    return taken();
  }

  /** How a statement that was logged as text may reach a followed table, if it may. */
  public Optional<String> reachedBy(Command.Write write) {
    Optional<String> direct =
        write.mentions().stream()
            .filter(name -> layout(name) != null)
            .findFirst()
            .map(TableName::toString);
    if (direct.isPresent() || followed().isEmpty()) {
      return direct;
    }
    return write.mentions().stream()
        .filter(
            name ->
                indirectWriters
                    .computeIfAbsent(databaseOf(name), server::indirectWriters)
                    .contains(name.name().toLowerCase(Locale.ROOT)))
        .findFirst()
        .map(name -> "a followed table through the triggers, view or routine of " + name);
  }

  public List<TableEvent> apply(Command command, LoggedStatement statement) {
    if (command instanceof Command.Write) {
      return List.of();
    }
    indirectWriters.clear();
    DdlContext context = new DdlContext(statement, server);
    if (command instanceof Command.Create create) {
      create(create, context);
    } else if (command instanceof Command.Alter alter) {
      alter(alter, context);
    } else if (command instanceof Command.Rename rename) {
      for (int i = 0; i < rename.names().size(); i += 2) {
        rename(rename.names().get(i), rename.names().get(i + 1), context);
      }
    } else if (command instanceof Command.Drop drop) {
      drop.tables().forEach(name -> drop(name, statement));
    } else if (command instanceof Command.Truncate truncate) {
      change(
          truncate.table(), context, layout -> events.add(new TableEvent.Truncated(layout.name())));
    } else if (command instanceof Command.Repair repair) {
      repair.tables().stream()
          .map(this::layout)
          .filter(layout -> layout != null && !Layouts.hasTransactions(layout.table()))
          .forEach(
              layout -> unclear(layout.name(), "REPAIR TABLE may drop rows without logging them"));
    } else if (command instanceof Command.DropDatabase drop) {
      inDatabase(drop.database()).forEach(layout -> drop(layout.name(), statement));
    } else if (command instanceof Command.Recollate recollate) {
      inDatabase(recollate.database()).stream()
          .filter(layout -> place.isUpTo(Layouts.Notes.of(layout).assumedUntil()))
          .forEach(
              layout ->
                  unclear(
                      layout.name(), "its database had another character set when it was created"));
    }
    return taken();
  }

  private void create(Command.Create create, DdlContext context) {
    TableName name = create.table;
    absent.remove(name);
    if (create.ifNotExists && (layout(name) != null || passedOver.contains(name))) {
      notice(name);
      return;
    }
    drop(name, context.statement());
    if (!isOpen(name)) {
      return;
    }
    try {
      requirePlain(context.statement());
      Optional<TableName> model = CreateTable.model(create, context);
      Layout layout =
          model.isEmpty()
              ? CreateTable.layout(create, context, place::end)
              : CreateTable.like(
                  model
                      .map(this::layout)
                      .orElseThrow(
                          () ->
                              new UnclearException("it is made like a table that is not followed")),
                  name,
                  context);
      events.add(new TableEvent.Created(keep(layout)));
    } catch (UnclearException e) {
      unclear(name, e.reason());
    }
  }

  private void alter(Command.Alter alter, DdlContext context) {
    TableName name = alter.table();
    TableName partner = alter.partner();
    if (partner != null) {
      Stream.of(name, partner)
          .forEach(
              each -> unclear(each, "it has traded rows with a partition without logging them"));
      return;
    }
    if (alter.mayLoseForeignKeys(server.version())) {
      String cause = "an ALTER TABLE that also renames may have lost its foreign keys";
      if (layout(name) != null && alter.body().stream().anyMatch(token -> token.is("REFERENCES"))) {
        unclear(name, cause);
      }
      followed().stream()
          .filter(
              child ->
                  child.table().foreignKeys().stream()
                      .anyMatch(key -> child.name().equals(name) || key.parent().equals(name)))
          .forEach(child -> unclear(child.name(), cause));
    }
    int first = events.size();
    change(
        name,
        context,
        layout -> {
          TableEvent.Altered altered = AlterTable.apply(alter, layout, context);
          events.add(
              new TableEvent.Altered(layout.name(), keep(altered.layout()), altered.fills()));
        });
    Map<String, String> columns = AlterTable.renamedColumns(alter);
    followParent(name, name, columns);
    TableName newName = alter.newName();
    if (newName != null && !newName.equals(name)) {
      rename(name, newName, context);
    }
    merge(first);
  }

  private void rename(TableName from, TableName to, DdlContext context) {
    int first = events.size();
    Layout layout = layout(from);
    passedOver.remove(from);
    passedOver.remove(to);
    absent.remove(to);
    if (layout == null) {
      unclear(to, "it has got its name from a table that was not followed");
    } else if (context.statement().failed()) {
      Stream.of(from, to).forEach(name -> unclear(name, "its DDL has failed half way"));
    } else {
      layouts.get().remove(server.folded(from));
      if (isOpen(to)) {
        Draft draft = new Draft(layout, context);
        draft.rename(to);
        Layout renamed = draft.layout();
        layouts.get().put(server.folded(to), renamed);
        events.add(new TableEvent.Altered(layout.name(), renamed, Map.of()));
      } else {
        events.add(new TableEvent.Dropped(layout.name()));
      }
    }
    followParent(from, to, Map.of());
    merge(first);
  }

  private void drop(TableName name, LoggedStatement statement) {
    Layout layout = layout(name);
    passedOver.remove(name);
    if (layout != null && statement.failed()) {
      unclear(name, "its DDL has failed half way");
    } else if (layout != null) {
      layouts.get().remove(server.folded(name));
      events.add(new TableEvent.Dropped(layout.name()));
    }
  }

  private void change(TableName name, DdlContext context, Consumer<Layout> change) {
    Layout layout = layout(name);
    if (layout == null) {
      notice(name);
      return;
    }
    try {
      requirePlain(context.statement());
      if (context.statement().usesTemporaryTable()) {
        throw new UnclearException("its DDL may have meant a temporary table of the same name");
      }
      change.accept(layout);
    } catch (UnclearException e) {
      unclear(name, e.reason());
    }
  }

  /** Makes the foreign keys to a table follow its name and those of its columns. */
  private void followParent(TableName from, TableName to, Map<String, String> columns) {
    for (Layout child : followed()) {
      List<ForeignKey> keys = new ArrayList<>();
      for (ForeignKey key : child.table().foreignKeys()) {
        List<String> renamed =
            key.parentColumns().stream()
                .map(column -> columns.getOrDefault(column.toLowerCase(Locale.ROOT), column))
                .toList();
        boolean concerned = server.folded(key.parent()).equals(server.folded(from));
        keys.add(concerned ? Keys.withParent(key, to, renamed) : key);
      }
      if (!keys.equals(child.table().foreignKeys())) {
        Layout changed = withKeys(child, keys);
        layouts.get().put(server.folded(child.name()), changed);
        events.add(new TableEvent.Altered(child.name(), changed, Map.of()));
      }
    }
  }

  /** Joins the changes that one step has made to the same table. */
  private void merge(int first) {
    if (events.size() <= first || !(events.get(first) instanceof TableEvent.Altered)) {
      return;
    }
    for (int i = first + 1; i < events.size(); i++) {
      TableEvent.Altered earlier = (TableEvent.Altered) events.get(first);
      if (events.get(i) instanceof TableEvent.Altered later
          && later.name().equals(earlier.layout().name())) {
        events.set(first, new TableEvent.Altered(earlier.name(), later.layout(), earlier.fills()));
        events.remove(i--);
      }
    }
  }

  /** Follows a table with this layout, in which parents' columns are spelt as they declare them. */
  private Layout keep(Layout layout) {
    Optional<String> obstacle = Layouts.obstacle(layout.table(), server);
    if (obstacle.isPresent()) {
      throw new UnclearException(obstacle.get());
    }
    List<ForeignKey> keys = new ArrayList<>();
    for (ForeignKey key : layout.table().foreignKeys()) {
      Layout parent = key.parent().equals(layout.name()) ? layout : layout(key.parent());
      UnaryOperator<String> spelt =
          name ->
              parent == null ? name : parent.table().column(name).map(Column::name).orElse(name);
      keys.add(
          Keys.withParent(key, key.parent(), key.parentColumns().stream().map(spelt).toList()));
    }
    Layout kept = withKeys(layout, keys);
    layouts.get().put(server.folded(kept.name()), kept);
    return kept;
  }

  /** Reports a table that has no layout, if it is in the filter and can be followed now. */
  private void notice(TableName name) {
    if (!isOpen(name) || absent.contains(name)) {
      return;
    }
    Optional<Table> table = server.describe(name);
    if (table.isEmpty()) {
      absent.add(name);
    } else if (!passedOver.contains(name)) {
      unclear(name, "it has appeared without its definition");
    } else if (Layouts.obstacle(table.get(), server).isEmpty()) {
      passedOver.remove(name);
      unclear(name, "it can now be followed");
    }
  }

  private void unclear(TableName name, String cause) {
    Layout layout = layout(name);
    if (layout != null || (isOpen(name) && !passedOver.contains(name))) {
      layouts.get().remove(server.folded(name));
      givenUp.add(server.folded(name));
      events.add(new TableEvent.Unclear(layout == null ? name : layout.name(), cause));
    }
  }

  /** Whether a table of this name would be followed, and none is. */
  private boolean isOpen(TableName name) {
    TableName folded = server.folded(name);
    return matches(name) && !givenUp.contains(folded) && !layouts.get().containsKey(folded);
  }

  private boolean matches(TableName name) {
    return filter.matches(name) && !ServerFacts.isSystem(name);
  }

  private List<Layout> followed() {
    return layouts.get().values().stream().filter(layout -> !place.isUpTo(layout.since())).toList();
  }

  private List<Layout> inDatabase(String database) {
    return followed().stream()
        .filter(layout -> server.folded(databaseOf(layout.name())).equals(server.folded(database)))
        .toList();
  }

  private String databaseOf(TableName name) {
    return requireNonNullElse(name.schema(), server.defaultDatabase());
  }

  private List<TableEvent> taken() {
    List<TableEvent> taken = List.copyOf(events);
    events.clear();
    return taken;
  }

  private Map<TableName, Layout> byFoldedName() {
    Map<TableName, Layout> byName = new LinkedHashMap<>();
    given.forEach(layout -> byName.put(server.folded(layout.name()), layout));
    return byName;
  }

  private void requirePlain(LoggedStatement statement) {
    if (statement.failed()) {
      throw new UnclearException("its DDL has failed half way");
    } else if (server.version().mariaDb() && statement.has(LoggedStatement.Mode.OTHER_DIALECT)) {
      throw UnclearException.notUnderstood("the sql_mode ORACLE, MAXDB or EMPTY_STRING_IS_NULL");
    }
  }

  private static Layout withKeys(Layout layout, List<ForeignKey> keys) {
    return new Layout(
        layout.table().withForeignKeys(keys),
        layout.ids(),
        layout.nextId(),
        layout.key(),
        layout.unlogged(),
        layout.since(),
        layout.own());
  }
}
