package io.chunjun.connector.file.avro;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.file.binary.Trip;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.type.ValueType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.util.Utf8;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against Avro's generic reader and writer. */
class AvroTest {
  @TempDir Path folder;

  @Test
  void namesThatAvroForbidsComeBack() throws IOException {
    Path file = folder.resolve("t.avro");
    List<String> names = List.of("a b", "a_b", "1", "名");
    Trip.write(
        file,
        names.stream().map(name -> Column.of(name, ValueType.signed(32))).toList(),
        Stream.<Object[]>of(new Object[] {1L, 2L, null, 4L}));

    assertThat(Trip.read(file).names()).isEqualTo(names);
    try (DataFileReader<Object> reader =
        new DataFileReader<>(file.toFile(), new GenericDatumReader<>())) {
      assertThat(reader.next()).hasToString("{\"a_b_1\": 1, \"a_b\": 2, \"_1\": null, \"_\": 4}");
    }
  }

  @Test
  void logicalTypesAndUnionsAreReadAndABadValueCostsOnlyItsRow() throws IOException {
    Schema schema =
        new Schema.Parser()
            .parse(
                """
                {"type": "record", "name": "r", "fields": [
                  {"name": "m", "type": {"type": "map", "values": "string"}},
                  {"name": "u", "type": ["null", "long", "string"]},
                  {"name": "t", "type": {"type": "long", "logicalType": "timestamp-nanos"}},
                  {"name": "c", "type": {"type": "int", "logicalType": "time-millis"}},
                  {"name": "d", "type": {"type": "fixed", "name": "d", "size": 1, "logicalType": "decimal", "precision": 2, "scale": 1}},
                  {"name": "i", "type": {"type": "fixed", "name": "i", "size": 16, "logicalType": "uuid"}}]}
                """);
    Path file = folder.resolve("t.avro");
    try (DataFileWriter<Object> writer =
        new DataFileWriter<>(new GenericDatumWriter<>(schema)).create(schema, file.toFile())) {
      for (int i = 0; i < 3; i++) {
        writer.append(
            new GenericRecordBuilder(schema)
                .set("m", Map.of("k", new Utf8(new byte[] {(byte) (i == 1 ? -1 : 'v')})))
                .set("u", i == 0 ? (Object) 5L : "five")
                .set("t", -1L)
                .set("c", 1)
                .set("d", new GenericData.Fixed(schema.getField("d").schema(), new byte[] {-15}))
                .set("i", new GenericData.Fixed(schema.getField("i").schema(), new byte[16]))
                .build());
      }
    }

    Trip.Read read = Trip.read(file);

    String rest = "|1969-12-31 23:59:59.999999999+00:00|00:00:00.001|-1.5|" + new UUID(0, 0);
    assertThat(read.rows()).containsExactly("{\"k\":\"v\"}|5" + rest, "{\"k\":\"v\"}|five" + rest);
    assertThat(read.bad()).singleElement().asString().startsWith("2: a nested text is not UTF-8");
  }

  @Test
  void aValueMayHaveTwoHundredLevels() throws IOException {
    Schema schema =
        new Schema.Parser()
            .parse(
                """
                {"type": "record", "name": "r", "fields": [{"name": "a", "type": ["null", "r"]}]}
                """);
    Path file = folder.resolve("t.avro");
    try (DataFileWriter<Object> writer =
        new DataFileWriter<>(new GenericDatumWriter<>(schema)).create(schema, file.toFile())) {
      for (int levels : List.of(200, 201)) {
        GenericData.Record row = new GenericData.Record(schema);
        for (int i = 0; i < levels; i++) {
          row = new GenericRecordBuilder(schema).set("a", row).build();
        }
        writer.append(row);
      }
    }

    Trip.Read read = Trip.read(file);

    assertThat(read.rows()).containsExactly("{\"a\":".repeat(200) + "null" + "}".repeat(200));
    assertThat(read.bad()).singleElement().asString().startsWith("2: ").contains("over 200 levels");
  }
}
