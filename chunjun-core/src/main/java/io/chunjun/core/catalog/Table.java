package io.chunjun.core.catalog;

import io.chunjun.core.error.RefusedException;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table or view as its catalog describes it.
 *
 * @param indexes all but the primary key
 * @param estimatedRows from statistics; negative if unknown
 * @param estimatedBytes from statistics; negative if unknown
 */
public record Table(
    TableName name,
    String engine,
    boolean view,
    List<Column> columns,
    @Nullable Index primaryKey,
    List<Index> indexes,
    List<ForeignKey> foreignKeys,
    List<NativeFeature> features,
    @Nullable String comment,
    long estimatedRows,
    long estimatedBytes)
    implements Serializable {

  public Table {
    Set<String> keyed = new HashSet<>();
    Stream.concat(Stream.ofNullable(primaryKey), indexes.stream())
        .filter(Index::portable)
        .forEach(index -> keyed.addAll(index.columns()));
    foreignKeys.forEach(key -> keyed.addAll(key.columns()));
    columns = columns.stream().map(c -> keyed.contains(c.name()) ? c.asKey() : c).toList();
  }

  /** The column of this name, or the only one that differs from it in letter case alone. */
  public Optional<Column> column(String wanted) {
    return Names.match(wanted, columns, Column::name);
  }

  /** The same for a target of a sync, which is refused if it has none. */
  public Column columnToWrite(String wanted) {
    return column(wanted)
        .orElseThrow(
            () ->
                new RefusedException(
                    "The target's table "
                        + name
                        + " has no column \""
                        + wanted
                        + "\". Add it, or copy this table with a job file that lists the"
                        + " columns."));
  }

  public List<String> columnNames() {
    return columns.stream().map(Column::name).toList();
  }

  /** The primary key, then the other indexes. */
  public List<Index> allIndexes() {
    return Stream.concat(Stream.ofNullable(primaryKey), indexes.stream()).toList();
  }

  /** The primary key, then the other unique indexes on whole columns. */
  public List<Index> keys() {
    return allIndexes().stream().filter(index -> index.unique() && index.isPlain()).toList();
  }

  public List<NativeFeature> featuresAt(NativeFeature.Place place) {
    return features.stream().filter(feature -> feature.place() == place).toList();
  }

  public Table named(TableName other) {
    return new Table(
        other,
        engine,
        view,
        columns,
        primaryKey,
        indexes,
        foreignKeys,
        features,
        comment,
        estimatedRows,
        estimatedBytes);
  }

  public Table withColumns(List<Column> replaced) {
    return with(replaced, foreignKeys);
  }

  public Table withForeignKeys(List<ForeignKey> replaced) {
    return with(columns, replaced);
  }

  /** The model of a table with only these columns' types, and a primary key if one is given. */
  public Table bare(String other, List<Column> kept, List<String> key) {
    List<Column> plain =
        kept.stream()
            .map(
                c ->
                    new Column(
                        c.name(),
                        c.raw(),
                        c.type(),
                        c.nullable(),
                        false,
                        c.zone(),
                        ColumnDetails.NONE))
            .toList();
    Index primary = key.isEmpty() ? null : Index.key(other + "_key", key);
    return new Table(
        TableName.of(other),
        engine,
        false,
        plain,
        primary,
        List.of(),
        List.of(),
        List.of(),
        null,
        0,
        0);
  }

  private Table with(List<Column> newColumns, List<ForeignKey> newKeys) {
    return new Table(
        name,
        engine,
        view,
        newColumns,
        primaryKey,
        indexes,
        newKeys,
        features,
        comment,
        estimatedRows,
        estimatedBytes);
  }
}
