package io.chunjun.examples.formats;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.Numbers;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** DataWorks' name for the channels. */
@Tag("slow")
class ConcurrentTest {
  /** No row goes in until three have arrived, which takes three sessions at once. */
  private static final String MEETING =
      """
      create table t (id int, v text, session int default pg_backend_pid());
      create sequence arrived;
      create function meet() returns trigger language plpgsql as $$ begin
        perform nextval('arrived');
        while (select last_value from arrived) < 3 loop
          assert clock_timestamp() < now() + '1 minute', 'too few sessions';
          perform pg_sleep(0.01);
        end loop;
        return new;
      end $$;
      create trigger meet before insert on t for each row execute function meet()
      """;

  @Test
  void soManySessionsWriteAtOnce() {
    TestDatabase source = Numbers.source(Engine.POSTGRESQL, "primary key", 90);
    TestDatabase target = Engine.POSTGRESQL.with(MEETING);
    String job =
        """
        {"type": "job", "version": "2.0",
         "steps": [
          {"name": "Reader", "category": "reader",
           "parameter": {"datasource": "from", "table": "t", "column": ["id", "v"], "splitSize": 10}},
          {"name": "Writer", "category": "writer",
           "parameter": {"datasource": "to", "table": "t", "column": ["id", "v"]}}],
         "setting": {"speed": {"concurrent": 3}},
         "order": {"hops": [{"from": "Reader", "to": "Writer"}]}}
        """;
    Path sources =
        Cli.file(".yaml", "from: {url: '" + source.url() + "'}\nto: {url: '" + target.url() + "'}");

    Cli.run("run", Cli.file(".json", job), "--datasources", sources).succeeded();

    Numbers.assertEachOnce(target, 90);
    assertThat(target.sql("select count(distinct session) from t")).isEqualTo("3");
  }
}
