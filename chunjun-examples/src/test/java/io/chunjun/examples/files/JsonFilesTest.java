package io.chunjun.examples.files;

import static io.chunjun.examples.JobBuilder.object;
import static io.chunjun.examples.files.FileJobs.folder;
import static io.chunjun.examples.files.FileJobs.printed;
import static io.chunjun.examples.files.FileJobs.reading;
import static io.chunjun.examples.files.FileJobs.writing;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** JSON lines, arrays and objects of several lines. */
class JsonFilesTest {
  private static final String TABLE = "create table t (id bigint, v text)";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'id':9007199254740993,'v':'a'}\n{'V':null,'id':2}\n",
        "\uFEFF{'id':9007199254740993,'v':'a'}\r\n\r\n{'id':2}",
        "[{'id':9007199254740993,'v':'a'},{'id':2}]",
        "\n[\n {\n  'id': 9007199254740993,\n  'v': 'a'\n },\n {'id': 2}\n]\n",
        "{\n'id':9007199254740993,'v':'a'\n}\n{\n'id':2\n}"
      })
  void eachLayoutGivesTheSameRows(String text) {
    TestDatabase target = Engine.SQLITE.with(TABLE);
    reading(folder("in.json", text.replace('\'', '"')), "splitSize", 10)
        .to(target, "t")
        .run()
        .succeeded();
    assertThat(target.sql("select * from t order by id")).isEqualTo("2|NULL\n9007199254740993|a");
  }

  @Test
  void aBadLineSpoilsOnlyItselfAndADamagedArrayFailsTheJob() {
    String deep = "[".repeat(2_000);
    Path folder =
        folder(
            "in.jsonl",
            "{\"id\":1,\"more\":0}\n{\"id\":\n[1]\n{\"id\":2,\"id\":3}\n{\"v\":"
                + deep
                + "\n{\"id\":4}\n");
    TestDatabase target = Engine.SQLITE.with(TABLE);
    JobBuilder job = reading(folder).to(target, "t").setting("errorLimit", object("record", 4));

    assertThat(job.run().succeeded().all()).contains("No column is for the field more");

    assertThat(target.sql("select id from t order by id")).isEqualTo("1\n4");
    assertThat(Cli.run("dirty", "list", job.file()).succeeded().out())
        .contains(
            "line 2: it is not valid JSON",
            "line 3: it is no JSON object",
            "line 4: it has the field id twice",
            "line 5: it is nested over 1000");
    reading(folder("in.json", "[{\"id\":1},\n{\"id\":2"))
        .to(target, "t")
        .run()
        .failed("line 2", "not valid JSON");
  }

  @Test
  void linesEndAsOnAnySystemAndErrorsSpeakOfTheFile() {
    TestDatabase target = Engine.SQLITE.with(TABLE);
    JobBuilder job =
        reading(folder("in.jsonl", "{\"id\":1}\r{\"id\":2}\r\n{\"id\":NaN}\n[\r"))
            .to(target, "t")
            .setting("errorLimit", object("record", 2));
    job.run().succeeded();

    assertThat(target.sql("select id from t order by id")).isEqualTo("1\n2");
    assertThat(Cli.run("dirty", "list", job.file()).succeeded().out())
        .contains("line 3: it is not valid JSON", "line 4: it is no JSON object", "set fileType")
        .doesNotContain("JsonReadFeature");
  }

  @Test
  void addaxsPathsLeadIntoObjects() {
    Path folder = folder("data", "{\"a\":{\"b\":[1,2.50]},\"c\":{\"d\":true}}\n{\"c\":null}");
    List<Object> columns =
        List.of(
            object("index", "$.a.b[1]", "type", "double"),
            object("index", "$.c", "type", "string"));

    assertThat(printed(reading(folder, "column", columns).readerNamed("jsonfile")))
        .isEqualTo("2.50|{\"d\":true}\nNULL|NULL\n");
  }

  @Test
  void aFieldThatAppearsAfterTheSampleIsNotLost() {
    writing(
            reading(folder("in.json", "{\"id\":1}\n".repeat(1_000) + "{\"id\":1,\"late\":2}")),
            Cli.newPath(""))
        .run()
        .failed("line 1001", "the field late");
  }

  @Test
  void emptyObjectsAtTheStartDoNotHideTheRows() {
    Path out = Cli.newPath(".jsonl");

    writing(reading(folder("in.json", "{}\n".repeat(1_000) + "{\"id\":1}")), out).run().succeeded();

    assertThat(out).hasContent("{\"id\":null}\n".repeat(1_000) + "{\"id\":1}\n");
  }

  @Test
  void anArrayIsWrittenAsOne() {
    Path file = Cli.newPath(".json");
    writing(
            reading(folder("in.csv", "a,b\n1,\n2,\"\"\n"), "skipHeader", true),
            file,
            "fileType",
            "json-array")
        .run()
        .succeeded();
    assertThat(file).hasContent("[\n{\"a\":\"1\",\"b\":null},\n{\"a\":\"2\",\"b\":\"\"}\n]\n");
  }
}
