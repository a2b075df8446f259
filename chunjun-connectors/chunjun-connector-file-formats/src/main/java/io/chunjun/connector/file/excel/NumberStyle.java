package io.chunjun.connector.file.excel;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import io.chunjun.core.row.ValueText;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.poi.ss.usermodel.BuiltinFormats;
import org.jspecify.annotations.Nullable;

/**
 * What a cell's format says about its number.
 *
 * @param width the digits to which zeros fill it up, as in a postcode; else 0
 * @param scale the digits that it shows after the point; else 0
 */
record NumberStyle(boolean hasDate, boolean hasTime, boolean isElapsed, int width, int scale) {
  static final NumberStyle GENERAL = new NumberStyle(false, false, false, 0, 0);

  /** Day 0 of the days from March 1900 on. Before that, Excel counts a 29 February. */
  static final LocalDate START = LocalDate.of(1899, 12, 30);

  static final int FIRST_TRUE_DAY = 61;
  static final long MILLIS_PER_DAY = 86_400_000;
  static final int DAYS = 2_958_466;

  private static final LocalDate START_1904 = LocalDate.of(1904, 1, 1);
  private static final Pattern LITERALS =
      Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general|am/pm|a/p");

  /** {@code code} is null for a format that is built in. */
  static NumberStyle of(int id, @Nullable String code) {
    if (code == null
        && ((id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 81))) {
      // Each Asian language has other dates and times there.
      return new NumberStyle(id != 32 && id != 33, id == 32 || id == 33, false, 0, 0);
    }
    String text = requireNonNullElse(code != null ? code : BuiltinFormats.getBuiltinFormat(id), "");
    String plain = LITERALS.matcher(text.toLowerCase(Locale.ROOT)).replaceAll("");
    boolean hasTime = plain.matches("(?s).*[hs\\[].*");
    return new NumberStyle(
        plain.matches("(?s).*[yd].*") || (!hasTime && plain.contains("m")),
        hasTime,
        plain.contains("["),
        text.matches("0{2,30}") ? text.length() : 0,
        text.matches("0\\.0{1,30}") ? text.length() - 2 : 0);
  }

  /** A number is its shortest digits, which are those that were typed. */
  Object valueOf(double number, boolean from1904) {
    if (!Double.isFinite(number)) {
      return new Book.Flaw("is no number");
    } else if (hasDate || hasTime) {
      return timeOf(number, from1904);
    }
    BigDecimal digits = new BigDecimal(ValueText.of(number)).stripTrailingZeros();
    if (digits.scale() > 0 || Math.abs(number) >= 1e18) {
      return digits;
    }
    long whole = digits.longValueExact();
    return width > 0 && whole >= 0
        ? Strings.padStart(Long.toString(whole), width, '0')
        : (Object) whole;
  }

  /** Excel keeps milliseconds, and what is finer is the error of its fraction of a day. */
  private Object timeOf(double days, boolean from1904) {
    long millis = Math.round(days * MILLIS_PER_DAY);
    boolean hasNoDay = millis < MILLIS_PER_DAY && !(from1904 && hasDate);
    if (Math.abs(days) < DAYS && (isElapsed || (hasNoDay && (!hasDate || millis > 0)))) {
      return Duration.ofMillis(millis);
    }
    long day = millis / MILLIS_PER_DAY;
    if (millis < 0 || hasNoDay || day >= DAYS || (!from1904 && day == FIRST_TRUE_DAY - 1)) {
      return new Book.Flaw(
          "is formatted as a date, but its number " + ValueText.of(days) + " is no real one");
    }
    LocalDate start = from1904 ? START_1904 : START.plusDays(day < FIRST_TRUE_DAY ? 1 : 0);
    LocalDateTime time = start.atStartOfDay().plus(millis, ChronoUnit.MILLIS);
    return hasTime || millis % MILLIS_PER_DAY != 0 ? time : time.toLocalDate();
  }
}
