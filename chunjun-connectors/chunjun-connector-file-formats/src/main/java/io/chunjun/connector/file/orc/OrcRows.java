package io.chunjun.connector.file.orc;

import static java.util.Objects.requireNonNull;

import io.chunjun.connector.file.binary.Holding;
import io.chunjun.connector.file.format.RecordWriter;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.row.Bytes;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.orc.CompressionKind;
import org.apache.orc.MemoryManager;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.impl.PhysicalFsWriter;
import org.apache.orc.impl.WriterImpl;
import org.apache.orc.impl.writer.WriterEncryptionVariant;
import org.apache.orc.storage.common.type.HiveDecimal;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.DateColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;

/** Writes one ORC file. */
final class OrcRows implements RecordWriter {
  /** A stripe is held until it is full, and eight files can be open. */
  private static final long STRIPE_BYTES = 16 << 20;

  private static final int BATCH_BYTES = 1 << 20;

  private final Writer writer;
  private final VectorizedRowBatch batch;
  private final Bytes scratch = new Bytes(64);
  private long bytes;

  OrcRows(OutputStream out, List<Column> columns, String codec) throws IOException {
    TypeDescription schema = TypeDescription.createStruct();
    columns.forEach(column -> schema.addField(column.name(), typeOf(column.type())));
    Configuration settings = OneFile.settings();
    OrcConf.ROWS_BETWEEN_CHECKS.setLong(settings, 1);
    OrcFile.WriterOptions options =
        OrcFile.writerOptions(settings)
            .setSchema(schema)
            .compress(
                CompressionKind.valueOf(codec.replace("gzip", "zlib").toUpperCase(Locale.ROOT)))
            .stripeSize(STRIPE_BYTES)
            .bufferSize(columns.size() > 50 ? 1 << 13 : 1 << 16)
            .blockPadding(false)
            .memory(new Unmanaged())
            .useUTCTimestamp(true)
            .setProlepticGregorian(true);
    options.physicalWriter(
        new PhysicalFsWriter(
            new FSDataOutputStream(out, null), options, new WriterEncryptionVariant[0]));
    writer = new WriterImpl(null, OneFile.PATH, options);
    batch = schema.createRowBatch();
    reset();
  }

  static Instant instantAt(ColumnVector vector, int row) {
    Object time = requireNonNull(vector.get(row));
    return time instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) time;
  }

  @Override
  public void write(RowBatch rows, int row) throws IOException {
    int at = batch.size++;
    for (int i = 0; i < batch.numCols; i++) {
      ColumnVector vector = rows.column(i);
      if (vector.isNull(row)) {
        batch.cols[i].noNulls = false;
        batch.cols[i].isNull[at] = true;
      } else if (batch.cols[i] instanceof LongColumnVector longs) {
        longs.vector[at] = vector.longAt(row);
      } else if (batch.cols[i] instanceof DoubleColumnVector doubles) {
        doubles.vector[at] =
            vector.type().kind() == Kind.FLOAT ? vector.floatAt(row) : vector.doubleAt(row);
      } else if (batch.cols[i] instanceof DecimalColumnVector decimals) {
        decimals.vector[at].set(HiveDecimal.create((BigDecimal) vector.get(row)));
      } else if (batch.cols[i] instanceof TimestampColumnVector times) {
        Instant time = instantAt(vector, row);
        times.time[at] = time.toEpochMilli();
        times.nanos[at] = time.get(ChronoField.NANO_OF_SECOND);
      } else {
        setBytes((BytesColumnVector) batch.cols[i], at, vector, row);
      }
    }
    if (batch.size == batch.getMaxSize() || bytes >= BATCH_BYTES) {
      writer.addRowBatch(batch);
      reset();
    }
  }

  @Override
  public void finish() throws IOException {
    if (batch.size > 0) {
      writer.addRowBatch(batch);
    }
    writer.close();
  }

  private void setBytes(BytesColumnVector into, int at, ColumnVector vector, int row) {
    scratch.clear();
    if (vector.type().kind() == Kind.BYTES) {
      scratch.add(vector.heap(), vector.offsetAt(row), vector.lengthAt(row));
    } else {
      ValueText.write(vector, row, scratch);
    }
    into.setRef(at, Arrays.copyOf(scratch.array(), scratch.size()), 0, scratch.size());
    bytes += scratch.size();
  }

  private void reset() {
    batch.reset();
    bytes = 0;
    for (int i = 0; i < batch.numCols; i++) {
      if (batch.cols[i] instanceof DateColumnVector dates) {
        dates.setUsingProlepticCalendar(true);
      } else if (batch.cols[i] instanceof TimestampColumnVector times) {
        times.setUsingProlepticCalendar(true);
        times.setIsUTC(true);
      } else if (batch.cols[i] instanceof BytesColumnVector texts) {
        Arrays.fill(texts.vector, null);
      }
    }
  }

  private static TypeDescription typeOf(ValueType type) {
    return switch (Holding.needsText(type) ? Kind.TEXT : type.kind()) {
      case BOOLEAN -> TypeDescription.createBoolean();
      case INTEGER ->
          switch (Holding.bitsOf(type)) {
            case Byte.SIZE -> TypeDescription.createByte();
            case Short.SIZE -> TypeDescription.createShort();
            case Integer.SIZE -> TypeDescription.createInt();
            default -> TypeDescription.createLong();
          };
      case FLOAT -> TypeDescription.createFloat();
      case DOUBLE -> TypeDescription.createDouble();
      case DECIMAL ->
          TypeDescription.createDecimal().withScale(type.scale()).withPrecision((int) type.size());
      case DATE -> TypeDescription.createDate();
      case TIMESTAMP -> TypeDescription.createTimestamp();
      case INSTANT -> TypeDescription.createTimestampInstant();
      case BYTES -> TypeDescription.createBinary();
      default ->
          TypeDescription.createString()
              .setAttribute(Holding.MARK, Holding.markOf(type).orElse(null));
    };
  }

  /** The library's manager is shared by all files, and would keep a discarded one for ever. */
  private static final class Unmanaged implements MemoryManager {
    @Override
    public void addWriter(Path path, long bytes, Callback callback) {}

    @Override
    public void removeWriter(Path path) {}

    @Override
    @SuppressWarnings("deprecation") // It is abstract.
    public void addedRow(int rows) {}
  }
}
