package io.chunjun.examples.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.chunjun.connector.kit.contract.JobOptions;
import io.chunjun.connector.kit.contract.TestColumn;
import io.chunjun.connector.kit.contract.TestRow;
import java.io.IOException;
import java.util.List;

/** A format as another program writes and reads it. */
public interface OwnFormat {
  OwnFormat JSON_LINES =
      new OwnFormat() {
        @Override
        public String ending() {
          return "json";
        }

        @Override
        public JobOptions chosenIn(JobOptions options) {
          return options.with("fileType", "format", "json");
        }

        @Override
        public byte[] write(List<TestRow> rows) {
          return rows.stream().map(row -> row.json() + "\n").collect(joining()).getBytes(UTF_8);
        }

        @Override
        public List<TestRow> read(byte[] file) {
          return new String(file, UTF_8).lines().map(TestRow::ofJson).toList();
        }
      };

  String ending();

  /** A job's options, with what it needs for such files. */
  default JobOptions chosenIn(JobOptions options) {
    return options;
  }

  byte[] write(List<TestRow> rows) throws IOException;

  List<TestRow> read(byte[] file) throws IOException;

  default boolean holds(TestColumn column, String value) {
    return true;
  }
}
