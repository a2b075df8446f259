package io.chunjun.connector.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ColumnDetails;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.row.ColumnVector;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CellBinderTest {
  static Stream<Arguments> changed() {
    return Stream.of(
        Arguments.of("json", "1.10", "into a number"),
        Arguments.of("string", "007", "into a number"),
        Arguments.of("real", Double.NaN, "NULL"),
        Arguments.of("real", -0.0, "sign"),
        Arguments.of("real", 9007199254740993L, "round"),
        Arguments.of("numeric", new BigDecimal("9223372036854775808"), "round"));
  }

  @ParameterizedTest
  @MethodSource("changed")
  void refusesWhatAffinityWouldChange(String declaration, Object value, String cause)
      throws SQLException {
    Column column =
        SqliteTypes.column("v", SqliteTypes.parse(declaration, null), true, ColumnDetails.NONE);
    ColumnVector vector = new ColumnVector(column.type(), 1, 0);
    vector.add(value);
    try (Connection connection = new org.sqlite.JDBC().connect("jdbc:sqlite:", new Properties());
        PreparedStatement statement = connection.prepareStatement("select ?")) {
      assertThatThrownBy(() -> new CellBinder(column, UTF_8).bind(statement, 1, vector, 0))
          .isInstanceOf(RowsRefusedException.class)
          .hasMessageContaining(cause);
    }
  }
}
