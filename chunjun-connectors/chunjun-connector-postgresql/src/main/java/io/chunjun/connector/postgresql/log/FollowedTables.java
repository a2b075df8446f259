package io.chunjun.connector.postgresql.log;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.log.Layout;
import io.chunjun.core.log.LogTask;
import io.chunjun.core.log.TableEvent;
import io.chunjun.core.log.TableFilter;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A reader's tables. Each event that the reader tells goes through here. */
final class FollowedTables {
  private final TableFilter filter;
  private final Map<TableName, Followed> byName = new LinkedHashMap<>();

  /** A renamed table can be here twice, if it was captured again under its later name. */
  private final ListMultimap<Long, Followed> byOid = ArrayListMultimap.create();

  private final Set<TableName> passedOver;
  private final Set<TableName> unclear = new HashSet<>();

  FollowedTables(LogTask task) {
    this.filter = task.filter();
    this.passedOver = new HashSet<>(task.passedOver());
    task.tables().forEach(this::keep);
  }

  List<Followed> all() {
    return List.copyOf(byName.values());
  }

  /** The table that a change belongs to, unless that is of no interest. */
  @Nullable Followed find(long oid, long commit) {
    for (Followed table : byOid.get(oid)) {
      if (table.isLiveAt(commit)) {
        return table;
      }
    }
    return null;
  }

  boolean has(long oid) {
    return byOid.containsKey(oid);
  }

  boolean matches(TableName name) {
    return filter.matches(name);
  }

  /** Whether a table of this name would be news. */
  boolean isFree(TableName name) {
    return !byName.containsKey(name) && !unclear.contains(name) && filter.matches(name);
  }

  boolean isPassedOver(TableName name) {
    return passedOver.contains(name);
  }

  /** A name that has gone can be reported again. */
  void forgetAllBut(Set<TableName> present) {
    unclear.retainAll(present);
  }

  /**
   * What it means that a table has left its name, unless it is followed under the new one.
   *
   * @param replaced whether the catalog has a table of the old name
   */
  Optional<TableEvent> departure(Followed table, @Nullable TableName newName, boolean replaced) {
    if (replaced) {
      return Optional.of(new TableEvent.Unclear(table.name(), "another table has taken its name"));
    }
    return newName != null && isFree(newName) && !isPassedOver(newName)
        ? Optional.empty()
        : Optional.of(new TableEvent.Dropped(table.name()));
  }

  void apply(TableEvent event) {
    if (event instanceof TableEvent.Truncated) {
      return;
    }
    Followed former = byName.remove(event.name());
    if (former != null) {
      byOid.remove(former.state().oid(), former);
    }
    if (event instanceof TableEvent.Altered altered) {
      keep(altered.layout());
    } else if (event instanceof TableEvent.Unclear) {
      unclear.add(event.name());
      passedOver.remove(event.name());
    }
  }

  private void keep(Layout layout) {
    Followed table = new Followed(layout);
    byName.put(layout.name(), table);
    byOid.put(table.state().oid(), table);
  }
}
