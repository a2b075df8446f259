package io.chunjun.connector.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.core.catalog.ColumnDefault;
import io.chunjun.core.type.Kind;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresDefaultsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'it''s'::character varying                  | TEXT      | LITERAL     | it's
          '-1'::integer                               | INTEGER   | LITERAL     | -1
          4.99                                        | DECIMAL   | LITERAL     | 4.99
          true                                        | BOOLEAN   | LITERAL     | true
          '\\x00ff'::bytea                            | BYTES     | LITERAL     | 00ff
          '2024-01-01'::timestamp(0) without time zone | TIMESTAMP | LITERAL    | 2024-01-01
          'now'::text                                 | TEXT      | LITERAL     | now
          ('now'::text)::date                         | DATE      | NOW         |
          CURRENT_TIMESTAMP(3)                        | INSTANT   | NOW         |
          gen_random_uuid()                           | UUID      | RANDOM_UUID |
          nextval('"It''s"'::regclass)                | INTEGER   | NEXT_NUMBER |
          (now() + '1 day'::interval)                 | INSTANT   | OTHER       |
          (1 + 2)                                     | INTEGER   | OTHER       |
          ('a'::text COLLATE "C")                     | TEXT      | OTHER       |
          """)
  void onlyWhatIsCertainIsRecognised(
      String sql, Kind kind, ColumnDefault.Form form, String literal) {
    assertThat(PostgresDefaults.parse(sql, kind)).isEqualTo(new ColumnDefault(form, sql, literal));
  }
}
