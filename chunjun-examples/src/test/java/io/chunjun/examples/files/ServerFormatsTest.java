package io.chunjun.examples.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.FileServer;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Sql;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Formats other than CSV on servers, in JSON and SQL jobs. */
@Tag("slow")
class ServerFormatsTest {
  private static final String TABLE = "create table t (id int, note text, amount numeric(12,2));";
  private static final String COLUMNS = "id INT, note STRING, amount DECIMAL(12,2)";
  private static final String ALL = "select id, quote_nullable(note), amount from t order by id";

  @ParameterizedTest
  @EnumSource(names = {"FTP", "SFTP", "S3", "HDFS"})
  void parquetThatAJobWritesAQueryReadsAndTheOtherWayRound(FileServer.Kind kind) {
    ServerFiles files = ServerFiles.of(FileServer.shared(kind));
    TestDatabase source =
        Engine.POSTGRESQL.with(
            TABLE + "insert into t values (1, E'杭\\r\\n州', 1.50), (2, '', null), (3, null, -0.01)");
    TestDatabase target = Engine.POSTGRESQL.with(TABLE);
    String ofJob = files.root() + "/job";
    String ofQuery = files.root() + "/query";

    JobBuilder.from(source, "t")
        .writerNamed(files.connector())
        .writing(ServerJobs.flat(files.options(ofJob).json()))
        .writing("fileType", "parquet")
        .run()
        .succeeded();
    assertParquet(files, ofJob);
    Sql.run(
            table(files, ofJob, "parquet"),
            Sql.table("t", COLUMNS, target, "t"),
            "INSERT INTO t SELECT * FROM f")
        .succeeded();
    assertThat(target.sql(ALL)).isEqualTo(source.sql(ALL));

    target.sql("delete from t");
    Sql.run(
            table(files, ofQuery, "parquet"),
            Sql.table("s", COLUMNS, source, "t"),
            "INSERT INTO f SELECT * FROM s")
        .succeeded();
    assertParquet(files, ofQuery);
    reading(files, ofQuery).to(target, "t").run().succeeded();
    assertThat(target.sql(ALL)).isEqualTo(source.sql(ALL));
  }

  @Test
  void hivesTextHasItsOwnDelimiterAndNullAndNoQuotes() {
    ServerFiles files = ServerFiles.of(FileServer.shared(FileServer.Kind.HDFS));
    files.write(
        files.root() + "/000000_0",
        "1|\"a\",b|1.50\n2||\\N\n3|\\N|-0.01\n".replace('|', '\u0001').getBytes(UTF_8));
    String expected = "1|'\"a\",b'|1.50\n2|''|NULL\n3|NULL|-0.01";
    TestDatabase target = Engine.POSTGRESQL.with(TABLE);

    reading(files, files.root()).reading("fileType", "text").to(target, "t").run().succeeded();
    assertThat(target.sql(ALL)).isEqualTo(expected);

    target.sql("delete from t");
    Sql.run(
            table(files, files.root(), "text"),
            Sql.table("t", COLUMNS, target, "t"),
            "INSERT INTO t SELECT * FROM f")
        .succeeded();
    assertThat(target.sql(ALL)).isEqualTo(expected);
  }

  private static void assertParquet(ServerFiles files, String folder) {
    assertThat(files.list(folder).orElseThrow())
        .singleElement()
        .satisfies(
            name ->
                assertThat(files.read(folder + "/" + name))
                    .asString(UTF_8)
                    .startsWith("PAR1")
                    .endsWith("PAR1"));
  }

  private static JobBuilder reading(ServerFiles files, String folder) {
    return JobBuilder.fromStream(ServerJobs.flat(files.options(folder).json()))
        .readerNamed(files.connector());
  }

  private static String table(ServerFiles files, String folder, String format) {
    Map<String, Object> with =
        JobBuilder.object("connector", files.connector() + "-x", "file-type", format);
    with.putAll(files.options(folder).sql());
    return "CREATE TABLE f (" + COLUMNS + ") " + Sql.with(ServerJobs.flat(with));
  }
}
