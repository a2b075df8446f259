package io.chunjun.connector.mysql.log;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.MySql;
import io.chunjun.connector.kit.Server;
import io.chunjun.core.catalog.TableName;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class MySqlValuesTest extends ValuesContract {
  @Override
  Server server() {
    return MySql.shared();
  }

  @Test
  void jsonIsPrintedAsAQueryPrintsIt() {
    Random random = new Random(1);
    String doubles =
        IntStream.range(0, 3000)
            .mapToObj(
                i ->
                    i % 2 == 0
                        ? Double.longBitsToDouble(random.nextLong() >>> 2)
                        : random.nextInt(1000) * Math.pow(10, random.nextInt(-25, 25)))
            .map(Object::toString)
            .collect(joining(","));
    List<String> lines =
        assertSameAsBulk(
            server(),
            """
            json | '{"k":1}' | '[]' | '{}' | 'true' | '"é😀"' | '-0.0' | '[0.0, 1e15, 1e16, 2e23, 1e-15, 1e-16, 5e-324, 1234567890123456.7, 100.0]'
            json | '[-32768, 65535, -2147483648, 4294967295, -9223372036854775808, 18446744073709551615, null, false]'
            json | json_array(convert(x'00011F227F5C2F0A0D09080C' using utf8mb4)) | json_object('a"b', json_object('', json_array(1, json_array())))
            json | json_array(repeat('x', 70000), 70000, -70000, json_object('a', 1)) | json_object('k', repeat('y', 70000), 'n', 100000)
            json | json_array(1.50, -0.001, cast(5 as decimal(30,0)), date '2024-02-29', time '-838:59:58.5', timestamp '2024-01-02 03:04:05.678')
            json | json_array(x'00FF', b'101', repeat(x'AB', 200)) | cast(cast('a' as binary) as json)
            json | '[%s]'
            """
                .formatted(doubles));
    assertThat(lines.get(0)).startsWith("+I t 1|{\"k\": 1}|");
  }

  @Test
  void partialJsonIsUnclear() {
    try (Following following =
        Following.after(
            server(),
            "create table t (id int primary key, j json); insert into t values (1, json_object('a',"
                + " repeat('x', 99), 'b', 1))")) {
      assertThat(
              following.run(
                  "set binlog_row_value_options = PARTIAL_JSON; update t set j = json_set(j, '$.b',"
                      + " 2)"))
          .containsExactly("Unclear t");
      assertThat(following.cause()).contains("binlog_row_value_options");
    }
  }

  @Test
  void functionalIndexesAndGeneratedKeys() {
    try (Following following =
        Following.after(server(), "create table t (id int primary key, a int, key ((a + 1)))")) {
      assertThat(
              following.run(
                  "insert into t values (1, 2); alter table t add b int, add key"
                      + " ((cast(json_array(a) as signed array))); delete from t; set"
                      + " sql_generate_invisible_primary_key = ON; create table u (a int); insert"
                      + " into u values (7)"))
          .containsExactly("+I t 1|2", "Altered t", "-D t 1|2|NULL", "Created u", "+I u 1|7");
      SameLayout.assertSame(following.layout("t"), following.described("t"), "");
      SameLayout.assertSame(following.layout("u"), following.described("u"), "");
    }
  }

  @Test
  void labelsThatTheCatalogHidesComeFromTheLog() {
    try (Following following =
        Following.after(server(), "create table t (id int primary key, e enum('😀', 'why?'))")) {
      assertThat(following.log.obstacle(TableName.of("t")).orElseThrow())
          .contains("binlog_row_metadata");
      assertThat(
              following.run(
                  "set global binlog_row_metadata = FULL; insert into t values (1, 1), (2, 2); set"
                      + " global binlog_row_metadata = MINIMAL; delete from t"))
          .containsExactly("+I t 1|😀", "+I t 2|why?", "Unclear t");
    }
  }
}
