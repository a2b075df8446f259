package io.chunjun.examples.resume;

import static io.chunjun.examples.JobBuilder.object;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A job can be slower than its limit on a busy machine, but never faster. bin/bench measures both
 * ways.
 */
class RateLimitTest {
  @ParameterizedTest
  @CsvSource({"record, 500, 1", "record, 500, 6", "byte, 8000, 3"})
  void noJobOutrunsItsLimit(String unit, int limit, int channels) {
    TestDatabase source =
        Engine.SQLITE.with(
            "create table t (n int, m int); insert into t with recursive up(n) as (select 1 union"
                + " all select n + 1 from up where n < 1000) select n, n m from up; create unique"
                + " index k on t (n)");
    TestDatabase target = Engine.POSTGRESQL.with("create table t (n int, m int)");
    JobBuilder job =
        JobBuilder.from(source, "t")
            .reading("splitSize", 300)
            .to(target, "t")
            .setting("speed", object("channel", channels, unit, limit));
    long start = System.nanoTime();
    job.run().succeeded();
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(1800));
    assertThat(target.count("t")).isEqualTo(1000);
  }
}
