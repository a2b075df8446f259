package io.chunjun.server.discovery;

import com.google.common.base.Ascii;
import io.chunjun.clients.job.Job;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.RateLimit;
import io.chunjun.core.connector.ReadOrder;
import io.chunjun.core.connector.ReadTask;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.SplitPlan;
import io.chunjun.core.connector.SplitReader;
import io.chunjun.core.flink.SplitSource;
import io.chunjun.core.row.Lane;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.row.ValueText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Asks for a table's first rows, as text. A queue gives none, as reading could take them away. */
public record Sampling(End source, String table) implements Question<Sampling.Rows> {
  private static final int MOST_ROWS = 10;
  private static final int LONGEST_VALUE = 200;

  /** The answer. A NULL is null. */
  public record Rows(List<String> columns, List<List<@Nullable String>> rows) {}

  @Override
  public Class<Rows> answerType() {
    return Rows.class;
  }

  @Override
  public Rows answer(Reach reach) {
    if (Reach.isDatabase(reach.connector(source))) {
      try (Database database = reach.source(source)) {
        return first(database.source(List.of(Reach.table(database, table))), SplitPlan.WHOLE);
      }
    }
    Job.Side reader = reach.reader(source);
    try (SourceSide side = reader.connector().openSource(reader.options(), reach.context())) {
      return side.isEndless() || side.following().isPresent() || side.subscription().isPresent()
          ? new Rows(List.of(), List.of())
          : first(
              side, side.plan(1, Collections.nCopies(side.tables().size(), ReadOrder.ANY)).get(0));
    }
  }

  private static Rows first(SourceSide side, SplitPlan plan) {
    List<Column> columns = side.tables().get(0).columns();
    RowBatch batch = RowBatch.of(columns);
    batch.limit(MOST_ROWS, RowBatch.FULL_AT_BYTES);
    for (String split : plan.splits().stream().limit(1).toList()) {
      ReadTask.Assignment first = new ReadTask.Assignment(new Lane(0, 0), split, null);
      if (side.source(
              new ReadTask("sample", List.of(ReadOrder.ANY), List.of(first), RateLimit.NONE, false))
          instanceof SplitSource splits) {
        try (SplitReader reader = splits.readers().unpack().openReader()) {
          reader.open(first, Map.of());
          reader.fill(batch);
          for (SplitReader.Part part :
              batch.size() == 0 ? reader.takeParts() : List.<SplitReader.Part>of()) {
            return texts(part.columns(), part.rows());
          }
        }
      }
    }
    return texts(columns, batch);
  }

  private static Rows texts(List<Column> columns, RowBatch batch) {
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (int row = 0; row < Math.min(MOST_ROWS, batch.size()); row++) {
      List<@Nullable String> cells = new ArrayList<>();
      for (int i = 0; i < batch.width(); i++) {
        Object value = batch.column(i).get(row);
        cells.add(value == null ? null : Ascii.truncate(ValueText.of(value), LONGEST_VALUE, "…"));
      }
      rows.add(cells);
    }
    return new Rows(columns.stream().map(Column::name).toList(), rows);
  }
}
