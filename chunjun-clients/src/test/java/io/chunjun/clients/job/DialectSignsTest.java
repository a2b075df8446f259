package io.chunjun.clients.job;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DialectSignsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {column: ['*']}                                          | {channel: 2}       | none
          {sliceRecordCount: [5]}                                  | {}                 | CHUNJUN
          {column: [{name: 'a', index: 0}]}                        | {bytes: 0}         | CHUNJUN
          {column: [{type: 'int'}], connection: [{jdbcUrl: 'u'}]}  | {}                 | CHUNJUN
          {column: ['a'], connection: [{jdbcUrl: 'u'}]}            | {readerChannel: 1} | CHUNJUN
          {column: ['a'], connection: [{jdbcUrl: 'u'}]}            | {bytes: -1}        | DATAX
          {column: [{index: 0, type: 'long'}]}                     | {}                 | DATAX
          {sliceRecordCount: 5}                                    | {}                 | DATAX
          {}                                                       | {byte: 9}          | DATAX
          {connection: {jdbcUrl: 'u'}}                             | {bytes: 0}         | ADDAX
          {column: ['a'], connection: [{jdbcUrl: 'u'}]}            | {bytes: 0}         | doubt
          {sliceRecordCount: [5]}                                  | {record: 9}        | doubt
          """)
  void theSignsTell(String reader, String speed, String expected) {
    // Both tools' writers to HDFS look like this one.
    String job =
        """
        {job: {setting: {speed: %s}, content: [{reader: {name: 'areader', parameter: %s},
          writer: {name: 'hdfswriter', parameter: {fileName: 'f', writeMode: 'append', column: [{name: 'a', type: 'int'}]}}}]}}
        """
            .formatted(speed, reader);
    DialectSigns.Verdict verdict = DialectSigns.of(JsonTree.parse(job, "job").root(), "job.json");
    assertThat(
            verdict
                .dialect()
                .map(Enum::name)
                .orElse(verdict.doubt().isPresent() ? "doubt" : "none"))
        .isEqualTo(expected);
  }
}
