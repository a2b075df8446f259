package io.chunjun.examples.files;

import static io.chunjun.examples.JobBuilder.object;
import static io.chunjun.examples.files.FileJobs.folder;
import static io.chunjun.examples.files.FileJobs.printed;
import static io.chunjun.examples.files.FileJobs.reading;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What is at a stated limit is read, and one more is refused. */
@Tag("slow")
class FileLimitsTest {
  @Test
  void fieldsInALine() {
    String most = "a,".repeat(19_999) + "last";
    Object last = List.of(object("index", 19_999, "type", "string"));

    assertThat(printed(reading(folder("a.csv", most), "column", last))).isEqualTo("last\n");
    reading(folder("a.csv", most + ",more"), "column", last)
        .run()
        .refused("a.csv", "over 20000 fields");
  }

  @Test
  void levelsOfFolders() {
    assertThat(printed(reading(folder("d/".repeat(40) + "a.csv", "deep")))).isEqualTo("deep\n");
    reading(folder("d/".repeat(41) + "a.csv", "deep")).run().refused("over 40 levels");
  }

  @Test
  void filesInAPath() throws IOException {
    Path folder = folder("0.csv", "0");
    try {
      for (int i = 1; i < 50_000; i++) {
        Files.writeString(folder.resolve(i + ".csv"), Integer.toString(i));
      }
      TestDatabase target = Engine.POSTGRESQL.with("create table t (id int primary key)");

      reading(folder).to(target, "t").run().succeeded();
      assertThat(target.count("t")).isEqualTo(50_000);

      Files.writeString(folder.resolve("more.csv"), "-1");
      reading(folder).run().refused("over 50000 files");
    } finally {
      new LocalFiles().deleteAll(folder.toString());
    }
  }

  @Test
  void maxFieldSizeInALineOfJson() {
    String value = "x".repeat(2_000 - "{'v':''}".length());
    Path folder = folder("a.jsonl", "{\"v\":\"" + value + "\"}\n");

    assertThat(printed(reading(folder, "maxFieldSize", 2_000))).isEqualTo(value + "\n");
    reading(folder, "maxFieldSize", 1_999).run().refused("a.jsonl", "line 1", "maxFieldSize");
  }

  @Test
  void maxFieldSizeInAnArrayOfJson() {
    String value = "x".repeat(2_000);
    Path folder = folder("a.json", "[\n{\"v\":\n\"" + value + "\"}]");

    assertThat(printed(reading(folder, "maxFieldSize", 2_000))).isEqualTo(value + "\n");
    reading(folder, "maxFieldSize", 1_999).run().refused("a.json", "line 3", "maxFieldSize");
  }
}
