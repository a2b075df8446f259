package io.chunjun.connector.file.orc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chunjun.connector.file.binary.Trip;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.impl.PhysicalFsWriter;
import org.apache.orc.impl.WriterImpl;
import org.apache.orc.impl.writer.WriterEncryptionVariant;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.UnionColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files that ORC's library writes with its defaults, as a stand-in for Hive. */
class OrcTest {
  @TempDir Path folder;

  @Test
  void timesAreThoseThatTheWritersClockAndCalendarShowed() throws IOException {
    TimeZone own = TimeZone.getDefault();
    try {
      TimeZone.setDefault(TimeZone.getTimeZone("America/Los_Angeles"));
      write(
          "struct<_col0:timestamp,_col1:date>",
          2,
          batch -> {
            TimestampColumnVector times = (TimestampColumnVector) batch.cols[0];
            times.time[0] = new GregorianCalendar(2024, Calendar.JULY, 1, 12, 0).getTimeInMillis();
            times.time[1] =
                new GregorianCalendar(1000, Calendar.JANUARY, 1, 12, 0).getTimeInMillis();
            ((LongColumnVector) batch.cols[1]).vector[1] = LocalDate.of(1000, 1, 6).toEpochDay();
          });
      TimeZone.setDefault(TimeZone.getTimeZone("Asia/Shanghai"));

      assertThat(Trip.read(folder.resolve("t.orc")).rows())
          .containsExactly("2024-07-01 12:00:00|1970-01-01", "1000-01-01 12:00:00|1000-01-01");
    } finally {
      TimeZone.setDefault(own);
    }
  }

  @Test
  void aFractionThatCountsBackAsArrowWritesItKeepsItsSecond() throws IOException {
    write(
        "struct<t:timestamp with local time zone>",
        2,
        batch -> {
          TimestampColumnVector times = (TimestampColumnVector) batch.cols[0];
          times.time[0] = -1_000;
          times.nanos[0] = -543_211_000;
          times.time[1] = -1_000;
          times.nanos[1] = -1_000;
        });

    assertThat(Trip.read(folder.resolve("t.orc")).rows())
        .satisfiesExactly(
            first -> assertThat(first).contains("23:59:58.456789"),
            second -> assertThat(second).contains("23:59:58.999999"));
  }

  @Test
  void nestedValuesAreJson() throws IOException {
    write(
        "struct<l:array<struct<a:int>>,m:map<int,double>,u:uniontype<int,boolean>>",
        2,
        batch -> {
          ListColumnVector list = (ListColumnVector) batch.cols[0];
          list.lengths[0] = 2;
          ((LongColumnVector) ((StructColumnVector) list.child).fields[0]).vector[1] = 7;
          MapColumnVector map = (MapColumnVector) batch.cols[1];
          map.lengths[0] = 1;
          map.offsets[1] = 1;
          map.lengths[1] = 2;
          ((UnionColumnVector) batch.cols[2]).tags[0] = 1;
        });

    Trip.Read read = Trip.read(folder.resolve("t.orc"));

    assertThat(read.rows()).containsExactly("[{\"a\":0},{\"a\":7}]|{\"0\":0.0}|false");
    assertThat(read.bad()).singleElement().asString().startsWith("2: a map has a key twice");
  }

  @Test
  void theChangesOfATransactionalTableAreNotTakenForRows() throws IOException {
    write(
        "struct<operation:int,originalTransaction:bigint,bucket:int,rowId:bigint,currentTransaction:bigint,row:struct<a:int>>",
        1,
        batch -> {});

    assertThatThrownBy(() -> Trip.read(folder.resolve("t.orc")))
        .hasMessageContaining("transactional");
  }

  @Test
  void aSchemaMayHaveAHundredLevels() throws IOException {
    write("struct<a:".repeat(101) + "int" + ">".repeat(101), 1, batch -> {});
    assertThat(Trip.read(folder.resolve("t.orc")).rows())
        .containsExactly("{\"a\":".repeat(100) + "0" + "}".repeat(100));

    write("struct<a:".repeat(102) + "int" + ">".repeat(102), 1, batch -> {});
    assertThatThrownBy(() -> Trip.read(folder.resolve("t.orc")))
        .hasMessageContaining("over 100 levels");
  }

  private void write(String type, int rows, Consumer<VectorizedRowBatch> filling)
      throws IOException {
    TypeDescription schema = TypeDescription.fromString(type);
    OrcFile.WriterOptions options = OrcFile.writerOptions(OneFile.settings()).setSchema(schema);
    options.physicalWriter(
        new PhysicalFsWriter(
            new FSDataOutputStream(Files.newOutputStream(folder.resolve("t.orc")), null),
            options,
            new WriterEncryptionVariant[0]));
    try (Writer writer = new WriterImpl(null, OneFile.PATH, options)) {
      VectorizedRowBatch batch = schema.createRowBatch();
      batch.size = rows;
      filling.accept(batch);
      writer.addRowBatch(batch);
    }
  }
}
