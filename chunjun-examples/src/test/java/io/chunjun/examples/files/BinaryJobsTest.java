package io.chunjun.examples.files;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Other tools' jobs for binary files, through the packaged connector. */
class BinaryJobsTest {
  private static final String ROWS =
      "create table t (id integer, city text, paid boolean); insert into t values (1, '杭州', 1), (2,"
          + " '007', 0);";

  @Test
  void addaxsExcelPluginsWriteAndPassOverAHeader() {
    String out = Cli.newPath("").toString();
    rows()
        .writerNamed("excel")
        .writing(
            "path",
            out,
            "fileName",
            "test",
            "header",
            List.of("a", "b", "c"),
            "sheetName",
            "Cities")
        .run()
        .succeeded();

    assertThat(
            printed("excel", out, "header", true, "sheetName", "cities", "mergedCells", "repeat"))
        .isEqualTo("1|杭州|true\n2|007|false\n");
    assertThat(printed("excel", out, "header", true, "skipRows", 1)).isEqualTo("2|007|false\n");
    rows()
        .writerNamed("excel")
        .writing("path", out, "fileName", "old.xls")
        .run()
        .refused("only as xlsx");
  }

  @Test
  void addaxsDbfPluginsTakeLengthsAndPassOverAnIndex() throws IOException {
    Path out = Cli.newPath("");
    List<Object> columns =
        List.of(
            JobBuilder.object("name", "number_of_it", "type", "numeric", "length", 5, "scale", 1),
            JobBuilder.object("name", "city", "type", "char", "length", 4),
            JobBuilder.object("name", "paid", "type", "logical"));
    rows()
        .writerNamed("dbf")
        .writing(
            "path",
            out.toString(),
            "fileName",
            "test.dbf",
            "writeMode",
            "truncate",
            "encoding",
            "GBK",
            "column",
            columns,
            "shortenNames",
            true)
        .run()
        .succeeded();
    Files.writeString(out.resolve("test.cdx"), "an index");

    byte[] table = Files.readAllBytes(out.resolve("test.dbf"));
    assertThat(new String(table, 129, table.length - 129, Charset.forName("GBK")))
        .isEqualTo("     1.0杭州T     2.0007 F\u001a");
    assertThat(printed("dbf", out.toString(), "encoding", "GBK"))
        .isEqualTo("1.0|杭州|true\n2.0|007|false\n");
    JobBuilder.fromStream("path", out.toString())
        .readerNamed("dbf")
        .run()
        .failed("record 1", "encoding");
  }

  @Test
  void hivesNumberedColumnsGoByPosition() {
    String file = Cli.newPath(".orc").toString();
    rows()
        .writerNamed("file")
        .writing("path", file, "compress", "SNAPPY", "column", List.of("_col0", "_col1", "_col2"))
        .run()
        .succeeded();
    TestDatabase target =
        Engine.SQLITE.with("create table t (id integer, city text, paid boolean);");

    JobBuilder.fromStream("path", file).readerNamed("file").to(target, "t").run().succeeded();

    assertThat(target.sql("select group_concat(id || city || paid) from t").strip())
        .isEqualTo("1杭州1,20070");
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro", "xlsx", "dbf"})
  void eightOpenFilesFitASmallHeap(String format) {
    TestDatabase source =
        Engine.POSTGRESQL.with(
            "create table t as select i, i % 8 k, "
                + IntStream.range(0, 4)
                    .mapToObj(c -> "repeat(md5(i || '" + c + "'), 7) c" + c)
                    .collect(joining(", "))
                + " from generate_series(1, 300000) i;");
    TestDatabase back =
        Engine.POSTGRESQL.with(
            "create table t (i int, k int, c0 text, c1 text, c2 text, c3 text);");
    String out = Cli.newPath("").toString();
    Map<String, String> small = Map.of("CHUNJUN_JAVA_OPTS", "-Xmx512m");

    Cli.Result written =
        Cli.launch(
                small,
                "run",
                JobBuilder.from(source, "t")
                    .writerNamed("file")
                    .writing(
                        "path", out, "fileType", format, "partitionBy", "k", "skipHeader", true)
                    .file())
            .succeeded();
    Cli.Result read =
        Cli.launch(
                small,
                "run",
                JobBuilder.fromStream("path", out, "skipHeader", true)
                    .readerNamed("file")
                    .to(back, "t")
                    .channels(8)
                    .file())
            .succeeded();

    String sum = "select count(*), sum(hashtext(t::text)) from t";
    assertThat(back.sql(sum)).isEqualTo(source.sql(sum));
    assertThat(written.all() + read.all())
        .doesNotContainIgnoringCase("log4j")
        .doesNotContain("WARN");
  }

  private static JobBuilder rows() {
    return JobBuilder.from(Engine.SQLITE.with(ROWS), "t");
  }

  private static String printed(String reader, String path, Object... options) {
    return JobBuilder.fromStream("path", path)
        .readerNamed(reader)
        .reading(options)
        .writing("fieldDelimiter", "|")
        .run()
        .succeeded()
        .out();
  }
}
