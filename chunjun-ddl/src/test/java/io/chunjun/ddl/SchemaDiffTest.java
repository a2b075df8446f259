package io.chunjun.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.log.Layout;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SchemaDiffTest {
  private static final Column ID = Column.of("id", ValueType.signed(32));
  private static final Column A = Column.of("a", ValueType.text(9));

  @Test
  void aRenameIsToldFromADropAndAnAddByTheColumnsId() {
    Layout old = layout(List.of(1, 2), List.of(), ID, A);

    assertThat(described(old, layout(List.of(1, 2), List.of(), ID, A.named("b"))))
        .containsExactly("has renamed column a to b");
    assertThat(described(old, layout(List.of(1, 3), List.of(), ID, A)))
        .containsExactly("has dropped column a", "has the new column a text");
    assertThat(described(old, layout(List.of(2, 1), List.of(), A, ID))).isEmpty();
  }

  @Test
  void anIndexStaysTheSameThroughRenames() {
    Layout old = layout(List.of(1, 2), List.of(Index.key("first", List.of("a"))), ID, A);

    assertThat(
            described(
                old,
                layout(
                    List.of(1, 2), List.of(Index.key("second", List.of("b"))), ID, A.named("b"))))
        .containsExactly("has renamed column a to b");
    assertThat(
            described(
                old, layout(List.of(1, 2), List.of(Index.key("first", List.of("a", "id"))), ID, A)))
        .containsExactly("has dropped index first", "has the new index first");
  }

  static Stream<Arguments> retypes() {
    ValueType labels = ValueType.text(1).labelled(List.of("a", "b"));
    return Stream.of(
        Arguments.of(ValueType.signed(32), ValueType.signed(64), true),
        Arguments.of(ValueType.signed(64), ValueType.signed(32), false),
        Arguments.of(ValueType.signed(32), ValueType.decimal(12, 2), true),
        Arguments.of(ValueType.signed(32), ValueType.decimal(11, 2), false),
        Arguments.of(ValueType.decimal(5, 2), ValueType.decimal(6, 1), false),
        Arguments.of(ValueType.signed(32), ValueType.text(20), false),
        Arguments.of(ValueType.text(9), ValueType.of(Kind.TEXT), true),
        Arguments.of(ValueType.of(Kind.TEXT), ValueType.text(9), false),
        Arguments.of(ValueType.text(100), ValueType.text(255).with(Trait.SIZE_IN_BYTES), false),
        Arguments.of(ValueType.text(9), ValueType.text(9).with(Trait.TRIMS), false),
        Arguments.of(
            ValueType.of(Kind.BYTES).sized(2).with(Trait.PADS),
            ValueType.of(Kind.BYTES).sized(4).with(Trait.PADS),
            false),
        Arguments.of(ValueType.of(Kind.TIMESTAMP), ValueType.of(Kind.TIMESTAMP).scaled(0), false),
        Arguments.of(ValueType.of(Kind.FLOAT), ValueType.of(Kind.DOUBLE), false),
        Arguments.of(labels, labels.labelled(List.of("c", "b", "a")), true),
        Arguments.of(labels, labels.labelled(List.of("a")), false),
        Arguments.of(
            labels.with(Trait.LABEL_SET),
            labels.labelled(List.of("b", "a")).with(Trait.LABEL_SET),
            false));
  }

  @ParameterizedTest
  @MethodSource("retypes")
  void onlyAWideningKeepsValues(ValueType from, ValueType to, boolean keeps) {
    List<SchemaChange> changes =
        SchemaDiff.between(
            layout(List.of(1, 2), List.of(), ID, Column.of("v", from)),
            layout(List.of(1, 2), List.of(), ID, Column.of("v", to)));

    assertThat(changes)
        .singleElement()
        .matches(change -> ((SchemaChange.RetypeColumn) change).keepsValues() == keeps);
  }

  private static List<String> described(Layout old, Layout now) {
    return SchemaDiff.between(old, now).stream().map(SchemaChange::describe).toList();
  }

  private static Layout layout(List<Integer> ids, List<Index> indexes, Column... columns) {
    Table table =
        new Table(
            TableName.of("t"),
            "",
            false,
            List.of(columns),
            null,
            indexes,
            List.of(),
            List.of(),
            null,
            0,
            0);
    return new Layout(table, ids, 9, List.of("id"), Set.of(), "", "");
  }
}
