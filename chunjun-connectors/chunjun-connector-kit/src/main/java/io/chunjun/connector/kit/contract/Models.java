package io.chunjun.connector.kit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ColumnDetails;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.type.ValueType;
import java.util.List;

/** The suite's columns as another system's table, after which a connector makes its own. */
final class Models {
  private static final int DIGITS = 38;
  private static final int SCALE = 10;

  private Models() {}

  static Table table(String name, List<TestColumn> columns) {
    return new Table(
        TableName.of(name),
        "",
        false,
        columns.stream().map(Models::column).toList(),
        Index.key(name + "_key", List.of(TestColumn.ID.label())),
        List.of(),
        List.of(),
        List.of(),
        null,
        0,
        0);
  }

  private static Column column(TestColumn column) {
    ValueType type =
        column == TestColumn.AMOUNT
            ? ValueType.decimal(DIGITS, SCALE)
            : ValueType.of(column.kind());
    Column any = Column.of(column.label(), type);
    return column == TestColumn.ID
        ? new Column(any.name(), any.raw(), type, false, true, null, ColumnDetails.NONE)
        : any;
  }

  static void assertCopies(Trial trial, TrialJob job, TestTable table, List<TestRow> rows) {
    table.listen();
    job.run();
    assertThat(trial.arrived(table, rows)).containsExactlyInAnyOrderElementsOf(rows);
  }
}
