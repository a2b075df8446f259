package io.chunjun.connector.mysql.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.MariaDb;
import io.chunjun.connector.kit.Server;
import io.chunjun.connector.kit.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;

class MariaDbValuesTest extends ValuesContract {
  @Override
  Server server() {
    return MariaDb.logging();
  }

  @Test
  void ownTypesAndCompressedColumns() {
    List<String> lines =
        assertSameAsBulk(
            server(),
            """
            uuid | '123e4567-e89b-12d3-a456-426614174000' | '00000000-0000-0000-0000-000000000000' | 'ffffffff-0000-7000-8000-000000000100'
            inet4 | '192.168.0.0' | '0.0.0.0'
            inet6 | '2001:db8::' | '::' | '::1' | '::ffff:1.2.3.4' | '::1.2.3.4' | '1:0:2:3:4:5:6:7' | '1:0:0:2:0:0:0:3' | '1:2:3:4:5:6:7:8'
            text compressed | repeat('é', 500) | '' | 'short'
            varchar(255) compressed charset latin1 | repeat('é', 255) | 'a'
            blob compressed | repeat(x'00FF', 9000)
            year(2) | 1999 | 2005
            """);
    assertThat(lines.get(0))
        .startsWith("+I t 1|123e4567-e89b-12d3-a456-426614174000|192.168.0.0|2001:db8::|éé");
  }

  @Test
  void oldTemporalFormats() {
    TestDatabase db = server().newDatabase();
    db.sql("set global mysql56_temporal_format = OFF");
    try (Following following = new Following(db)) {
      db.sql(table(times()));
      assertThat(db.sql("show create table t")).contains("mariadb-5.3");
      assertSameCells(following.start().run(insert(times())), following.bulkLines("t"));
    } finally {
      db.sql("set global mysql56_temporal_format = ON");
    }
  }

  @Test
  void compressedEvents() {
    try (Following following =
        Following.after(server(), "create table t (id int primary key, a text)")) {
      following.db.sql("set global log_bin_compress = ON, global log_bin_compress_min_len = 10");
      String large = "x".repeat(1000);
      assertThat(
              following.run(
                  "insert into t values (1, '"
                      + large
                      + "'); update t set id = 2; delete from t; alter table t add b int"))
          .containsExactly(
              "+I t 1|" + large,
              "-U t 1|" + large,
              "+U t 2|" + large,
              "-D t 2|" + large,
              "Altered t");
      assertThat(following.eventsOfLastFile())
          .contains("Write_rows_compressed", "Query_compressed");
    } finally {
      server().newDatabase().sql("set global log_bin_compress = OFF");
    }
  }

  @Test
  void aCompressedColumnOrASequenceElsewhereDoesNoHarm() {
    try (Following following =
        Following.after(server(), "create table t (id int primary key); create sequence s")) {
      server()
          .newDatabase()
          .sql("create table z (a text compressed); insert into z values (repeat('a', 999))");
      assertThat(following.run("insert into t values (nextval(s))")).containsExactly("+I t 1");
    }
  }

  @Test
  void hashesOfLongUniqueKeysAreHidden() {
    String table =
        " (id int primary key, a text, b varchar(2000), c int, unique (a), unique (b), unique (c)"
            + " using hash);";
    try (Following following = Following.after(server(), "create table t" + table)) {
      assertThat(
              following.run(
                  "insert into t values (1, 'a', null, 3); create table u"
                      + table
                      + "insert into u select * from t; alter table u drop a, add d int; delete"
                      + " from u"))
          .containsExactly(
              "+I t 1|a|NULL|3", "Created u", "+I u 1|a|NULL|3", "Altered u", "-D u 1|NULL|3|NULL");
    }
  }

  @Test
  void onlyThePresentRowsOfAVersionedTableCount() {
    String declared =
        "create table u (id int primary key, s timestamp(6) as row start invisible, e timestamp(6)"
            + " as row end invisible, period for system_time (s, e)) with system versioning; insert"
            + " into u values (1)";
    try (Following following =
        Following.after(
            server(),
            "create table t (id int primary key, a text, unique (a)) with system versioning;"
                + declared)) {
      assertThat(
              following.run(
                  "insert into t values (1, 'a'); update t set a = 'b'; set"
                      + " system_versioning_alter_history = KEEP; alter table t add n int; delete"
                      + " from t; delete history from t"))
          .containsExactly("+I t 1|a", "-U t 1|a", "+U t 1|b", "Altered t", "-D t 1|b|NULL");
      String row = following.bulkLines("u").get(0);
      assertThat(following.run("delete from u")).containsExactly("-D" + row.substring(2));
    }
  }
}
