package io.chunjun.connector.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.core.catalog.ColumnDefault;
import io.chunjun.core.catalog.ForeignKey;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.NativeFeature;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DdlTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "'a''b\\\\c' | TEXT | LITERAL | a'b\\c",
        "(_utf8mb4'q') | TEXT | LITERAL | q",
        "'NULL' | TEXT | LITERAL | NULL",
        "'now()' | TEXT | LITERAL | now()",
        "-1.50 | DECIMAL | LITERAL | -1.50",
        "'7' | INTEGER | LITERAL | 7",
        "0x00FF | BYTES | LITERAL | 00ff",
        "'ab' | BYTES | LITERAL | 6162",
        "b'1' | BOOLEAN | LITERAL | 1",
        "'2020-01-01 00:00:00' | INSTANT | LITERAL | 2020-01-01 00:00:00+00:00",
        "current_timestamp(3) | TIMESTAMP | NOW |",
        "CURRENT_TIMESTAMP | INSTANT | NOW |",
        "(curdate()) | DATE | NOW |",
        "(uuid()) | TEXT | RANDOM_UUID |",
        "('a' + 'b') | TEXT | OTHER |",
        "(1 + 2) | INTEGER | OTHER |"
      })
  void defaultsHaveTheirMeaning(String sql, Kind kind, ColumnDefault.Form form, String literal) {
    assertThat(ColumnDdl.meaning(sql, ValueType.of(kind)))
        .isEqualTo(new ColumnDefault(form, sql, literal));
  }

  @Test
  void takesApartWhatMySqlPrints() {
    TableDdl ddl =
        TableDdl.parse(
            TableName.of("t"),
            """
            CREATE TABLE `t` (
              `a``, (b` int NOT NULL AUTO_INCREMENT COMMENT 'it''s, (DEFAULT 1',
              `at` timestamp NULL DEFAULT NULL ON UPDATE CURRENT_TIMESTAMP /*!80023 INVISIBLE */,
              PRIMARY KEY (`a``, (b`),
              KEY `sum` (((`x` + 1))),
              UNIQUE KEY `u` (`s`(3) DESC,`at`),
              CONSTRAINT `f` FOREIGN KEY (`x`, `y`) REFERENCES `other`.`p` (`i`, `j`) ON DELETE SET NULL,
              CONSTRAINT `c` CHECK ((`x` > 0)) /*!80016 NOT ENFORCED */
            ) ENGINE=InnoDB AUTO_INCREMENT=9 DEFAULT CHARSET=utf8mb4 COMMENT='PARTITION ENGINE=x'
            /*!50100 PARTITION BY HASH (`x`) */
            """);

    assertThat(ColumnDdl.parse("a`, (b", ddl.column("a`, (b")))
        .isEqualTo(new ColumnDdl(null, true, null, null, false));
    assertThat(ColumnDdl.parse("at", ddl.column("at")).nativeClause())
        .isEqualTo("ON UPDATE CURRENT_TIMESTAMP /*!80023 INVISIBLE */");
    assertThat(ddl.primaryKey().columns()).containsExactly("a`, (b");
    assertThat(ddl.indexes().get(0).portable()).isFalse();
    assertThat(ddl.indexes().get(1).parts())
        .containsExactly(new Index.Part("s", true, 3), Index.Part.of("at"));
    assertThat(ddl.foreignKeys())
        .containsExactly(
            new ForeignKey(
                "f",
                List.of("x", "y"),
                new TableName("other", "p"),
                List.of("i", "j"),
                "SET NULL",
                "NO ACTION",
                "ON DELETE SET NULL"));
    assertThat(ddl.features())
        .extracting(NativeFeature::description)
        .containsExactly("check c", "", "partitioning");
    assertThat(ddl.nextNumber()).isEqualTo(9);
  }
}
