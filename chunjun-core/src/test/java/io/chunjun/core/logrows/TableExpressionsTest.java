package io.chunjun.core.logrows;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.core.catalog.TableName;
import io.chunjun.core.log.TableFilter;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableExpressionsTest {
  private static final List<String> TABLES =
      List.of(
          "shop.orders",
          "shop.orders_1",
          "shop.orders_22",
          "shop.users",
          "shop2.orders",
          "x.users");

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "''; shop.orders shop.orders_1 shop.orders_22 shop.users",
        "orders; shop.orders",
        "shop2.orders; shop2.orders",
        "shop.*; shop.orders shop.orders_1 shop.orders_22 shop.users",
        "shop\\..*; shop.orders shop.orders_1 shop.orders_22 shop.users",
        "shop2..*; shop2.orders",
        "orders_.*; shop.orders_1 shop.orders_22",
        "orders_\\d{2,3}, x.users; shop.orders_22 x.users",
        ".*.users; shop.users x.users",
        "orders|users; shop.orders shop.users",
        "(shop|x).u.+; shop.users x.users"
      })
  void choosesTables(String entries, String expected) {
    TableFilter filter =
        new TableFilter(
            TableExpressions.of(TableExpressions.entries(List.of(entries)), "shop"), "shop");
    assertThat(
            TABLES.stream()
                .filter(
                    name ->
                        filter.matches(
                            new TableName(
                                name.replaceFirst("\\..*", ""), name.replaceFirst(".*\\.", "")))))
        .containsExactly(expected.split(" "));
  }
}
