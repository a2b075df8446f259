package io.chunjun.examples.follow;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** M7: what foreign keys do in a source whose log does not show it. */
class FollowCascadesTest {
  private static final String TABLES =
      """
      create table shop (code varchar(9) primary key);
      create table cart (id int primary key, shop varchar(9), unique (id, shop),
        foreign key (shop) references shop (code) on delete cascade on update cascade);
      create table line (id int primary key, cart int, shop varchar(9),
        foreign key (cart, shop) references cart (id, shop) on delete cascade on update cascade);
      create table note (id int primary key, cart int, foreign key (cart) references cart (id) on delete set null);
      create table node (id int primary key, up int, foreign key (up) references node (id) on delete cascade);
      insert into shop values ('a'), ('b'), ('c'), ('d');
      insert into cart select seq, elt(1 + seq % 5, 'a', 'b', 'c', 'd', 'A') from seq_1_to_100;
      insert into line select seq, id, shop from seq_1_to_200 join cart on id = 1 + seq % 100;
      insert into note select seq, seq from seq_1_to_100;
      insert into node values (1, null), (2, 1), (3, 2), (4, null);
      """;
  private static final String CHANGES =
      """
      delete from shop where code = 'a'; update shop set code = 'x' where code = 'b'; update shop set code = 'b' where code = 'c';
      insert into shop values ('a'); insert into cart values (500, 'a'); insert into line values (500, 500, 'a');
      delete from cart where id < 10; delete from node where id = 1;
      set foreign_key_checks = 0; delete from shop where code = 'd';
      """;

  @ParameterizedTest
  @EnumSource
  void cascadesAreDoneInTheTarget(Engine to) {
    try (Mirror mirror = new Mirror(Engine.MARIADB, to, TABLES)) {
      mirror.start().live().change(CHANGES);

      assertSame(mirror);
      assertThat(mirror.said()).doesNotContain("again, because");
    }
  }

  @Test
  void aCascadeDuringTheCopyLeavesNoOrphan() {
    TestDatabase target =
        Engine.POSTGRESQL.with(
            "create table line (id int primary key, cart int, shop varchar(9), constraint gate"
                + " check (id <> 150))");
    try (Mirror mirror = new Mirror(Engine.MARIADB.logging(TABLES), target)) {
      Object[] flags = {"--source-option", "splitSize=20", "--parallelism", 1};
      mirror.start(flags).result().failed("Table line");
      mirror.source.sql(CHANGES);
      target.sql("alter table line drop constraint gate");
      mirror.start(flags).live();

      assertSame(mirror);
    }
  }

  @Test
  void aCascadeFromATableThatIsNotFollowedIsRefused() {
    try (Mirror mirror = new Mirror(Engine.MARIADB, Engine.POSTGRESQL, TABLES)) {
      mirror.start("--tables", "beat,note").result().refused("note_ibfk_1", "Follow cart too");
      assertThat(mirror.target.attempt("select from note").exit()).isNotZero();

      mirror.start("--tables", "beat,note", "--ignore-cascades").agree("select count(*) from note");
    }
  }

  @Test
  void theCutOverScriptAddsForeignKeysAndNumbering() throws IOException {
    Path script = Cli.newPath(".sql");
    try (Mirror mirror =
        new Mirror(
            Engine.MARIADB,
            Engine.POSTGRESQL,
            "create table up (id int auto_increment primary key); create table down (id int primary"
                + " key, up int, foreign key (up) references up (id))")) {
      mirror.start("--cut-over", script).live().change("insert into up values (41)").stop();
      mirror.target.sql("insert into down values (1, 7); delete from down");

      mirror.target.sql(Files.readString(script));

      assertThat(mirror.target.attempt("insert into down values (1, 7)").exit()).isNotZero();
      assertThat(mirror.target.sql("insert into up default values returning id")).isEqualTo("42");
    }
  }

  private static void assertSame(Mirror mirror) {
    for (String table : List.of("shop", "cart", "line", "note", "node")) {
      String query = "select * from " + table + " order by 1";
      assertThat(mirror.target.sql(query)).as(table).isEqualTo(mirror.source.sql(query));
    }
  }
}
