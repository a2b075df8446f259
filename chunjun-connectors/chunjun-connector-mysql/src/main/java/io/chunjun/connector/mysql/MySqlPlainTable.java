package io.chunjun.connector.mysql;

import static java.util.stream.Collectors.partitioningBy;

import io.chunjun.connector.jdbc.dialect.PlainTable;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ColumnDefault;
import io.chunjun.core.catalog.NativeFeature;
import io.chunjun.core.catalog.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a MySQL table's collation and storage options, and puts it into InnoDB. */
final class MySqlPlainTable extends PlainTable {
  private static final Pattern STORAGE =
      Pattern.compile("(?i)(ROW_FORMAT|KEY_BLOCK_SIZE|STATS_\\w+|`PAGE_COMPRESS\\w+`)=.*");
  private static final Pattern HARMLESS = Pattern.compile("INVISIBLE|/\\*!\\d+ (INVISIBLE|SRID).*");

  MySqlPlainTable(Table source) {
    super(source);
  }

  @Override
  protected List<NativeFeature> kept(List<NativeFeature> features) {
    List<String> options =
        features.stream()
            .filter(feature -> feature.place() == NativeFeature.Place.AFTER_COLUMNS)
            .map(NativeFeature::sql)
            .toList();
    Optional<String> otherEngine =
        options.stream()
            .filter(sql -> sql.startsWith("ENGINE=") && !sql.equals(NativeOptions.INNODB))
            .findFirst();
    otherEngine.ifPresent(sql -> omit(sql.replace("ENGINE=", "the engine ") + " (it has InnoDB)"));
    String collation =
        options.stream()
            .filter(sql -> sql.startsWith(NativeOptions.COLLATE))
            .findFirst()
            .orElse(NativeOptions.COLLATE + "utf8mb4_bin");
    return Stream.concat(
            Stream.of(collation, NativeOptions.INNODB),
            options.stream().filter(sql -> otherEngine.isEmpty() && STORAGE.matcher(sql).matches()))
        .map(sql -> new NativeFeature("", NativeFeature.Place.AFTER_COLUMNS, sql))
        .toList();
  }

  @Override
  protected boolean hidesNames(ColumnDefault given) {
    return given.sql().contains("`");
  }

  /** The columns of a table's history are ordinary ones in a table without. */
  @Override
  protected @Nullable String formula(Column column) {
    String formula = column.details().generatedAs();
    return formula == null || formula.startsWith("GENERATED ALWAYS AS ROW ") ? null : formula;
  }

  /** A CHECK could refuse rows, and ON UPDATE would change those that are updated in part. */
  @Override
  protected @Nullable String clause(Column column, String clause) {
    Map<Boolean, List<String>> words =
        DdlText.words(clause).stream().collect(partitioningBy(HARMLESS.asMatchPredicate()));
    String kept = String.join(" ", words.getOrDefault(true, List.of()));
    String lost = String.join(" ", words.getOrDefault(false, List.of()));
    if (!lost.isEmpty()) {
      omit(lost + " of column " + column.name());
    }
    return kept.isEmpty() ? null : kept;
  }
}
