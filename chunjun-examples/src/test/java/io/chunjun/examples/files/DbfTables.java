package io.chunjun.examples.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.linuxense.javadbf.DBFDataType;
import com.linuxense.javadbf.DBFField;
import com.linuxense.javadbf.DBFReader;
import com.linuxense.javadbf.DBFWriter;
import io.chunjun.connector.kit.contract.TestColumn;
import io.chunjun.connector.kit.contract.TestRow;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Tables of dBase III, through JavaDBF. All but the id is written as text. */
final class DbfTables implements OwnFormat {
  private static final int LONGEST = 254;
  private static final int FIELD_BYTES = 32;
  private static final int TYPE_AT = 11;

  @Override
  public String ending() {
    return "dbf";
  }

  /** A field is padded with spaces, and a blank one is NULL. */
  @Override
  public boolean holds(TestColumn column, String value) {
    return !value.isEmpty() && !value.endsWith(" ") && value.length() <= LONGEST;
  }

  @Override
  public byte[] write(List<TestRow> rows) {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (DBFWriter table = new DBFWriter(file, UTF_8)) {
      table.setFields(
          TestColumn.ALL.stream()
              .map(
                  column ->
                      column == TestColumn.ID
                          ? new DBFField(column.label(), DBFDataType.NUMERIC, 18)
                          : new DBFField(column.label(), DBFDataType.CHARACTER, LONGEST))
              .toArray(DBFField[]::new));
      for (TestRow row : rows) {
        Object[] values = TestColumn.ALL.stream().map(row::get).toArray();
        values[0] = row.id();
        table.addRecord(values);
      }
    }
    return file.toByteArray();
  }

  @Override
  public List<TestRow> read(byte[] file) {
    List<TestRow> rows = new ArrayList<>();
    try (DBFReader table = new DBFReader(new ByteArrayInputStream(withDatesAsText(file)), UTF_8)) {
      for (Object[] values = table.nextRecord(); values != null; values = table.nextRecord()) {
        TestRow row = TestRow.of(0);
        for (int i = 0; i < values.length; i++) {
          String name = table.getField(i).getName().toUpperCase(Locale.ROOT);
          TestColumn column = TestColumn.valueOf(name);
          row = row.with(column, textOf(column, values[i]));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  /** JavaDBF reads old dates by the Julian calendar. */
  private static byte[] withDatesAsText(byte[] file) {
    byte[] changed = file.clone();
    for (int field = FIELD_BYTES; changed[field] != '\r'; field += FIELD_BYTES) {
      if (changed[field + TYPE_AT] == 'D') {
        changed[field + TYPE_AT] = 'C';
      }
    }
    return changed;
  }

  private static @Nullable String textOf(TestColumn column, @Nullable Object value) {
    if (column == TestColumn.DATED && value instanceof String day && day.matches("\\d{8}")) {
      return LocalDate.parse(day, DateTimeFormatter.BASIC_ISO_DATE).toString();
    }
    return value == null || value.equals("") ? null : value.toString();
  }
}
