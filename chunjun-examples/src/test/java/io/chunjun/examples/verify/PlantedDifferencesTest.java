package io.chunjun.examples.verify;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Engine;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded random differences in tables of every type. -Dverify.seed chooses them. */
@Tag("slow")
class PlantedDifferencesTest {
  private static final int ROWS = 120;

  /** Each engine sorts these in its own way. */
  private static final List<String> KEY_STARTS =
      List.of("a", "B", "ä", "_", " ", "Z", "10", "9", "杭");

  private final long seed = Long.getLong("verify.seed", 1);
  private final Random random = new Random(seed);
  private final List<String> expected = new ArrayList<>();

  /** A table's key: its definition, and the cells of each row's. */
  private enum Shape {
    WHOLE("id bigint primary key", "ranges"),
    TEXT("id varchar(20) primary key", "buckets"),
    COMPOSITE("id varchar(20) not null, part int not null", "buckets");

    private final String definition;
    private final String method;

    Shape(String definition, String method) {
      this.definition = definition;
      this.method = method;
    }

    String table() {
      return name().toLowerCase(Locale.ROOT) + "_key";
    }

    List<String> key(int row) {
      String text = KEY_STARTS.get(row % KEY_STARTS.size());
      return switch (this) {
        case WHOLE -> List.of("" + (row * row * row - 5_000));
        case TEXT -> List.of(text + "-" + row);
        case COMPOSITE -> List.of(text + "-" + row % KEY_STARTS.size(), "" + row);
      };
    }

    String condition(int row) {
      List<String> key = key(row);
      return "id = '" + key.get(0) + "'" + (key.size() > 1 ? " and part = " + key.get(1) : "");
    }
  }

  static Stream<Arguments> routes() {
    return Stream.of(Engine.values())
        .flatMap(from -> Stream.of(Engine.values()).map(to -> Arguments.of(from, to)));
  }

  @ParameterizedTest
  @MethodSource("routes")
  void verifyFindsExactlyThoseAndRepairsThem(Engine from, Engine to) {
    List<Types.Type> types = Types.of(from);
    Map<Shape, List<int[]>> rows = new EnumMap<>(Shape.class);
    StringBuilder sql = new StringBuilder();
    for (Shape shape : Shape.values()) {
      rows.put(shape, Stream.generate(() -> randomRow(types)).limit(ROWS).toList());
      sql.append(create(shape, types));
      sql.append(
          insert(
              shape,
              types,
              IntStream.range(1, ROWS)
                  .boxed()
                  .collect(Collectors.toMap(row -> row, rows.get(shape)::get))));
    }
    TestDatabase source = from.with(sql.toString());
    TestDatabase target = Verified.copy(source, to);
    Verified equal = Verified.of(source, target).isEqual();

    source.sql(
        Stream.of(Shape.values())
            .map(shape -> plant(shape, types, rows.get(shape)))
            .collect(joining()));
    Verified repaired = Verified.of(source, target, "--repair").isEqual();

    assertThat(repaired.differences("differences"))
        .as("seed " + seed)
        .containsExactlyInAnyOrderElementsOf(expected);
    assertThat(repaired.report().get("repaired").asInt()).isEqualTo(expected.size());
    // PostgreSQL's numeric and interval are text in MariaDB, which no sum can compare with them.
    boolean sums =
        from != Engine.SQLITE
            && to != Engine.SQLITE
            && !(from == Engine.POSTGRESQL && to == Engine.MARIADB);
    for (Shape shape : Shape.values()) {
      assertThat(equal.table(shape.table()).get("method").asText())
          .isEqualTo(sums ? shape.method : "rows");
      assertThat(target.count(shape.table())).isEqualTo(source.count(shape.table()));
    }
  }

  /** Alone in its table, no type's difference can be found by way of another's. */
  @ParameterizedTest
  @CsvSource({
    "MARIADB,POSTGRESQL",
    "POSTGRESQL,MARIADB",
    "MARIADB,MARIADB",
    "POSTGRESQL,POSTGRESQL"
  })
  void noTwoValuesOfATypeHaveOneSumAndARowWithoutAKeyIsFoundByThem(Engine from, Engine to) {
    List<Types.Type> types = Types.of(from);
    StringBuilder create = new StringBuilder();
    StringBuilder change = new StringBuilder();
    for (int i = 0; i < types.size(); i++) {
      List<String> values = new ArrayList<>(types.get(i).values());
      Collections.shuffle(values, random);
      create.append(
          "create table t%d (n int, v %s); insert into t%1$d values (1, %s), (1, %3$s);"
              .formatted(i, types.get(i).declaration(), values.get(0)));
      change.append("update t%d set v = %s;".formatted(i, values.get(1)));
    }
    TestDatabase source = from.with(create.toString());
    TestDatabase target = Verified.copy(source, to);

    source.sql(change.toString());
    Verified repaired = Verified.of(source, target, "--repair").isEqual();

    for (int i = 0; i < types.size(); i++) {
      JsonNode table = repaired.table("t" + i);
      assertThat(List.of(table.get("missing").asInt(), table.get("extra").asInt()))
          .as("seed %d: %s", seed, types.get(i))
          .containsExactly(2, 2);
    }
  }

  /** One changed row for each column, and a few that are added, deleted or changed in several. */
  private String plant(Shape shape, List<Types.Type> types, List<int[]> rows) {
    List<Integer> untouched = new ArrayList<>(IntStream.range(1, ROWS).boxed().toList());
    Collections.shuffle(untouched, random);
    StringBuilder sql = new StringBuilder();
    for (int change = 0; change < types.size() + 3; change++) {
      int row = untouched.remove(0);
      Set<Integer> columns =
          new TreeSet<>(
              change < types.size()
                  ? List.of(change)
                  : random.ints(3, 0, types.size()).boxed().toList());
      sql.append(
          columns.stream()
              .map(
                  column -> {
                    List<String> values = types.get(column).values();
                    return "c"
                        + column
                        + " = "
                        + values.get(
                            (rows.get(row)[column] + 1 + random.nextInt(values.size() - 1))
                                % values.size());
                  })
              .collect(
                  joining(
                      ", ",
                      "update " + shape.table() + " set ",
                      " where " + shape.condition(row) + ";")));
      expect(
          "changed",
          shape,
          row,
          columns.stream().map(column -> "c" + column).collect(joining(", ", ": ", "")));
    }
    for (int i = 0; i < 3; i++) {
      int row = untouched.remove(0);
      sql.append("delete from " + shape.table() + " where " + shape.condition(row) + ";");
      expect("extra", shape, row, "");
      sql.append(insert(shape, types, Map.of(ROWS + i, randomRow(types))));
      expect("missing", shape, ROWS + i, "");
    }
    return sql.toString();
  }

  private void expect(String type, Shape shape, int row, String columns) {
    expected.add(type + " " + shape.table() + " " + String.join("/", shape.key(row)) + columns);
  }

  private int[] randomRow(List<Types.Type> types) {
    return types.stream().mapToInt(type -> random.nextInt(type.values().size())).toArray();
  }

  private static String create(Shape shape, List<Types.Type> types) {
    return IntStream.range(0, types.size())
        .mapToObj(i -> "c" + i + " " + types.get(i).declaration())
        .collect(
            joining(
                ", ",
                "create table " + shape.table() + " (" + shape.definition + ", ",
                shape == Shape.COMPOSITE ? ", primary key (id, part));" : ");"));
  }

  private static String insert(Shape shape, List<Types.Type> types, Map<Integer, int[]> rows) {
    return rows.entrySet().stream()
        .map(
            row ->
                Stream.concat(
                        shape.key(row.getKey()).stream().map(cell -> "'" + cell + "'"),
                        IntStream.range(0, types.size())
                            .mapToObj(i -> types.get(i).values().get(row.getValue()[i])))
                    .collect(joining(", ", "(", ")")))
        .collect(joining(", ", "insert into " + shape.table() + " values ", ";"));
  }
}
