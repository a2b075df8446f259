package io.chunjun.examples.formats;

import static io.chunjun.examples.JobBuilder.object;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Numbers;
import io.chunjun.examples.Sql;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Defaults by which the other tools lose data, where no connector's own test covers them. */
class UnsafeDefaultsTest {
  @Test
  void h3ADataXJobWithoutAnErrorLimitStopsAtABadRow() {
    TestDatabase target = Numbers.gated(Engine.SQLITE, "", 3);
    JobBuilder job =
        Numbers.job(Numbers.source(Engine.SQLITE, "primary key", 5), target)
            .setting("speed", object("byte", -1));

    job.run().failed("cannot take a row");
    job.setting("errorLimit", object("record", 1)).run().succeeded();
    assertThat(target.sql("select id from t order by id")).isEqualTo("1\n2\n4\n5");
  }

  @Test
  void aPercentageThatCouldMeanEitherIsRefused() {
    TestDatabase target = Numbers.gated(Engine.SQLITE, "", 3);
    JobBuilder job =
        Numbers.job(Numbers.source(Engine.SQLITE, "primary key", 5), target)
            .setting(
                "speed",
                object("byte", -1, "readerChannel", 1),
                "errorLimit",
                object("percentage", 0.5));

    job.run().refused("errorLimit.percentage", "setting.dialect");
    job.setting("dialect", "chunjun").run().failed("0.5%");
    job.setting("dialect", "datax").run().succeeded();
  }

  @Test
  void h6AnOrDoesNotEscapeTheCursor() {
    TestDatabase source = Numbers.source(Engine.SQLITE, "primary key", 5);
    TestDatabase target = Engine.SQLITE.with("create table t (id int, v text)");
    JobBuilder job =
        JobBuilder.from(source, "t")
            .reading("where", "id = 1 OR id > 3", "increColumn", "id", "startLocation", "2")
            .to(target, "t");

    job.run().succeeded();
    source.sql(Numbers.insert(6, 6));
    job.run().succeeded();
    assertThat(target.sql("select id from t order by id")).isEqualTo("4\n5\n6");
  }

  @Test
  @Tag("slow")
  void h15ALookupThatFailsFailsTheJob() {
    TestDatabase names =
        Engine.POSTGRESQL.with(
            "create table u (id int); insert into u values (1), (2); create view t as select id, 1"
                + " / (id - 2) as v from u");

    Sql.run(
            Sql.table("k", "id INT, seen AS PROCTIME()", Numbers.source(Engine.SQLITE, "", 2), "t"),
            Sql.table("t", "id INT, v INT", names, "t"),
            Sql.printed("o", "id INT, v INT"),
            "INSERT INTO o SELECT k.id, t.v FROM k LEFT JOIN t FOR SYSTEM_TIME AS OF k.seen ON t.id"
                + " = k.id")
        .failed("division by zero");
  }
}
