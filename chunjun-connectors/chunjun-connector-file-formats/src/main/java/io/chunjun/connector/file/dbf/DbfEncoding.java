package io.chunjun.connector.file.dbf;

import com.google.common.base.CharMatcher;
import com.linuxense.javadbf.DBFDataType;
import com.linuxense.javadbf.DBFField;
import com.linuxense.javadbf.DBFWriter;
import io.chunjun.connector.file.binary.Values;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Trait;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a row's record, unchanged or not at all. The library would cut what is too long. */
record DbfEncoding(List<Column> columns, List<DBFField> fields, Charset charset, String nullText) {
  private static final int COUNT_AT = 4;

  byte[] header(int count) {
    ByteArrayOutputStream empty = new ByteArrayOutputStream();
    try (DBFWriter library = new DBFWriter(empty, charset)) {
      library.setFields(fields.toArray(DBFField[]::new));
    }
    // Without the mark of its end.
    byte[] header = Arrays.copyOf(empty.toByteArray(), empty.size() - 1);
    ByteBuffer.wrap(header).order(ByteOrder.LITTLE_ENDIAN).putInt(COUNT_AT, count);
    return header;
  }

  byte[] record(RowBatch rows, int row) throws RowsRefusedException {
    byte[] record = new byte[1 + fields.stream().mapToInt(DBFField::getLength).sum()];
    Arrays.fill(record, (byte) ' ');
    int offset = 1;
    for (int i = 0; i < fields.size(); i++) {
      DBFField field = fields.get(i);
      Object value = rows.column(i).get(row);
      byte[] bytes =
          (field.getType() == DBFDataType.CHARACTER ? textOf(value, i) : spelt(value, field))
              .getBytes(charset);
      int room = field.getLength() - bytes.length;
      if (room < 0) {
        throw refused(
            i, "it takes " + bytes.length + " bytes, and its field has " + field.getLength());
      }
      System.arraycopy(
          bytes,
          0,
          record,
          offset + (field.getType() == DBFDataType.NUMERIC ? room : 0),
          bytes.length);
      offset += field.getLength();
    }
    return record;
  }

  private String textOf(@Nullable Object value, int column) throws RowsRefusedException {
    if (value == null) {
      return nullText;
    }
    String given = Values.textOf(value);
    String text =
        columns.get(column).type().has(Trait.PADS)
            ? CharMatcher.is(' ').trimTrailingFrom(given)
            : given;
    if (text.equals(nullText)) {
      throw refused(
          column,
          "it would read as NULL. Set another nullFormat, such as \\N, for writing and reading");
    } else if (text.endsWith(" ") || text.endsWith("\0")) {
      throw refused(column, "a field of DBF does not keep trailing spaces or U+0000");
    } else if (!new String(text.getBytes(charset), charset).equals(text)) {
      throw refused(column, "it has a character that " + charset + " lacks");
    }
    return text;
  }

  private static String spelt(@Nullable Object value, DBFField field) {
    if (value == null) {
      return field.getType() == DBFDataType.LOGICAL ? "?" : "";
    } else if (value instanceof Boolean flag) {
      return flag ? "T" : "F";
    } else if (value instanceof BigDecimal number) {
      return number.setScale(field.getDecimalCount()).toPlainString();
    }
    return value instanceof LocalDate ? ValueText.of(value).replace("-", "") : ValueText.of(value);
  }

  private RowsRefusedException refused(int column, String cause) {
    return new RowsRefusedException(List.of(columns.get(column).name()), cause);
  }
}
