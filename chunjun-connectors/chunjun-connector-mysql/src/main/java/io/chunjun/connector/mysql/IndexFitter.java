package io.chunjun.connector.mysql;

import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Fits a model's index to the columns that its copy really has. */
final class IndexFitter {
  private final ServerVersion version;
  private final Table table;
  private final Consumer<String> omit;

  IndexFitter(ServerVersion version, Table table, Consumer<String> omit) {
    this.version = version;
    this.table = table;
    this.omit = omit;
  }

  /** The index to build, with prefixes where its columns are too long; nothing if there is none. */
  Optional<Index> fit(Table model, Index index) {
    boolean fromMySql = model.engine().equals(MySqlTypes.ENGINE);
    if (fromMySql
        && version.mariaDb()
        && String.valueOf(index.nativeSql()).matches("(?s).*` \\((.*,)?\\(.*")) {
      omit.accept("index " + index.name() + " (MariaDB has no indexes on expressions)");
      return Optional.empty();
    }
    boolean hashed =
        String.valueOf(index.nativeSql()).endsWith("USING HASH") && !version.hasLongUniqueKeys();
    boolean tooLong =
        index.nativeSql() == null && index.parts().stream().anyMatch(part -> width(part).large());
    if (!index.portable() || (fromMySql && !hashed && !tooLong && hasSameTypes(model, index))) {
      return Optional.of(index);
    }
    return Optional.of(withPrefixes(index));
  }

  /** A portable index, cut to what a key can hold. */
  Index withPrefixes(Index index) {
    List<ColumnLayout.Width> widths = index.parts().stream().map(this::width).toList();
    long share = ColumnLayout.share(widths);
    List<Index.Part> parts = new ArrayList<>();
    for (int i = 0; i < widths.size(); i++) {
      Index.Part part = index.parts().get(i);
      ColumnLayout.Width width = widths.get(i);
      boolean cut = width.unit() > 0 && (width.large() || width.bytes() > share);
      int prefix = cut ? (int) Math.min(share, width.bytes()) / width.unit() : part.prefix();
      parts.add(new Index.Part(part.column(), part.descending(), prefix));
    }
    if (index.unique() && !parts.equals(index.parts())) {
      if (version.hasLongUniqueKeys()) {
        return new Index(index.name(), true, index.parts(), true, null);
      }
      omit.accept("the full length of unique index " + index.name() + " (it compares prefixes)");
    }
    return new Index(index.name(), index.unique(), parts, true, null);
  }

  private boolean hasSameTypes(Table model, Index index) {
    return index.columns().stream()
        .allMatch(
            name ->
                model
                    .column(name)
                    .map(c -> c.raw().name())
                    .equals(table.column(name).map(c -> c.raw().name())));
  }

  private ColumnLayout.Width width(Index.Part part) {
    ColumnLayout.Width whole =
        ColumnLayout.Width.of(
            table.column(part.column()).map(c -> c.raw().declaration()).orElse(""));
    return part.prefix() == 0 || whole.unit() == 0
        ? whole
        : new ColumnLayout.Width((long) part.prefix() * whole.unit(), whole.unit(), false);
  }
}
