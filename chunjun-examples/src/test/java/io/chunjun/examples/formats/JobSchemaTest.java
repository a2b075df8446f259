package io.chunjun.examples.formats;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.chunjun.clients.reference.JobTemplate;
import io.chunjun.core.connector.Connector;
import io.chunjun.core.plugin.Connectors;
import io.chunjun.examples.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobSchemaTest {
  private static final SchemaRegistry REGISTRY =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7);
  private static final String TEXT = Cli.run("schema").out();
  private static final Schema SCHEMA = REGISTRY.getSchema(TEXT, InputFormat.JSON);
  private static final String JOB =
      """
      {"job": {"setting": {"speed": {"channel": 2}, "dryRun": false, "dialect": "datax"}, "content": [{
        "reader": {"name": "mysqlreader", "parameter": {"column": ["a", {"value": 1}], "splitStrategy": "mod",
                   "connection": [{"jdbcUrl": ["jdbc:mysql://localhost/a"], "table": "t"}]}},
        "transformer": [{"name": "dx_substr", "parameter": {"columnIndex": 0, "paras": ["0", "1"]}}],
        "writer": {"name": "streamwriter", "parameter": {"print": true}}}]}}
      """;

  @Test
  void itIsASchema() {
    // The library has this meta-schema among its resources.
    Schema meta =
        REGISTRY.getSchema(SchemaLocation.of(SpecificationVersion.DRAFT_7.getDialectId()));
    assertThat(meta.validate(TEXT, InputFormat.JSON)).isEmpty();
  }

  @Test
  void theExamplesTheTemplatesAndEachEnvelopePass() throws IOException {
    List<String> jobs = new ArrayList<>(EnvelopesTest.jobs().toList());
    try (Stream<Path> files = Files.list(Cli.CHECKOUT.resolve("chunjun-examples/jobs"))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".json")).toList()) {
        jobs.add(Files.readString(file).replaceAll("(?m)^\\s*//.*", ""));
      }
    }
    for (Connector connector :
        Connectors.in(Cli.CHECKOUT.resolve("target/dist/connectors")).all()) {
      jobs.add(JobTemplate.of(connector, connector.writes() ? connector : stream()));
    }
    jobs.add(JOB);
    jobs.add(
        JOB.replace("2", "\"${n}\"")
            .replace("true", "\"TRUE\"")
            .replace("mod", "")
            .replace("mysqlreader", "MySqlSource")
            .replace("setting", "settings"));

    assertThat(jobs)
        .allSatisfy(
            job ->
                assertThat(
                        SCHEMA.validate(
                            job, job.strip().startsWith("{") ? InputFormat.JSON : InputFormat.YAML))
                    .isEmpty());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "channel"     | "chanel"
          : 2           | : 0
          : 2           | : "two"
          false         | "no"
          datax         | sqoop
          mysqlreader   | mysqlwriter
          streamwriter  | binlogwriter
          splitStrategy | print
          "mod"         | "hash"
          "value"       | "valeu"
          "table"       | "tables"
          "t"           | {"a": 1}
          "connection"  | "session"
          columnIndex   | column
          "writer"      | "nameMapping"
          """)
  void aMistakeIsFoundByItAndByCheck(String right, String wrong) {
    String job = JOB.replace(right, wrong);

    assertThat(SCHEMA.validate(job, InputFormat.JSON)).isNotEmpty();
    Cli.run("check", "--offline", Cli.file(".json", job)).refused();
  }

  @ParameterizedTest
  @CsvSource({"splitPk, splitPK", "\"sqlite\", \"nodb\"", "hops, hop", "\"writer\", \"filter\""})
  void soIsOneInAScript(String right, String wrong) {
    assertThat(SCHEMA.validate(EnvelopesTest.DATAWORKS.replace(right, wrong), InputFormat.JSON))
        .isNotEmpty();
  }

  private static Connector stream() {
    return Connectors.in(Cli.CHECKOUT.resolve("target/dist/connectors"))
        .named("stream")
        .orElseThrow();
  }
}
