package io.chunjun.connector.jdbc.dialect;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ColumnDefault;
import io.chunjun.core.catalog.ColumnDetails;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.NativeFeature;
import io.chunjun.core.catalog.Table;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Strips a source's table for {@link Alterations#plain}. What goes stays as a feature without SQL,
 * so that it is listed once, when the table is created. By default nothing native is kept.
 */
public class PlainTable {
  private final Table source;
  private final List<NativeFeature> omissions = new ArrayList<>();

  public PlainTable(Table source) {
    this.source = source;
  }

  public final Table build() {
    List<Column> columns = source.columns().stream().map(c -> c.with(details(c))).toList();
    Index key = Optional.ofNullable(source.primaryKey()).flatMap(this::portable).orElse(null);
    List<Index> indexes =
        source.indexes().stream().flatMap(index -> secondary(index).stream()).toList();
    source.foreignKeys().forEach(foreign -> omit("foreign key " + foreign.name()));
    List<NativeFeature> features = new ArrayList<>(kept(source.features()));
    source.features().stream()
        .filter(feature -> !feature.description().isEmpty() && !features.contains(feature))
        .forEach(feature -> omit(feature.description()));
    features.addAll(omissions);
    return new Table(
        source.name(),
        source.engine(),
        source.view(),
        columns,
        key,
        indexes,
        List.of(),
        features.stream().distinct().toList(),
        source.comment(),
        source.estimatedRows(),
        source.estimatedBytes());
  }

  /** The features of the result. */
  protected List<NativeFeature> kept(List<NativeFeature> features) {
    return List.of();
  }

  /** Whether a default that is an expression depends on the name of a column or a sequence. */
  protected boolean hidesNames(ColumnDefault given) {
    return false;
  }

  /** What stays of the default of a column that numbers its rows. */
  protected @Nullable ColumnDefault numbering(Column column) {
    return null;
  }

  protected @Nullable String formula(Column column) {
    return column.details().generatedAs();
  }

  /** What stays of a column's native clause. */
  protected @Nullable String clause(Column column, String clause) {
    omit(clause + " of column " + column.name());
    return null;
  }

  protected final void omit(String what) {
    omissions.add(new NativeFeature(what, NativeFeature.Place.AFTER_LOAD, ""));
  }

  private ColumnDetails details(Column column) {
    ColumnDetails details = column.details();
    ColumnDefault given = details.defaultValue();
    BigInteger next = details.nextNumber();
    if (next != null && column.nullable()) {
      // A column that numbers its rows would refuse a NULL, or put a number in its place.
      omit("the numbering of column " + column.name());
      next = null;
      given = null;
    } else if (next != null) {
      given = numbering(column);
    } else if (given != null && given.literal() == null && hidesNames(given)) {
      omit("the default " + given.sql() + " of column " + column.name());
      given = null;
    }
    String clause = details.nativeClause();
    return new ColumnDetails(
        given,
        next,
        formula(column),
        clause == null ? null : clause(column, clause),
        details.comment());
  }

  /** A constraint that is checked late lets rows clash for a while, and so must the copy. */
  private Optional<Index> secondary(Index index) {
    boolean late = String.valueOf(index.nativeSql()).matches("(?s).*\\) DEFERRABLE[A-Z ]*");
    if (late && index.unique() && index.portable()) {
      omit("that index " + index.name() + " is unique");
      return Optional.of(new Index(index.name(), false, index.parts(), true, null));
    }
    return portable(index);
  }

  private Optional<Index> portable(Index index) {
    if (!index.portable()) {
      omit((index.unique() ? "unique index " : "index ") + index.name());
      return Optional.empty();
    }
    return Optional.of(new Index(index.name(), index.unique(), index.parts(), true, null));
  }
}
