package io.chunjun.connector.file.excel;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.connector.file.binary.Damage;
import io.chunjun.core.fit.TimeText;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.poi.ss.util.CellRangeAddress;
import org.apache.poi.ss.util.CellReference;
import org.jspecify.annotations.Nullable;

/** One pass over a sheet's XML. */
final class XlsxRows implements Book.Rows {
  private static final int MOST_CHARACTERS_IN_A_ROW = 16 << 20;

  /** Other tools write whole numbers with more digits than a double has. */
  private static final Pattern LONG_ID = Pattern.compile("-?\\d{16,100}");

  private final Xml xml;
  private final SharedTexts texts;
  private final List<NumberStyle> styles;
  private final boolean from1904;
  private final boolean keepsScale;
  private final List<CellRangeAddress> merged = new ArrayList<>();
  private int index = -1;

  /** {@code keepsScale} says that a format's digits after the point are those of its value. */
  XlsxRows(
      Xml xml, SharedTexts texts, List<NumberStyle> styles, boolean from1904, boolean keepsScale) {
    this.xml = xml;
    this.texts = texts;
    this.styles = styles;
    this.from1904 = from1904;
    this.keepsScale = keepsScale;
  }

  @Override
  public Book.@Nullable Row next() throws IOException {
    for (String name = xml.next(); !name.isEmpty(); name = xml.next()) {
      if (name.equals("mergeCell")) {
        Book.addMerged(merged, CellRangeAddress.valueOf(xml.attribute("ref")));
      } else if (name.equals("row") && xml.isAtDepth(3)) {
        Book.Row row = row();
        if (!row.cells().isEmpty()) {
          return row;
        }
      }
    }
    return null;
  }

  @Override
  public List<CellRangeAddress> merged() {
    return merged;
  }

  @Override
  public void close() throws IOException {
    xml.close();
  }

  private Book.Row row() throws IOException {
    String stated = xml.attribute("r");
    int next = stated == null ? index + 1 : Integer.parseInt(stated) - 1;
    if (next <= index || next >= Book.MOST_ROWS) {
      throw Damage.of("its rows are out of order, or over " + Book.MOST_ROWS);
    }
    index = next;
    Book.Row row = new Book.Row(index, new ArrayList<>());
    int column = -1;
    long characters = 0;
    for (String name = xml.next(); !name.equals("/row"); name = xml.next()) {
      if (name.equals("c")) {
        int before = column;
        column = columnOf(xml.attribute("r"), column + 1);
        Object value = cell();
        characters += value instanceof String text ? text.length() : 0;
        if (column <= before) {
          throw Damage.of("the cells of row " + (index + 1) + " are out of order");
        } else if (characters > MOST_CHARACTERS_IN_A_ROW) {
          throw new IOException(
              "row " + (index + 1) + " has over " + MOST_CHARACTERS_IN_A_ROW + " characters");
        }
        row.set(column, value);
      }
    }
    return row;
  }

  private @Nullable Object cell() throws IOException {
    String type = requireNonNullElse(xml.attribute("t"), "n");
    String style = xml.attribute("s");
    String text = null;
    boolean isFormula = false;
    for (String name = xml.next(); !name.equals("/c"); name = xml.next()) {
      switch (name) {
        case "v" -> text = Xml.unescaped(xml.text());
        case "is" -> text = xml.richText();
        default -> isFormula |= name.equals("f");
      }
    }
    if (text == null || (text.isEmpty() && !type.matches("str|inlineStr"))) {
      return isFormula
          ? new Book.Flaw("is a formula without a result. Open the file in Excel, and save it")
          : null;
    }
    return switch (type) {
      case "s" -> texts.get(Integer.parseInt(text.strip()));
      case "b" -> text.strip().matches("1|true");
      case "e" -> new Book.Flaw("is the error " + text);
      case "d" -> TimeText.parse(text.replaceFirst("^T|Z$", "")).orElse(text);
      case "n" -> number(text.strip(), style == null ? 0 : Integer.parseInt(style));
      default -> text;
    };
  }

  private Object number(String text, int styleIndex) {
    NumberStyle style = styleIndex < styles.size() ? styles.get(styleIndex) : NumberStyle.GENERAL;
    if (text.length() > 15
        && LONG_ID.matcher(text).matches()
        && !style.hasDate()
        && !style.hasTime()) {
      return new BigDecimal(text);
    }
    Object value = style.valueOf(Double.parseDouble(text), from1904);
    if (keepsScale && style.scale() > 0 && value instanceof Number) {
      BigDecimal digits = new BigDecimal(value.toString());
      return digits.setScale(Math.max(digits.scale(), style.scale()));
    }
    return value;
  }

  private static int columnOf(@Nullable String reference, int next) {
    if (reference == null) {
      return next;
    }
    int letters = 0;
    while (letters < reference.length() && !Character.isDigit(reference.charAt(letters))) {
      letters++;
    }
    return CellReference.convertColStringToIndex(reference.substring(0, letters));
  }
}
