package io.chunjun.clients.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chunjun.core.catalog.RawTypeConverter;
import io.chunjun.core.connector.Connector;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.RateLimit;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.Options;
import io.chunjun.core.plugin.Connectors;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobFileTest {
  private static final String CONTENT =
      "\"content\": [{\"reader\": {\"name\": \"fakereader\"}, \"writer\": {\"name\":"
          + " \"FakeSink\"}}]";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "setting": {}                                                                    | 1 | 1
          "settings": {"speed": {"channel": "3", "bytes": 0, "record": -1}}                | 3 | 3
          "speed": {"channel": 2, "readerChannel": -1}                                     | 2 | 2
          "setting": {"speed": {"readerChannel": 4, "writerChannel": 2}}                   | 4 | 2
          "setting": {"errorLimit": {"record": 0, "percentage": 0.02}}                     | 1 | 1
          "setting": {"restore": {"isRestore": false, "restoreColumnName": ""}, "log": {}} | 1 | 1
          """)
  void settingsOfEachDialectAreRead(String setting, int readers, int parallelism)
      throws IOException {
    Job job = read("\uFEFF{\"job\": {" + CONTENT + ", " + setting + "}}");
    assertThat(List.of(job.readers(), job.parallelism())).containsExactly(readers, parallelism);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"errorLimit": {"record": 3, "percentage": 0.5}}           | 3    | 0     | 0
          {"errorLimit": {"percentage": 0.02}}                       | 2%   | 0     | 0
          {"errorLimit": {"percentage": 10}}                         | 10%  | 0     | 0
          {"errorLimit": {"percentage": 0.5}, "speed": {"bytes": 9}} | 0.5% | 0     | 9
          {"speed": {"record": 10000, "byte": -1}}                   | 0    | 10000 | 0
          {"speed": {"throttle": true, "mbps": "1.5"}}               | 0    | 0     | 1572864
          """)
  void limitsOfEachDialectAreRead(String setting, String errors, long rows, long bytes)
      throws IOException {
    // A name that ends in sink would make each a ChunJun job.
    String content = CONTENT.replace("FakeSink", "fakewriter");
    Job job = read("{\"job\": {" + content + ", \"setting\": " + setting + "}}");
    assertThat(job.errors()).hasToString(errors);
    assertThat(job.rate()).isEqualTo(new RateLimit(rows, bytes));
  }

  @Test
  void allProblemsComeAtOnceWithTheirLines() {
    assertThatThrownBy(
            () ->
                read(
                    """
                    {"job": {
                      "content": {
                        "reader": {"name": "fakeraeder"},
                        "writer": {"name": "fakewriter", "parameter": {
                          "x": 1}}},
                      "setting": {"speed": {"channel": 0}}}}
                    """))
        .hasMessageContainingAll(
            "job.json:3: job.content.reader.name",
            "\"fakereader\"",
            "job.json:5: job.content.writer.parameter.x",
            "job.json:6: job.setting.speed.channel");
  }

  @Test
  void whatWouldBeSkippedIsRefused() {
    assertThatThrownBy(
            () ->
                read(
                    "{\"job\": {"
                        + CONTENT.replace(
                            "}]",
                            "}, {\"reader\": {\"name\": \"a\"}, \"writer\": {\"name\": \"b\"}}]")
                        + "}}"))
        .hasMessageContaining("has 2 entries");
    assertThatThrownBy(() -> read("{\"steps\": []}")).hasMessageContaining("steps: is missing");
    assertThatThrownBy(() -> read("{}")).hasMessageContaining("job: is missing");
  }

  @Test
  void anotherEncodingIsNamed() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("job.json"), "{\"job\": {" + CONTENT + "}}", StandardCharsets.UTF_16);
    assertThatThrownBy(() -> JobFile.read(file, List.of(), Connectors.of()))
        .hasMessageContaining("Save it as UTF-8");
  }

  private Job read(String text) throws IOException {
    return JobFile.read(
        Files.writeString(folder.resolve("job.json"), text),
        List.of(),
        Connectors.of(new StandIn()));
  }

  /** A connector with a name and no options. Reading a job file must not open it. */
  private static final class StandIn implements Connector {
    @Override
    public String name() {
      return "fake";
    }

    @Override
    public String summary() {
      return "A stand-in";
    }

    @Override
    public RawTypeConverter types() {
      throw new AssertionError();
    }

    @Override
    public OptionSet readerOptions() {
      return OptionSet.of();
    }

    @Override
    public OptionSet writerOptions() {
      return OptionSet.of();
    }

    @Override
    public SourceSide openSource(Options options, JobContext context) {
      throw new AssertionError();
    }

    @Override
    public SinkSide openSink(Options options, JobContext context) {
      throw new AssertionError();
    }
  }
}
