package io.chunjun.clients.follow;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.clients.run.Watcher;
import io.chunjun.core.catalog.NewTable;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.log.ChangeLog;
import io.chunjun.core.log.Layout;
import io.chunjun.core.log.TableFilter;
import io.chunjun.ddl.ChangeKind;
import io.chunjun.ddl.SchemaPolicy;
import io.chunjun.restore.FollowBook;
import io.chunjun.restore.FollowedTable;
import io.chunjun.restore.Standing;
import java.util.List;

/** What all parts of one attempt at following work with. */
record Site(
    FollowRequest request,
    ChangeLog log,
    TableFilter filter,
    Targets targets,
    FollowBook book,
    Watcher watcher) {

  SchemaPolicy policy() {
    return request.choices().policy();
  }

  /** The name with its schema, as mappings know it. */
  TableName qualified(TableName table) {
    return new TableName(requireNonNullElse(table.schema(), log.defaultSchema()), table.name());
  }

  String targetOf(TableName source) {
    TableName mapped = request.names().table(qualified(source), log.database());
    String schema = mapped.schema();
    if (schema != null && !schema.equalsIgnoreCase(targets.catalog().defaultSchema())) {
      throw new RefusedException(
          String.format(
              "Table %s is mapped to %s, but the job writes to %s. Name that schema in the target's"
                  + " URL, with a job for each schema.",
              source, mapped, targets.catalog().defaultSchema()));
    }
    return mapped.name();
  }

  String columnOf(Layout layout, String column) {
    return request.names().column(qualified(layout.name()), column);
  }

  /** The other tables that go into the same target. */
  List<FollowedTable> siblings(FollowedTable table) {
    return book.into(table.target()).stream()
        .filter(other -> !other.id().equals(table.id()))
        .toList();
  }

  void noteOtherJobs() {
    targets.knowOthers(book.tablesOfOthers());
    book.noteSharing(targets.ofOthers());
  }

  boolean isShared(FollowedTable table) {
    return table.shared() || targets.isWrittenByOthers(table.target());
  }

  /**
   * Whether a copy may delete rows. One would hide a TRUNCATE or a DROP from a policy against it.
   */
  boolean mayReplace(FollowedTable table) {
    if (!(table.standing() instanceof Standing.Following)) {
      return Staleness.why(table.standing()).merge() == Standing.Merge.REPLACE && !isShared(table);
    }
    return !isShared(table)
        && policy().applies(ChangeKind.TRUNCATE_TABLE)
        && policy().of(ChangeKind.DROP_TABLE) != SchemaPolicy.Action.FAIL;
  }

  NewTable model(FollowedTable table) {
    return new Models(targets.alterations(), request).of(table);
  }
}
