package io.chunjun.connector.file.dbf;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.linuxense.javadbf.DBFDataType;
import com.linuxense.javadbf.DBFField;
import io.chunjun.connector.file.binary.Holding;
import io.chunjun.connector.file.format.OutputFormat;
import io.chunjun.connector.file.format.RecordWriter;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Names;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;

/** Writes tables of dBase III, which every tool reads. */
record DbfOutput(String encoding, String nullText, boolean shortensNames) implements OutputFormat {
  private static final int LONGEST_NAME = 10;
  private static final int LONGEST_TEXT = 254;
  private static final int LONGEST_NUMBER = 32;
  private static final int MOST_FIELDS = 255;

  @Override
  public String ending() {
    return "dbf";
  }

  @Override
  public Column holding(Column source) {
    ValueType own = source.type();
    ValueType type =
        switch (own.kind()) {
          case INTEGER -> ValueType.integer(own.min(), own.max());
          case FLOAT, DOUBLE, BOOLEAN -> ValueType.of(own.kind());
          case DATE ->
              ValueType.of(Kind.DATE)
                  .between(
                      LocalDate.of(1, 1, 1).toEpochDay(), LocalDate.of(9999, 12, 31).toEpochDay());
          case TIMESTAMP, INSTANT ->
              ValueType.of(own.kind()).scaled(9).with(Trait.ZERO_DATES, Trait.NON_FINITE);
          case TEXT ->
              ValueType.text(widthOf(source))
                  .with(own.has(Trait.PADS) ? new Trait[] {Trait.PADS} : new Trait[0]);
          default -> Holding.of(source, 9).type();
        };
    return Holding.column(source.name(), type).shownIn(source.zone());
  }

  @Override
  public void check(List<Column> columns) {
    if (columns.size() > MOST_FIELDS
        || fields(columns).stream().mapToInt(DBFField::getLength).sum() >= Short.MAX_VALUE) {
      throw new RefusedException(
          "A record of DBF has at most 255 fields and 32,767 bytes. List fewer columns, or give"
              + " those of text a length.");
    }
  }

  @Override
  public RowCheck rowCheck(List<Column> columns) {
    return encodingOf(columns)::record;
  }

  @Override
  public RecordWriter open(OutputStream out, List<Column> columns) throws IOException {
    return new DbfRows(out, encodingOf(columns));
  }

  private DbfEncoding encodingOf(List<Column> columns) {
    return new DbfEncoding(columns, fields(columns), Charset.forName(encoding), nullText);
  }

  /**
   * A length that the job gives is the field's. A database's counts characters, of several bytes.
   */
  private long widthOf(Column text) {
    if (text.raw().engine().equals("message") && text.raw().size() > 0) {
      return Math.min(LONGEST_TEXT, text.raw().size());
    }
    int most =
        encoding.equals(UTF_8.name())
            ? 4
            : (int) Math.ceil(Charset.forName(encoding).newEncoder().maxBytesPerChar());
    return text.type().size() == 0
        ? LONGEST_TEXT
        : Math.min(LONGEST_TEXT, most * text.type().size());
  }

  private List<DBFField> fields(List<Column> columns) {
    Set<String> taken = new HashSet<>();
    return columns.stream()
        .map(column -> field(nameOf(column.name(), taken), column.type()))
        .toList();
  }

  private DBFField field(String name, ValueType type) {
    // A sign, a zero before the point, and the point.
    long digits =
        type.size() + 1 + (type.scale() == type.size() ? 1 : 0) + (type.scale() > 0 ? 1 : 0);
    return switch (type.kind()) {
      case BOOLEAN -> new DBFField(name, DBFDataType.LOGICAL);
      case DATE -> new DBFField(name, DBFDataType.DATE);
      case INTEGER ->
          new DBFField(
              name,
              DBFDataType.NUMERIC,
              Math.max(("" + type.min()).length(), ("" + type.max()).length()));
      case FLOAT, DOUBLE -> new DBFField(name, DBFDataType.NUMERIC, 24, 15);
      case DECIMAL ->
          type.size() > 0 && digits <= LONGEST_NUMBER
              ? new DBFField(name, DBFDataType.NUMERIC, (int) digits, type.scale())
              : text(name, type.size() > 0 ? digits : LONGEST_TEXT);
      case TIMESTAMP, INSTANT, UUID -> text(name, 42);
      case TIME -> text(name, 80);
      case TEXT -> text(name, type.size());
      default -> text(name, LONGEST_TEXT);
    };
  }

  private DBFField text(String name, long width) {
    return new DBFField(
        name,
        DBFDataType.CHARACTER,
        (int) Math.max(nullText.length(), Math.min(LONGEST_TEXT, width)));
  }

  private String nameOf(String given, Set<String> taken) {
    Charset charset = Charset.forName(encoding);
    if (given.isBlank()
        || !charset.newEncoder().canEncode(given)
        || given.chars().anyMatch(Character::isISOControl)) {
      throw new RefusedException(
          "DBF in "
              + encoding
              + " cannot name a field \""
              + given
              + "\". List the writer's columns under other names.");
    }
    for (int clashes = 0; ; clashes++) {
      String name =
          Names.shortened(
              given,
              clashes == 0 ? "" : "_" + clashes,
              text -> text.getBytes(charset).length <= LONGEST_NAME);
      if (!name.equals(given) && !shortensNames) {
        throw new RefusedException(
            "DBF's names have at most 10 bytes and differ in more than case, unlike "
                + given
                + ". List the writer's columns under other names, or set shortenNames.");
      } else if (taken.add(name.toLowerCase(Locale.ROOT))) {
        return name;
      }
    }
  }
}
