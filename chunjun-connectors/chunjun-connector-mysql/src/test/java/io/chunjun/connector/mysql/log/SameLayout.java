package io.chunjun.connector.mysql.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ColumnDefault;
import io.chunjun.core.catalog.ColumnDetails;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.log.Layout;
import io.chunjun.core.type.Kind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Compares a layout that DDL has led to with the catalog's, in all but the spelling of SQL. */
final class SameLayout {
  private SameLayout() {}

  static void assertSame(Layout found, Layout described, String history) {
    assertThat(lines(found)).as(history).containsExactlyElementsOf(lines(described));
    assertThat(found.key().isEmpty()).as(history).isEqualTo(described.key().isEmpty());
  }

  private static List<String> lines(Layout layout) {
    Table table = layout.table();
    List<String> lines = new ArrayList<>();
    lines.add(table.name() + " " + table.comment());
    table.columns().forEach(column -> lines.add(line(column)));
    table.allIndexes().stream()
        .map(index -> index.parts().isEmpty() ? index.name() : index.toString())
        .sorted()
        .forEach(lines::add);
    table.foreignKeys().stream().map(Object::toString).sorted().forEach(lines::add);
    table.features().stream()
        .map(
            feature ->
                feature.sql().matches("(COLLATE|ENGINE)=.*")
                    ? feature.sql()
                    : feature.description())
        .filter(text -> !text.isEmpty())
        .sorted()
        .forEach(lines::add);
    return lines;
  }

  private static String line(Column column) {
    ColumnDetails details = column.details();
    return Arrays.asList(
            column.name(),
            column.raw(),
            column.type().kind(),
            column.nullable(),
            column.key(),
            column.zone(),
            meaning(details.defaultValue(), column.type().kind()),
            details.nextNumber() != null,
            column.isGenerated(),
            details.nativeClause(),
            details.comment())
        .toString();
  }

  private static String meaning(ColumnDefault given, Kind kind) {
    if (given == null || given.literal() == null) {
      return given == null ? "none" : given.form().name();
    } else if (kind.isNumber()) {
      return new BigDecimal(given.literal()).stripTrailingZeros().toPlainString();
    }
    return kind.isTemporal()
        ? given.literal().replaceFirst("(\\.\\d*[1-9])0*|\\.0+", "$1")
        : given.literal();
  }
}
