package io.chunjun.connector.file;

import io.chunjun.core.catalog.Alterations;
import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.ForeignKey;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.NewTable;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.catalog.Unfinished;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** The catalog of a source that has nothing but tables, and is never changed. */
record ListedCatalog(
    String identity,
    List<String> tableNames,
    Function<String, Table> describer,
    ToLongFunction<String> counter)
    implements Catalog {
  private static final String ONLY_READ = "only a source";

  @Override
  public String defaultSchema() {
    return "";
  }

  @Override
  public Optional<Table> describe(String name) {
    return Optional.of(name).filter(tableNames::contains).map(describer);
  }

  @Override
  public Optional<Table> describe(TableName name) {
    return describe(name.name());
  }

  @Override
  public List<String> otherObjects() {
    return List.of();
  }

  @Override
  public boolean hasRows(Table table) {
    return count(table) > 0;
  }

  @Override
  public long count(Table table) {
    return counter.applyAsLong(table.name().name());
  }

  @Override
  public List<TableName> heirs(Table table) {
    return List.of();
  }

  @Override
  public List<TableName> referrers(Table table) {
    return List.of();
  }

  @Override
  public boolean enforcesForeignKeys() {
    return false;
  }

  @Override
  public Alterations alterations() {
    throw new UnsupportedOperationException(ONLY_READ);
  }

  @Override
  public void create(List<NewTable> tables) {
    throw new UnsupportedOperationException(ONLY_READ);
  }

  @Override
  public boolean isReadyFor(Table table, Table model) {
    throw new UnsupportedOperationException(ONLY_READ);
  }

  @Override
  public void makeReady(Table table, Table model) {
    throw new UnsupportedOperationException(ONLY_READ);
  }

  @Override
  public void drop(List<TableName> tables) {
    throw new UnsupportedOperationException(ONLY_READ);
  }

  @Override
  public void clear(List<Table> tables) {
    throw new UnsupportedOperationException(ONLY_READ);
  }

  @Override
  public void publish(List<Table> tables, List<Table> stages) {
    throw new UnsupportedOperationException(ONLY_READ);
  }

  @Override
  public void addIndex(Table model, Index index) {
    throw new UnsupportedOperationException(ONLY_READ);
  }

  @Override
  public void addForeignKey(Table model, ForeignKey key) {
    throw new UnsupportedOperationException(ONLY_READ);
  }

  @Override
  public void dropForeignKey(Table table, ForeignKey key) {
    throw new UnsupportedOperationException(ONLY_READ);
  }

  @Override
  public void complete(Table model) {
    throw new UnsupportedOperationException(ONLY_READ);
  }

  @Override
  public void advanceNumbering(Table table, Table model) {
    throw new UnsupportedOperationException(ONLY_READ);
  }

  @Override
  public Map<String, Unfinished> unfinished() {
    return Map.of();
  }

  @Override
  public void markUnfinished(Map<String, Unfinished> marks) {
    throw new UnsupportedOperationException(ONLY_READ);
  }

  @Override
  public void markFinished(Collection<String> tables) {
    throw new UnsupportedOperationException(ONLY_READ);
  }
}
