package io.chunjun.examples.follow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.connector.kit.MySql;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Background;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.Numbers;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The real MySQL, as a source and as a target. */
@Tag("slow")
class FollowMySqlTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void mySqlIsFollowedThroughAStopAndSchemaChanges(boolean gtid) {
    Object[] flags = {"--source-option", "gtid=" + gtid, "--source-option", "splitSize=50"};
    TestDatabase source = MySql.shared().newDatabase();
    source.sql(
        """
        create table t (id int primary key, v varchar(20), j json);
        create table c (id int primary key, t int, foreign key (t) references t (id) on delete cascade);
        create table k (a int);
        """
            + Numbers.insert(1, 300)
            + "insert into c values (1, 1), (2, 2); insert into k values (1), (1)");
    try (Mirror mirror = new Mirror(source, Engine.POSTGRESQL.empty())) {
      mirror
          .start(flags)
          .live()
          .change("update t set j = '{\"k\":[1,\"a\"]}' where id = 2; delete from k limit 1")
          .stop();
      source.sql(
          """
          alter table t add n int default 7; delete from t where id = 1; alter table t rename column v to w;
          alter table t modify n bigint; insert into t values (999, 'last', null, 5000000000)
          """);

      mirror.start(flags).catchUp();

      mirror
          .agree("select id, w, j, n from t order by id")
          .agree("select * from c")
          .agree("select * from k");
      assertThat(mirror.said()).doesNotContain("again, because");
    }
  }

  /** MySQL 8 keeps some of a session's settings for administrators. */
  @Test
  void aUserWithOnlyItsDatabasesGrantsCanBeTheTarget() {
    TestDatabase target = MySql.shared().newDatabase();
    String account = "plain@'127.0.0.1'";
    target.sql(
        "create user "
            + account
            + " identified by '"
            + TestDatabase.PASSWORD
            + "'; grant all on "
            + target.name()
            + ".* to "
            + account);
    TestDatabase source =
        Engine.POSTGRESQL.with(
            "create table t (id int primary key, v varchar(20), at timestamptz);"
                + Numbers.insert(1, 3_000));
    String url = target.url().replace(TestDatabase.USER + ":", "plain:");

    try (Background job = new Background("sync", source.url(), url, "--follow")) {
      job.until(() -> target.count("t") == 3_000);
      source.sql(
          "alter table t add n int default 7; alter table t rename v to w; update t set n = 8 where"
              + " id <= 2000; delete from t where id = 1");
      job.until(() -> target.sql("select count(w), sum(n) from t").equals("2999|22992"));
    }
    await().untilAsserted(() -> Cli.run("reset", source.url(), url).succeeded());
  }
}
