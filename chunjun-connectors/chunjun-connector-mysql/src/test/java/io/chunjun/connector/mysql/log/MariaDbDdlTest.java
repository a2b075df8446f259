package io.chunjun.connector.mysql.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.MariaDb;
import io.chunjun.connector.kit.Server;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MariaDbDdlTest extends DdlContract {
  @Override
  Server server() {
    return MariaDb.logging();
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(longs = {2, 3})
  void muchMoreRandomDdl(long seed) {
    assertRandomDdl(seed, 400);
  }

  @Test
  void ownTypesAndWordsAreUnderstood() {
    try (Following following = Following.after(server(), ITEM)) {
      assertThat(
              following.run(
                  """
                  alter table t add u uuid, add i inet6; alter table t nowait add n int;
                  set statement max_statement_time = 60 for alter online table if exists t add if not exists n text, drop if exists nothing, drop a, drop b;
                  create or replace index k on t (n) nowait;
                  insert into t values (1, '123e4567-e89b-12d3-a456-426614174000', '::1', 5);
                  create or replace table t (x varchar(5) primary key, y int check (y > 0), j json); insert into t values ('x', 2, '[1]');
                  set binlog_alter_two_phase = ON; alter table t drop y; truncate t wait 1
                  """))
          .containsExactly(
              "Altered t",
              "Altered t",
              "Altered t",
              "Altered t",
              "+I t 1|123e4567-e89b-12d3-a456-426614174000|::1|5",
              "Dropped t",
              "Created t",
              "+I t x|2|[1]",
              "Altered t",
              "Truncated t");
      SameLayout.assertSame(following.layout("t"), following.described("t"), "");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          alter ignore table t add unique (a) | ALTER IGNORE
          alter table t add system versioning | not understood
          set sql_mode = ORACLE; alter table t add d date | ORACLE
          set binlog_format = STATEMENT; create temporary table t (a int); truncate t | temporary table
          """)
  void whatIsNotSurelyUnderstoodIsUnclear(String ddl, String cause) {
    try (Following following = Following.after(server(), ITEM)) {
      assertThat(following.run(ddl)).containsExactly("Unclear t");
      assertThat(following.cause()).contains(cause);
    }
  }
}
