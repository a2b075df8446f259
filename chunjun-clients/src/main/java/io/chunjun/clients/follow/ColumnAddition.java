package io.chunjun.clients.follow;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ColumnDefault;
import io.chunjun.core.catalog.ColumnDetails;
import io.chunjun.core.catalog.NewTable;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.fit.RowFitter;
import io.chunjun.core.follow.ChangeWriter;
import io.chunjun.core.log.Layout;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import io.chunjun.ddl.SchemaDiff;
import io.chunjun.restore.FollowedTable.Debt;
import io.chunjun.restore.FollowedTable.Owed;
import io.chunjun.restore.Standing;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives a target a new column, and its old rows the value that the source gave them. */
record ColumnAddition(Site site, EvolvingTable target, Layout next, Map<Integer, Object> fills) {
  void add(int column, Column source) {
    if (target.table().columns().containsKey(column) || !new Adoption(site).carries(next, column)) {
      return;
    }
    String wanted = site.columnOf(next, source.name());
    if (target.table().columns().containsValue(wanted)) {
      throw new JobFailedException(
          "Table "
              + target.first().name()
              + " has the new column "
              + source.name()
              + ", but in the target another column has kept that name.\n"
              + "Go on with --on-schema-change add-column=keep.");
    }
    String name =
        target
            .live()
            .column(wanted)
            .map(Column::name)
            .filter(there -> !target.table().columns().containsValue(there))
            .orElse(wanted);
    NewTable model = site.model(target.table().with(next).mapping(column, name));
    Object fill = fills.get(column);
    boolean fillsItself =
        fill == null ? source.details().defaultValue() == null : isDefault(fill, source);
    Optional<Column> there =
        target.live().columns().stream().filter(each -> each.name().equals(name)).findFirst();
    Debt leftOver = new Debt(Owed.LEFT_OVER, name);
    if (hasOtherDefaultInShards(name, source)
        || (there.isPresent() && isWrittenByOthers() && !hasGiven(there.get(), source, fill))) {
      target.stale(
          "its new column " + source.name() + " has another default than that of its shards");
    } else if (there.isPresent() && target.table().debts().contains(leftOver)) {
      target.stale(
          "its new column " + source.name() + " has the values of one that it has dropped");
    }
    if (there.isEmpty()) {
      target.alter(
          (alterations, live) ->
              alterations.addColumn(live, fillsItself ? model : withoutDefaults(model), name));
    }
    Column added = target.live().column(name).orElseThrow();
    if (fill != null
        && !added.isGenerated()
        && !(fillsItself && added.details().defaultValue() != null)) {
      fill(source, added, fill);
    }
    if (!added.isGenerated()
        && source.details().defaultValue() != null
        && added.details().defaultValue() == null) {
      target.alter((alterations, live) -> alterations.setDefault(live, model, name));
    }
    site.book()
        .put(
            target
                .table()
                .mapping(column, name)
                .paying(leftOver::equals)
                .owing(source.nullable() ? List.of() : List.of(Debt.of(Owed.NOT_NULL, column))));
  }

  private void fill(Column source, Column added, Object value) {
    if (!(target.table().standing() instanceof Standing.Following)
        || !site.targets().catalog().hasRows(target.live())) {
      return;
    } else if (!site.siblings(target.table()).isEmpty() || isWrittenByOthers()) {
      target.stale(
          "its new column " + source.name() + " has a value in the rows of only this shard");
      return;
    }
    RowFitter.Fitted fitted = fitted(source, value, added);
    fitted.rejections().stream()
        .findFirst()
        .ifPresent(
            rejection -> {
              throw new JobFailedException(
                  rejection.describe(
                      "Table "
                          + target.table().target()
                          + " cannot take the value that old rows have in a new column."));
            });
    try (ChangeWriter writer = site.targets().changes(List.of(target.table().target())).open()) {
      writer.fill(target.live(), added, fitted.rows());
      writer.commit();
    } catch (RowsRefusedException e) {
      throw new JobFailedException(
          "Cannot fill column "
              + added.name()
              + " of "
              + target.table().target()
              + ": "
              + e.getMessage()
              + ".",
          e);
    }
  }

  private RowFitter.Fitted fitted(Column source, Object value, Column into) {
    List<Column> given = List.of(source.shownIn(ZoneOffset.UTC));
    RowBatch one = RowBatch.of(given);
    one.column(0).add(value);
    one.endRow();
    return new RowFitter(target.table().target(), given, List.of(into), site.request().fit())
        .fit(one);
  }

  private boolean isWrittenByOthers() {
    return site.targets().isWrittenByOthers(target.table().target());
  }

  /** Whether the column that another job has added has given all old rows this value. */
  private boolean hasGiven(Column there, Column source, @Nullable Object fill) {
    ColumnDefault theirs = there.details().defaultValue();
    String literal = theirs == null ? null : theirs.literal();
    if (there.isGenerated() || fill == null || literal == null) {
      return there.isGenerated() || (fill == null && theirs == null);
    } else if (isDefault(fill, there)) {
      return true;
    }
    RowBatch ours = fitted(source, fill, there).rows();
    RowBatch given =
        fitted(Column.of(there.name(), ValueType.of(Kind.TEXT)), literal, there).rows();
    return ours.size() == 1
        && given.size() == 1
        && Objects.deepEquals(ours.column(0).get(0), given.column(0).get(0));
  }

  private static boolean isDefault(Object value, Column column) {
    ColumnDefault given = column.details().defaultValue();
    return given != null && ValueText.of(value).equals(given.literal());
  }

  private static NewTable withoutDefaults(NewTable model) {
    Table table = model.model();
    return new NewTable(
        table.withColumns(
            table.columns().stream()
                .map(column -> column.isGenerated() ? column : column.with(ColumnDetails.NONE))
                .toList()),
        model.types());
  }

  private boolean hasOtherDefaultInShards(String name, Column source) {
    return site.siblings(target.table()).stream()
        .flatMap(
            shard ->
                shard.columns().entrySet().stream()
                    .filter(each -> each.getValue().equals(name))
                    .flatMap(each -> shard.layout().column(each.getKey()).stream()))
        .anyMatch(other -> !SchemaDiff.defaultOf(other).equals(SchemaDiff.defaultOf(source)));
  }
}
