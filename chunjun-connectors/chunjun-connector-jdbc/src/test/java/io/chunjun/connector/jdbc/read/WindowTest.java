package io.chunjun.connector.jdbc.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.row.Bytes;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WindowTest {
  private static final long LOOK_BACK = 5;

  @Test
  void aPositionOfFormatOneOpens() throws IOException {
    CursorPosition position =
        CursorPosition.parse(
            Files.readString(Path.of("src/test/resources/format-1/cursor-position.json")));
    assertThat(position.max()).isEqualTo(3L);
    assertThat(position.samples()).extracting(CursorPosition.Sample::floor).containsExactly(3L);
    Column id = Column.of("id", ValueType.of(Kind.INTEGER));
    RowBatch first = RowBatch.of(List.of(id));
    first.column(0).addLong(1);
    assertThat(position.seen())
        .hasSize(3)
        .contains(first.fingerprint(0, List.of(0, 0), new Bytes(1)));
  }

  /** Rows tie, commit late within the look-back, and passes break off at any row. */
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
  void everyRowIsDeliveredOnce(long seed) {
    record Row(long cursor, long fingerprint, long visibleAt) {}
    Random random = new Random(seed);
    List<Row> table = new ArrayList<>();
    List<Row> delivered = new ArrayList<>();
    CursorPosition position = CursorPosition.at(null, 0L);
    long cursor = 1;
    for (long now = 0; now < 300; now++) {
      for (int i = now < 280 ? random.nextInt(4) : 0; i > 0; i--) {
        cursor += random.nextInt(2);
        table.add(
            new Row(cursor, 3 * cursor + random.nextInt(3), now + random.nextLong(LOOK_BACK + 1)));
      }
      long time = now;
      long floor = position.floor() == null ? 0 : (Long) position.floor();
      List<Row> visible =
          table.stream().filter(row -> row.visibleAt <= time && row.cursor >= floor).toList();
      int end =
          now < 290 && random.nextInt(3) == 0 ? random.nextInt(visible.size() + 1) : visible.size();
      Window window = new Window(position, now, Set.of());
      visible.subList(0, end).stream()
          .filter(row -> window.isNew(row.cursor, row.fingerprint))
          .forEach(delivered::add);
      if (end == visible.size() && window.max() != null) {
        window.add(new CursorPosition.Sample(window.max(), now + LOOK_BACK, Set.of()));
      }
      position =
          CursorPosition.parse((end == visible.size() ? window.atEnd() : window.soFar()).text());
    }
    assertThat(delivered.stream().map(Row::fingerprint).sorted().toList())
        .isEqualTo(table.stream().map(Row::fingerprint).sorted().toList());
    assertThat(position.floor()).isEqualTo(cursor);
  }
}
