package io.chunjun.core.logrows;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Names;
import io.chunjun.core.log.Layout;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where each of the output's columns comes from, for one table at one position. Columns go by name,
 * or by the id that a name had, and never by their place.
 *
 * @param key the positions of the form's key in the table; -1 for a column that it lacks
 * @param missing the fields that the table cannot give. They are NULL
 */
record Binding(
    Followed table,
    List<Column> columns,
    List<Cell> cells,
    List<Integer> key,
    List<String> missing) {
  private static final String BEFORE = "before";
  private static final String AFTER = "after";

  /** Which of a change's images. */
  enum Side {
    OLD,
    NEW,
    /** The one that the row has. */
    EITHER
  }

  /** The source of one output column. */
  sealed interface Cell {}

  /** One column of an image. */
  record Value(Side side, int position) implements Cell {}

  /** An image as a JSON object. */
  record Image(Side side) implements Cell {}

  /** A field of the header. */
  record Fact(Header header) implements Cell {}

  /** NULL. */
  record Nothing() implements Cell {}

  private record Field(Column column, Cell cell) {}

  static Binding of(Followed table, RowForm form, List<Header> header) {
    List<Field> fields = new ArrayList<>();
    List<String> missing = new ArrayList<>();
    if (!form.isFixed()) {
      fields.addAll(all(table, form.shape(), header));
    }
    for (String name : form.fields()) {
      Optional<Field> found = find(name, table, form.shape(), header);
      if (found.isEmpty() && !name.equals(RowForm.UNUSED)) {
        missing.add(name);
      }
      fields.add(
          found.orElseGet(
              () -> new Field(Column.of(name, ValueType.of(Kind.TEXT)), new Nothing())));
    }
    return new Binding(
        table,
        fields.stream().map(Field::column).toList(),
        fields.stream().map(Field::cell).toList(),
        form.key().stream().map(table::positionOf).toList(),
        Stream.concat(
                missing.stream(), form.key().stream().filter(name -> table.positionOf(name) < 0))
            .distinct()
            .toList());
  }

  /** The names that a job can ask this table for. */
  static List<String> offered(Followed table, RowForm form, List<Header> header) {
    return all(table, form.shape(), form.shape() == RowForm.Shape.OWN ? List.of() : header).stream()
        .map(field -> field.column.name())
        .toList();
  }

  Layout layout() {
    return table.layout();
  }

  /** The table's columns that the output takes from that side's image. */
  List<Column> read(Side side) {
    boolean whole = cells.contains(new Image(side));
    return IntStream.range(0, layout().columns().size())
        .filter(
            position ->
                (whole && table.isLogged(position))
                    || cells.contains(new Value(side, position))
                    || cells.contains(new Value(Side.EITHER, position)))
        .mapToObj(layout().columns()::get)
        .toList();
  }

  /** The id of the table's column behind an output column; -1 if there is none. */
  int idBehind(int output) {
    return cells.get(output) instanceof Value value ? layout().ids().get(value.position) : -1;
  }

  private static List<Field> all(Followed table, RowForm.Shape shape, List<Header> header) {
    List<Field> fields = described(shape, header);
    List<Side> sides =
        switch (shape) {
          case PAVED -> List.of(Side.OLD, Side.NEW);
          case OBJECTS -> List.of();
          case OWN -> List.of(Side.EITHER);
        };
    List<Column> columns = table.layout().columns();
    for (Side side : sides) {
      IntStream.range(0, columns.size())
          .filter(table::isLogged)
          .forEach(i -> fields.add(value(prefixOf(side) + columns.get(i).name(), table, side, i)));
    }
    return fields;
  }

  private static Optional<Field> find(
      String name, Followed table, RowForm.Shape shape, List<Header> header) {
    if (shape == RowForm.Shape.OWN) {
      return column(name, table, Side.EITHER);
    }
    Optional<Field> described =
        Names.match(name, described(shape, header), field -> field.column.name());
    return shape == RowForm.Shape.OBJECTS
        ? described
        : described.or(() -> column(name, table, Side.OLD)).or(() -> column(name, table, Side.NEW));
  }

  /** The fields that are the same for every table. */
  private static List<Field> described(RowForm.Shape shape, List<Header> header) {
    List<Field> fields = new ArrayList<>();
    header.forEach(fact -> fields.add(new Field(fact.column(), new Fact(fact))));
    if (shape == RowForm.Shape.OBJECTS) {
      fields.add(new Field(Column.of(BEFORE, ValueType.of(Kind.JSON)), new Image(Side.OLD)));
      fields.add(new Field(Column.of(AFTER, ValueType.of(Kind.JSON)), new Image(Side.NEW)));
    }
    return fields;
  }

  private static Optional<Field> column(String name, Followed table, Side side) {
    String prefix = prefixOf(side);
    return Optional.of(name)
        .filter(text -> text.regionMatches(true, 0, prefix, 0, prefix.length()))
        .map(text -> table.positionOf(text.substring(prefix.length())))
        .filter(position -> position >= 0)
        .map(position -> value(name, table, side, position));
  }

  private static Field value(String name, Followed table, Side side, int position) {
    Column own = table.layout().columns().get(position);
    return new Field(
        Column.of(name, own.raw(), own.type()).shownIn(own.zone()), new Value(side, position));
  }

  private static String prefixOf(Side side) {
    return switch (side) {
      case OLD -> BEFORE + "_";
      case NEW -> AFTER + "_";
      case EITHER -> "";
    };
  }
}
