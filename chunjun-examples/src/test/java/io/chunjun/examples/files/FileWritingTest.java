package io.chunjun.examples.files;

import static io.chunjun.examples.JobBuilder.object;
import static io.chunjun.examples.files.FileJobs.crash;
import static io.chunjun.examples.files.FileJobs.folder;
import static io.chunjun.examples.files.FileJobs.lines;
import static io.chunjun.examples.files.FileJobs.numbered;
import static io.chunjun.examples.files.FileJobs.reading;
import static io.chunjun.examples.files.FileJobs.shell;
import static io.chunjun.examples.files.FileJobs.visible;
import static io.chunjun.examples.files.FileJobs.writing;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.core.flink.CrashPoint;
import io.chunjun.examples.Background;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Numbers;
import io.chunjun.examples.log.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a job's output looks like, and when: pitfall F4. */
class FileWritingTest {
  private static final String OLD = "0,old\n";

  @Test
  void f4OldFilesStayUntilTheNewAreCompleteAndEachRowComesOnce() {
    Path folder = folder("old.csv", OLD, "day=1/old.csv", OLD, "other/kept.txt", "kept");
    Path job =
        writing(inSplits(100), folder, "writeMode", "overwrite", "finishedFileName", "_SUCCESS")
            .channels(3)
            .file();
    Map<String, String> before = visible(folder);

    crash(CrashPoint.BEFORE_COMMIT, "run", job);
    assertThat(visible(folder)).isEqualTo(before);
    crash(CrashPoint.AFTER_COMMIT, "run", job);
    assertThat(visible(folder)).isEqualTo(before);
    crash(CrashPoint.WHILE_PUBLISHING, "run", job, "--parallelism", 2);
    assertThat(visible(folder)).containsAllEntriesOf(before).hasSize(before.size() + 1);
    assertThat(folder.resolve("_SUCCESS")).doesNotExist();
    writing(reading(folder.resolve("*.csv")), Cli.newPath(""))
        .run()
        .refused("has not finished writing", "_INCOMPLETE");

    Cli.run("run", job).succeeded();

    assertThat(lines(folder))
        .containsExactlyInAnyOrderElementsOf(Iterables.concat(numbered(1, 100), List.of("kept")));
    assertThat(folder.resolve("_SUCCESS")).exists();
    assertThat(folder.resolve("_chunjun")).doesNotExist();
    assertThat(folder.resolve("day=1")).doesNotExist();
  }

  @Test
  void f4ANewFolderAppearsWithAllItsFiles() {
    Path parent = Cli.newPath("");
    Path folder = parent.resolve("day=1");
    Path job = writing(inSplits(100), folder, "writeMode", "nonConflict").channels(3).file();

    crash(CrashPoint.AFTER_COMMIT, "run", job);
    assertThat(folder).doesNotExist();
    crash(CrashPoint.WHILE_PUBLISHING, "run", job);
    assertThat(visible(folder)).hasSizeGreaterThan(2);
    assertThat(lines(folder)).containsExactlyInAnyOrderElementsOf(numbered(1, 100));
    Cli.run("run", job).succeeded();

    assertThat(lines(folder)).containsExactlyInAnyOrderElementsOf(numbered(1, 100));
    assertThat(folder).isDirectoryNotContaining("glob:**/_*");
    assertThat(parent).isDirectoryNotContaining("glob:**/_*");
  }

  @Test
  void f4AFolderThatIsRemovedAfterACrashDoesNotCountAsWritten() {
    Path parent = folder();
    Path job = writing(inSplits(30), parent.resolve("out")).channels(2).file();
    crash(CrashPoint.WHILE_PUBLISHING, "run", job);
    shell(parent, "rm -r out");

    Cli.run("run", job).failed("has gone", "--fresh");
    Cli.run("run", job, "--fresh").succeeded();

    assertThat(lines(parent.resolve("out"))).containsExactlyInAnyOrderElementsOf(numbered(1, 30));
  }

  @Test
  void f4ARunBesideItsFolderIsFoundAfterAJobWithACursorHasWorkedInside() {
    Path folder = Cli.newPath("");
    Path job = writing(inSplits(30), folder).channels(2).file();
    TestDatabase later =
        Engine.SQLITE.with(
            "create table t (id integer primary key, v text);" + Numbers.insert(31, 35));
    Path incremental =
        writing(JobBuilder.from(later, "t").reading("increColumn", "id"), folder).file();
    crash(CrashPoint.WHILE_PUBLISHING, "run", job);
    crash(CrashPoint.AFTER_COMMIT, "run", incremental);

    Cli.run("run", job).succeeded();
    Cli.run("run", incremental).succeeded();

    assertThat(lines(folder)).hasSize(35).doesNotHaveDuplicates();
  }

  @Test
  void f4ANewPartitionAppearsWholeAndOneThatIsMadeMeanwhileGetsItsFilesToo() throws IOException {
    TestDatabase source =
        Engine.SQLITE.with(
            "create table t (id integer primary key, day int); with recursive c(n) as (select 1"
                + " union all select n + 1 from c where n < 40) insert into t select n, n % 2 from"
                + " c");
    Path folder = Files.createDirectories(Cli.newPath(""));
    Path job =
        writing(JobBuilder.from(source, "t").reading("splitSize", 10), folder, "partitionBy", "day")
            .channels(2)
            .file();

    crash(CrashPoint.WHILE_PUBLISHING, "run", job);
    assertThat(visible(folder)).hasSizeGreaterThan(1);
    assertThat(lines(folder)).hasSize(20);
    Files.createDirectories(folder.resolve("day=0"));
    Files.createDirectories(folder.resolve("day=1"));
    Cli.run("run", job).succeeded();

    assertThat(lines(folder)).hasSize(40).doesNotHaveDuplicates();
  }

  @Test
  void f4TwoJobsThatAppendLeaveEachOthersFiles() {
    Path folder = Cli.newPath("");
    Path first = writing(inSplits(50), folder).channels(2).file();
    crash(CrashPoint.AFTER_COMMIT, "run", first);

    writing(reading(folder("in.csv", "51,v51")), folder).run().succeeded();
    assertThat(lines(folder)).containsExactly("51,v51");
    Cli.run("run", first).succeeded();

    assertThat(lines(folder)).containsExactlyInAnyOrderElementsOf(numbered(1, 51));
  }

  @Test
  @Tag("slow")
  void f4ProcessesThatWriteAtOnceAndAreKilledLeaveEachRowOnce() {
    Path parent = folder();
    Path folder = parent.resolve("out");
    List<Path> jobs =
        Stream.of("a", "b")
            .map(
                name ->
                    writing(
                            JobBuilder.from(
                                    Numbers.slowed(
                                        Numbers.source(Engine.POSTGRESQL, "primary key", 9_000),
                                        Duration.ofMillis(60)),
                                    "t")
                                .reading("splitSize", 50, "where", "paced(id)"),
                            folder,
                            "fileName",
                            name)
                        .channels(2)
                        .file())
            .toList();
    for (int round = 1; round <= 2; round++) {
      long enough = 60L * round;
      try (Background one = new Background("run", jobs.get(0));
          Background other = new Background("run", jobs.get(1))) {
        one.until(
            () ->
                Long.parseLong(shell(parent, "find . -path '*/staged/*' -type f | wc -l").strip())
                    > enough);
        other.until(() -> true);
      }
      assertThat(folder).doesNotExist();
    }
    try (Background one = new Background("run", jobs.get(0));
        Background other = new Background("run", jobs.get(1))) {
      one.result().succeeded();
      other.result().succeeded();
    }

    assertThat(lines(folder).stream().sorted().toList())
        .isEqualTo(
            Stream.concat(numbered(1, 9_000).stream(), numbered(1, 9_000).stream())
                .sorted()
                .toList());
  }

  @Test
  void aRunThatIsGivenUpLeavesNothing() {
    Path parent = Cli.newPath("");
    Path folder = parent.resolve("out");
    Path job = writing(inSplits(30), folder).channels(2).file();
    crash(CrashPoint.AFTER_COMMIT, "run", job);
    Cli.run("reset", job).succeeded();
    assertThat(parent).isEmptyDirectory();

    crash(CrashPoint.AFTER_COMMIT, "run", job);
    Cli.run("run", job, "--fresh").succeeded();
    assertThat(lines(folder)).containsExactlyInAnyOrderElementsOf(numbered(1, 30));
    assertThat(parent).isDirectoryNotContaining("glob:**/_*");

    crash(CrashPoint.AFTER_COMMIT, "run", job);
    Cli.run("reset", job).succeeded();
    assertThat(folder.resolve("_chunjun")).doesNotExist();

    crash(CrashPoint.AFTER_COMMIT, "run", job);
    shell(folder, "rm _chunjun/staged/*/*");
    Cli.run("run", job).failed("has gone", "--fresh");
    assertThat(lines(folder)).hasSize(30);
  }

  @Test
  void aRunThatReplacesHalfPublishedFilesLeavesAFolderThatCanBeRead() {
    Path folder = Cli.newPath("");
    Path job = writing(inSplits(30), folder, "writeMode", "truncate").channels(2).file();
    crash(CrashPoint.WHILE_PUBLISHING, "run", job);
    Cli.run("run", job, "--fresh").succeeded();

    assertThat(folder.toFile().list()).allMatch(name -> name.startsWith("part__"));
    assertThat(lines(folder)).containsExactlyInAnyOrderElementsOf(numbered(1, 30));
  }

  @Test
  void h13TruncateReplacesOnlyTheFilesOfItsName() {
    Path folder =
        folder(
            "a__0f3b2c1d_77aa_4e0b_9c1d_5e6f7a8b9c0d",
            OLD,
            "a.csv",
            OLD,
            "ab.csv",
            OLD,
            "a_2.csv",
            OLD,
            "a__notes.txt",
            OLD);
    JobBuilder job = writing(inSplits(2), folder, "fileName", "a");

    job.writing("writeMode", "nonConflict").run().refused("is there already");
    job.writing("writeMode", "truncate").run().succeeded();

    assertThat(visible(folder))
        .isEqualTo(
            Map.of("a.csv", "1,v1\n2,v2\n", "ab.csv", OLD, "a_2.csv", OLD, "a__notes.txt", OLD));
    writing(inSplits(2), folder.resolve("ab.csv")).run().refused("ab.csv is there already");
  }

  @Test
  void truncateLeavesNamesThatOnlyResembleItsOwn() {
    Path folder = folder("a__backup.csv", OLD, "a__20260131_eu.csv", OLD);
    JobBuilder in = reading(folder("in.csv", "1,v1"));

    writing(in, folder.resolve("a.csv"), "writeMode", "truncate").run().succeeded();
    writing(in, folder, "fileName", "a", "writeMode", "truncate").run().succeeded();

    assertThat(visible(folder)).containsOnlyKeys("a.csv", "a__backup.csv", "a__20260131_eu.csv");
  }

  @Test
  void aPartitionThatIsALinkStays() {
    Path folder = folder("disk/old.csv", OLD);
    shell(folder, "mkdir out; ln -s ../disk out/k=1");

    writing(
            reading(folder("in.csv", "k,v\n1,a"), "skipHeader", true),
            folder.resolve("out"),
            "partitionBy",
            "k",
            "writeMode",
            "overwrite")
        .run()
        .succeeded();

    assertThat(shell(folder, "cat out/k=1/*").strip()).isEqualTo("a");
  }

  @Test
  void aJobDoesNotRemoveItsOwnInput() {
    Path folder = folder("in.csv", OLD);

    writing(reading(folder.resolve("in.csv")), folder, "writeMode", "overwrite")
        .run()
        .refused("its own input", "in.csv");

    assertThat(visible(folder)).isEqualTo(Map.of("in.csv", OLD));
  }

  @Test
  void chunJunsFileNameIsAFolderAndNoRowsGiveAHeader() {
    Path folder = folder("beside.csv", OLD);
    Path work = Cli.newPath("");
    Path job =
        writing(
                inSplits(2).reading("where", "id < 0"),
                folder,
                "fileName",
                "pt=1",
                "dialect",
                "chunjun",
                "writeMode",
                "overwrite",
                "isFirstLineHeader",
                true,
                "workPath",
                work.toString())
            .file();
    crash(CrashPoint.WHILE_PUBLISHING, "run", job);
    assertThat(work).isNotEmptyDirectory();
    Cli.run("run", job).succeeded();

    assertThat(visible(folder)).isEqualTo(Map.of("beside.csv", OLD, "pt=1/part.csv", "id,v\n"));
  }

  @Test
  void h12WhatTheSyntaxCannotHoldIsQuotedOrDirty() {
    TestDatabase source =
        Engine.POSTGRESQL.with(
            "create table t (id int, v text); insert into t values (1, 'null'), (2, null), (3, 'a'"
                + " || chr(9) || 'b'), (4, '€'), (5, '#')");
    Path quoted = Cli.newPath(".txt");
    writing(
            JobBuilder.from(source, "t"),
            quoted,
            "fieldDelimiter",
            "\t",
            "nullFormat",
            "null",
            "lineDelimiter",
            "\r\n",
            "header",
            List.of("nr", "text"))
        .run()
        .succeeded();
    assertThat(quoted)
        .content(UTF_8)
        .isEqualTo("nr\ttext\r\n1\t\"null\"\r\n2\tnull\r\n3\t\"a\tb\"\r\n4\t€\r\n5\t#\r\n");

    Path bare = Cli.newPath(".txt");
    JobBuilder job =
        writing(
                JobBuilder.from(source, "t"),
                bare,
                "fieldDelimiter",
                "\t",
                "nullFormat",
                "null",
                "useTextQualifier",
                false,
                "encoding",
                "latin1")
            .setting("errorLimit", object("record", 3));
    job.run().succeeded();
    assertThat(bare).hasContent("2\tnull\n5\t#\n");
    assertThat(
            Cli.run("dirty", "list", job.writing("writeMode", "truncate").file()).succeeded().out())
        .contains("would read as NULL", "has the delimiter", "ISO-8859-1 lacks");
  }

  @Test
  void columnsAreNamedTypedFilledAndFormatted() {
    TestDatabase source =
        Engine.POSTGRESQL.with(
            "create table t (n numeric, at timestamp); insert into t values (1.5, '2026-01-31"
                + " 08:00'), (2.555, null)");
    Path folder = Cli.newPath("");
    JobBuilder job =
        writing(
            JobBuilder.from(source, "t"),
            folder,
            "fileName",
            "x",
            "suffix",
            "dat",
            "writeMode",
            "nonConflict",
            "withHeader",
            true,
            "dateFormat",
            "dd.MM.yyyy",
            "column",
            List.of(object("name", "price", "type", "decimal(4,2)"), object("name", "day")),
            "fullColumnName",
            List.of("day", "unused", "price"),
            "fullColumnType",
            List.of("timestamp", "string", "decimal(4,2)"));
    job.setting("dialect", "datax");
    job.run().failed("price", "2.555");
    job.writing("round", true).run().succeeded();

    assertThat(visible(folder))
        .isEqualTo(Map.of("x.dat", "day,unused,price\n31.01.2026,,1.50\n,,2.56\n"));
  }

  @Test
  void manyPartitionsAndLargeFilesReadBackTheSame() {
    String table = "create table t (id int, k text, v text);";
    TestDatabase source =
        Engine.POSTGRESQL.with(
            table
                + "insert into t select n, (array['../up', '', '__HIVE_DEFAULT_PARTITION__', '50%"
                + " a=b', null])[1 + n % 5] || repeat('杭', n % 4), repeat('x', 200) from"
                + " generate_series(1, 20000) n");
    Path folder = Cli.newPath("");
    writing(JobBuilder.from(source, "t"), folder, "partitionBy", "k", "maxFileSize", 100_000)
        .run()
        .succeeded();
    assertThat(visible(folder).keySet())
        .allMatch(name -> name.matches("k=[^/]*/part__[^/]+"))
        .hasSizeGreaterThan(30);
    TestDatabase target = Engine.POSTGRESQL.with(table);

    reading(folder).to(target, "t").run().succeeded();

    String exactly = "select md5(string_agg(t::text, '' order by id)) from t";
    assertThat(target.sql(exactly)).isEqualTo(source.sql(exactly));
  }

  @Test
  void aJobWithAPositionPublishesEachRowOnceAsItGoes() {
    TestDatabase source = Numbers.source(Engine.POSTGRESQL, "primary key", 20);
    Path folder = Cli.newPath("");
    JobBuilder job =
        writing(
            JobBuilder.from(source, "t").reading("increColumn", "id"), folder, "rollInterval", 0);
    crash(CrashPoint.AFTER_COMMIT, "run", job.file());
    job.run().succeeded();
    source.sql(Numbers.insert(21, 25));

    try (Running unused = new Running(job.reading("polling", true, "pollingInterval", 50).file())) {
      await().until(() -> lines(folder).size() >= 25);
    }

    assertThat(lines(folder)).containsExactlyInAnyOrderElementsOf(numbered(1, 25));
    job.writing("writeMode", "overwrite").run().refused("no end", "append");
  }

  @Test
  void onePartitionOfAnUnfinishedOverwriteIsNotRead() {
    Path folder = folder("k=1/old.csv", "old");
    JobBuilder job =
        writing(
            reading(folder("in.csv", "k,v\n1,a\n2,b\n"), "skipHeader", true),
            folder,
            "partitionBy",
            List.of("k"),
            "writeMode",
            "overwrite");

    crash(CrashPoint.WHILE_PUBLISHING, "run", job.file());

    reading(folder.resolve("k=1")).run().refused("has not finished writing");
    reading(folder.resolve("k=2"), "allowEmpty", true).run().refused("has not finished writing");
  }

  @Test
  void aNameInAnotherEncodingIsNeitherPassedOverNorLeftBehind() {
    Path folder = folder("a.csv", "1");
    shell(folder, "echo 2 > $(printf 'M\\374ller.csv')");

    reading(folder).run().refused("ller.csv is in another encoding");
    writing(reading(folder("in.csv", "3")), folder, "writeMode", "overwrite")
        .run()
        .refused("ller.csv is in another encoding");

    shell(folder, "rm M*");
  }

  private static JobBuilder inSplits(int rows) {
    return JobBuilder.from(
            Engine.SQLITE.with(
                "create table t (id integer primary key, v text);" + Numbers.insert(1, rows)),
            "t")
        .reading("splitSize", 10);
  }
}
