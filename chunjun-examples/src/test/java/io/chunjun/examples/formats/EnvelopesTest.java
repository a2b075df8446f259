package io.chunjun.examples.formats;

import static io.chunjun.examples.JobBuilder.object;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Numbers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** One copy, written for each tool. */
class EnvelopesTest {
  static final String ADDAX =
      """
      # yaml-language-server: $schema=job.schema.json
      job:
        settings:
          speed: {channel: 2, bytes: -1}
        content:
          reader:
            name: sqlitereader
            parameter:
              column: [id, v]
              where: id <= ${most}  # a comment
              connection: {jdbcUrl: "${from}", table: [t]}
          writer:
            name: sqlitewriter
            parameter:
              column: ["*"]
              connection: {jdbcUrl: "${to}", table: [t]}
      """;
  static final String DATAWORKS =
      """
      {"type": "job", "version": "2.0",
       "steps": [
        {"stepType": "sqlite", "name": "Reader", "category": "reader",
         "parameter": {"column": ["id", "v"], "where": "id <= ${most}", "splitPk": "", "encoding": "UTF-8",
                       "connection": [{"datasource": "from", "table": ["t"]}]}},
        {"name": "Writer", "category": "writer",
         "parameter": {"datasource": "to", "column": ["*"], "preSql": [],
                       "table": "t"}}],
       "setting": {"errorLimit": {"record": ""}, "executeMode": null,
                   "speed": {"throttle": true, "concurrent": 2, "mbps": "12"}},
       "order": {"hops": [{"from": "Reader", "to": "Writer"}]}}
      """;
  static final String OLD_DATAWORKS =
      """
      {"type": "job", "version": "1.0", "configuration": {
        "reader": {"parameter": {"datasource": "from", "querySql": "select * from t where id <= ${most}"}},
        "writer": {"plugin": "sqlite", "parameter": {"jdbcUrl": "${to}", "table": "t", "column": ["id", "v"]}},
        "setting": {"speed": {"concurrent": "1"}}}}
      """;
  static final String DATAX =
      """
      {"$schema": "job.schema.json", "job": {"content": [{
        "reader": {"parameter": {"datasource": "from", "column": ["*"], "where": "id <= $most",
                                 "connection": [{"table": ["t"]}]}},
        "writer": {"name": "sqlitewriter", "parameter": {"datasource": "to", "table": "t", "column": ["*"]}}}]}}
      """;

  private final TestDatabase source = Numbers.source(Engine.SQLITE, "primary key", 9);
  private final TestDatabase target = Engine.SQLITE.with("create table t (id int, v text)");

  static Stream<String> jobs() {
    return Stream.of(ADDAX, DATAWORKS, OLD_DATAWORKS, DATAX);
  }

  @ParameterizedTest
  @MethodSource("jobs")
  void eachCopiesTheSameRows(String job) {
    run(job).succeeded();
    Numbers.assertEachOnce(target, 5);
  }

  @Test
  void aScriptsMistakesComeAtOnceAsItsUserWroteThem() {
    run(DATAWORKS
            .replace("splitPk", "splitPK")
            .replace("\"t\"}}]", "{\"a\": 1}}}]")
            .replace("\"concurrent\": 2", "\"concurrent\": 0")
            .replace("\"to\": \"Writer\"", "\"to\": \"${step}\""))
        .refused(
            ".json:4: steps[0].parameter.splitPK: unknown",
            ".json:8: steps[1].parameter.table: must be",
            ".json:10: setting.speed.concurrent: must be",
            ".json:11: the variable step");
    run(DATAWORKS.replace("\"to\": \"Writer\"", "\"to\": \"Reader\""))
        .refused(":11: order.hops[0].to");
    run(DATAWORKS.replace("\"writer\"", "\"reader\""))
        .refused("2 steps of the category reader", "0 steps");
    run(DATAWORKS.replace("\"job\"", "\"realtime\"").replace("\"sqlite\"", "\"sqlit\""))
        .refused(":1: type:", ":3: steps[0].stepType");
    run(DATAWORKS.replace("UTF-8", "GBK")).refused("steps[0].parameter.encoding: is not supported");
    run(DATAWORKS.replace("\"t\"}}]", "\"u\"}}]"))
        .refused("steps[1].parameter.table", "no table \"u\"");
    run(OLD_DATAWORKS.replace("\"sqlite\"", "\"x\"").replace("\"1\"", "\"x\""))
        .refused(":3: configuration.writer.plugin", ":4: configuration.setting.speed.concurrent");
    run(ADDAX.replace("where", "were").replace("channel", "chanel"))
        .refused(
            ".yaml:4: job.settings.speed.chanel", ".yaml:10: job.content.reader.parameter.were");
    assertThat(target.count("t")).isZero();
  }

  @Test
  void anEmptyErrorLimitAllowsNoBadRow() {
    target.sql("drop table t; create table t (id int check (id <> 3), v text)");
    run(DATAWORKS).failed("cannot take a row");
  }

  @Test
  void anEmptyColumnDoesNotMoveTheLaterOnes() {
    run(ADDAX.replace("column: [id, v]", "column: [id, null, v]"))
        .refused(".yaml:9: job.content.reader.parameter.column[1]: is empty");
  }

  @Test
  void encryptedPasswordsAreRefused() {
    run(ADDAX.replace("column: [id, v]", "password: ${enc:6bWmzpV/+4=}"))
        .refused(".yaml:9: encrypted passwords");
    run(DATAX
            .replace("\"where\"", "\"*password\"")
            .replace("\"job\": {", "\"job\": {\"setting\": {\"keyVersion\": \"v1\"},"))
        .refused("*password: is encrypted", "keyVersion: is not supported");
  }

  @Test
  void theDialectDecidesWhatAFileNameIs() {
    Path folder = Cli.newPath("");
    Function<String, JobBuilder> job =
        name ->
            JobBuilder.from(source, "t")
                .writerNamed("file")
                .writing("path", folder.toString(), "fileName", name);
    Map<String, Object> mixed = object("readerChannel", 1, "record", 1000);

    job.apply("chunjun").setting("speed", object("bytes", 0)).run().succeeded();
    job.apply("datax").setting("speed", object("byte", 0)).run().succeeded();
    job.apply("doubt").setting("speed", mixed).run().refused("fileName", "setting.dialect");
    job.apply("told").setting("speed", mixed, "dialect", "chunjun").run().succeeded();
    job.apply("own").setting("dialect", "chunjun").writing("dialect", "datax").run().succeeded();

    assertThat(folder.toFile().list((parent, name) -> Files.isDirectory(folder.resolve(name))))
        .contains("chunjun", "told")
        .doesNotContain("datax", "doubt", "own");
    assertThat(folder.toFile().list())
        .anyMatch(name -> name.startsWith("datax"))
        .anyMatch(name -> name.startsWith("own"));
  }

  private Cli.Result run(String job) {
    Path sources =
        Cli.file(
            ".yaml", "from: {url: '" + source.url() + "'}\nto: {url: '" + target.jdbcUrl() + "'}");
    return Cli.run(
        "run",
        Cli.file(job.startsWith("{") ? ".json" : ".yaml", job),
        "--datasources",
        sources,
        "-p",
        "-Dmost=5 -Dfrom=" + source.jdbcUrl() + " -Dto=" + target.jdbcUrl());
  }
}
