package io.chunjun.examples.files;

import static io.chunjun.examples.JobBuilder.object;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.FileServer;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.core.flink.CrashPoint;
import io.chunjun.examples.Background;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Sql;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The jobs that must work on every kind of server. */
@Tag("slow")
abstract class ServerJobs {
  static final String WRONG = "Not7hePassword";

  final FileServer server;
  final ServerFiles files;
  final String root;

  ServerJobs(FileServer.Kind kind) {
    server = FileServer.shared(kind);
    files = ServerFiles.of(server);
    root = files.root();
  }

  /** That of a path, for a sync. */
  abstract String url(String path);

  /** What a sync needs beside the URL, each as KEY=VALUE. */
  List<String> syncOptions() {
    return List.of();
  }

  /** Options by which the login fails, and the words that then say so. */
  abstract Map.Entry<Map<String, Object>, String> wrongLogin();

  @Test
  void aSyncGoesOutAndComesBack() {
    TestDatabase source =
        Engine.POSTGRESQL.with(
            """
            create table "order lines" (id int primary key, note text, amount numeric(12,2), at timestamp(6));
            insert into "order lines" values (1, E'a,"b"\\nc', 1.50, '2024-02-29 01:02:03.456789'),
              (2, '', null, null), (3, null, -0.01, '1999-12-31'), (4, '杭州', 0, null);
            create table nothing (id int)
            """);
    TestDatabase target = Engine.POSTGRESQL.empty();
    sync(source.url(), url(root), "--target-option").succeeded();
    assertThat(files.list(root + "/_chunjun")).isEmpty();
    assertThat(lines(root + "/nothing")).containsExactly("id");
    sync(source.url(), url(root), "--target-option").refused("is there already");
    sync(url(root), target.url(), "--source-option").succeeded();
    String all = "select id, quote_nullable(note), amount, at from \"order lines\" order by id";
    assertThat(target.sql(all)).isEqualTo(source.sql(all));
    assertThat(target.count("nothing")).isZero();
  }

  @ParameterizedTest
  @CsvSource({"parquet,zstd", "orc,snappy", "avro,deflate", "excel,none", "dbf,zip", "json,bzip2"})
  void everyFormatGoesOutAndComesBack(String format, String compress) {
    TestDatabase source =
        Engine.POSTGRESQL.with(
            "create table t (id int primary key, note text, amount numeric(12,2)); insert into t"
                + " select n, nullif('杭' || md5(n::text), '杭' || md5('7')), n / 4.0 from"
                + " generate_series(1, 5000) n");
    TestDatabase target = Engine.POSTGRESQL.empty();

    sync(source.url(), url(root), "--target-option", "fileType=" + format, "compress=" + compress)
        .succeeded();
    sync(url(root), target.url(), "--source-option", "splitSize=30000").succeeded();

    String all = "select count(*), md5(string_agg(t::text, '' order by id)) from t";
    assertThat(target.sql(all)).isEqualTo(source.sql(all));
  }

  @Test
  void partitionsAreWrittenAndWildcardsChooseAmongThem() {
    put("in/a 1.csv", "id,city\n1,杭州\n2,New York\n");
    put(
        "in/deep/a é.csv",
        IntStream.range(3, 15)
            .mapToObj(id -> id + ",c" + id + "\n")
            .collect(joining("", "id,city\n", "")));
    put("in/b.csv", "id,city\n99,none\n");
    copy(files, "in/**/a*.csv", "out")
        .reading("skipHeader", true)
        .writing("partitionBy", List.of("city"))
        .run()
        .succeeded();
    assertThat(lines(root + "/out/city=c14")).containsExactly("14");
    assertThat(printing("out/city=*/*.csv").run().succeeded().out().lines())
        .hasSize(14)
        .contains("1,杭州", "2,New York", "14,c14");
    assertThat(printing("out/city=c1?").run().succeeded().out().lines()).hasSize(5);
    printing("out/town=*").run().refused("No file matches");
  }

  @Test
  void oneLargeFileIsReadInParallel() {
    int rows = 120_000;
    put(
        "large.csv",
        IntStream.rangeClosed(1, rows)
            .mapToObj(id -> id + ",\"line " + id + "\n" + "x".repeat(60) + "\"\n")
            .collect(joining()));
    TestDatabase target = Engine.POSTGRESQL.with("create table t (id int, note text)");
    reading(files, "large.csv")
        .reading("splitSize", 1_000_000)
        .to(target, "t")
        .channels(3)
        .run()
        .succeeded();
    assertThat(
            target.sql(
                "select count(*), count(distinct id), count(distinct xmin::text) > 3 from t where"
                    + " note = 'line ' || id || E'\\n"
                    + "' || repeat('x', 60)"))
        .isEqualTo(rows + "|" + rows + "|t");
  }

  /** Pitfall F4. */
  @Test
  void anOverwriteThatCrashesKeepsTheOldRowsUntilTheNewAreWhole() {
    List<String> rows = numbers(3_000);
    put("in.csv", String.join("\n", rows));
    put("out/old.csv", "old\n");
    Path job =
        copy(files, "in.csv", "out")
            .reading("splitSize", 2_000)
            .writing("writeMode", "overwrite")
            .channels(3)
            .file();
    for (CrashPoint point : List.of(CrashPoint.BEFORE_COMMIT, CrashPoint.AFTER_COMMIT)) {
      crash(job, point);
      assertThat(lines(root + "/out")).containsExactly("old");
    }
    crash(job, CrashPoint.WHILE_PUBLISHING);
    assertThat(lines(root + "/out")).contains("old").hasSizeBetween(2, rows.size());
    Cli.run("run", job).succeeded();
    assertThat(lines(root + "/out")).containsExactlyInAnyOrderElementsOf(rows);
  }

  @Test
  void aNewFolderAppearsWithAllItsFilesWhereFoldersCanBeRenamed() {
    List<String> rows = numbers(3_000);
    put("in.csv", String.join("\n", rows));
    Path job = copy(files, "in.csv", "out").reading("splitSize", 2_000).channels(3).file();

    crash(job, CrashPoint.WHILE_PUBLISHING);
    assertThat(lines(root + "/out").size() == rows.size())
        .isEqualTo(server.kind() != FileServer.Kind.S3);
    Cli.run("run", job).succeeded();

    assertThat(lines(root + "/out")).containsExactlyInAnyOrderElementsOf(rows);
  }

  @Test
  void aJobOutlivesAServerThatGoesAwayInMidTransfer() {
    List<String> rows = numbers(4_000).stream().map(id -> id + "," + "x".repeat(3_000)).toList();
    try (FileServer own = new FileServer(server.kind())) {
      ServerFiles there = ServerFiles.of(own);
      there.write(there.root() + "/in.csv", String.join("\n", rows).getBytes(UTF_8));
      there.write(there.root() + "/out/.there", new byte[0]);
      Path job =
          copy(there, "in.csv", "out")
              .reading("splitSize", 2_000_000)
              .setting("speed", object("channel", 2, "record", 400))
              .file();
      try (Background running = new Background("run", job, "--retry-for", 300)) {
        running.until(() -> there.list(there.root() + "/out/_chunjun/staged").isPresent());
        own.kill();
        running.until(() -> running.said().contains("No connection to"));
        own.start();
        running.result().succeeded();
      }
      List<String> copied = lines(there, there.root() + "/out");
      assertThat(copied.size()).isEqualTo(rows.size());
      assertThat(Set.copyOf(copied).equals(Set.copyOf(rows))).isTrue();
    }
  }

  @Test
  void aWrongLoginIsRefusedAndNotShown() {
    JobBuilder job =
        JobBuilder.fromStream("sliceRecordCount", 1, "column", List.of(object("type", "int")));
    job.writerNamed(files.connector())
        .writing(flat(files.options("/refused/out").json()))
        .writing(flat(wrongLogin().getKey()));
    assertThat(job.run().refused(wrongLogin().getValue()).all()).doesNotContain(WRONG);
  }

  void put(String name, String text) {
    files.write(root + "/" + name, text.getBytes(UTF_8));
  }

  JobBuilder printing(String path) {
    return reading(files, path).writing("fieldDelimiter", ",");
  }

  /** A SQL table at a path below the root. */
  String table(String name, String columns, String path, Object... more) {
    Map<String, Object> with = object("connector", files.connector() + "-x");
    with.putAll(files.options(root + "/" + path).sql());
    with.putAll(object(more));
    with.values().removeIf(""::equals);
    return "CREATE TABLE " + name + " (" + columns + ") " + Sql.with(flat(with));
  }

  List<String> lines(String folder) {
    return lines(files, folder);
  }

  static Object[] flat(Map<String, ?> options) {
    return options.entrySet().stream()
        .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
        .toArray();
  }

  static JobBuilder copy(ServerFiles on, String from, String to) {
    return reading(on, from)
        .writerNamed(on.connector())
        .writing(flat(on.options(on.root() + "/" + to).json()));
  }

  static List<String> lines(ServerFiles on, String folder) {
    return on.list(folder).orElseThrow().stream()
        .filter(name -> !name.matches("[._].*"))
        .flatMap(name -> new String(on.read(folder + "/" + name), UTF_8).lines())
        .toList();
  }

  private static JobBuilder reading(ServerFiles on, String path) {
    return JobBuilder.fromStream()
        .readerNamed(on.connector())
        .reading(flat(on.options(on.root() + "/" + path).json()));
  }

  private Cli.Result sync(String from, String to, String flag, String... more) {
    return Cli.run(
        Stream.concat(
                Stream.of("sync", from, to),
                Stream.concat(syncOptions().stream(), Stream.of(more))
                    .flatMap(option -> Stream.of(flag, option)))
            .toArray());
  }

  private static void crash(Path job, CrashPoint point) {
    String options = "-XX:TieredStopAtLevel=1 -D" + CrashPoint.HALT_AT + "=" + point;
    assertThat(Cli.launch(Map.of("CHUNJUN_JAVA_OPTS", options), "run", job).all())
        .contains(point.announcement());
  }

  private static List<String> numbers(int count) {
    return IntStream.rangeClosed(1, count).mapToObj(Integer::toString).toList();
  }
}
