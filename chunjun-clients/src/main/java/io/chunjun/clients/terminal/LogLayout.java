package io.chunjun.clients.terminal;

import static java.util.Objects.requireNonNullElse;

import java.text.SimpleDateFormat;
import java.util.Date;
import java.util.Locale;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A log's line by one of Log4j's patterns, as far as jobs use those. */
public record LogLayout(String pattern) {
  private static final Pattern CONVERSION =
      Pattern.compile("%(-?[1-9]\\d{0,2})?(?:\\.\\d{1,3})?([a-zA-Z]+|%)(?:\\{([^}]*)})?");
  private static final String SOURCE = "[CFLMl]|class|file|line|method|location";

  /** Throws IllegalArgumentException for a conversion that it does not know. */
  public LogLayout {
    format(pattern, new LogRecord(Level.INFO, ""), "");
  }

  public boolean asksForSource() {
    return CONVERSION.matcher(pattern).results().anyMatch(found -> found.group(2).matches(SOURCE));
  }

  String format(LogRecord entry, String message) {
    String line = format(pattern, entry, message);
    return line.endsWith("\n") ? line : line + "\n";
  }

  private static String format(String pattern, LogRecord entry, String message) {
    return CONVERSION
        .matcher(pattern)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    String.format(
                        "%" + requireNonNullElse(found.group(1), "") + "s",
                        value(found, entry, message))));
  }

  private static String value(MatchResult found, LogRecord entry, String message) {
    String name = found.group(2);
    return switch (name) {
      case "d", "date" -> time(requireNonNullElse(found.group(3), "DEFAULT"), entry);
      case "p", "level" -> LogLevel.of(entry.getLevel()).name();
      case "c", "logger" -> String.valueOf(entry.getLoggerName());
      case "t", "thread" -> Thread.currentThread().getName();
      case "m", "msg", "message" -> message;
      case "n" -> "\n";
      case "%" -> "%";
      // There is no context, and a stack trace follows its line anyway.
      case "x", "X", "ex", "throwable" -> "";
      default -> {
        if (!name.matches(SOURCE)) {
          throw new IllegalArgumentException(
              "has %" + name + ". Use %d, %p, %c, %t, %m and %n, each followed by a sign.");
        }
        yield "?";
      }
    };
  }

  @SuppressWarnings("JavaUtilDate") // The patterns are SimpleDateFormat's.
  private static String time(String format, LogRecord entry) {
    String pattern =
        switch (format) {
          case "DEFAULT" -> "yyyy-MM-dd HH:mm:ss,SSS";
          case "ISO8601" -> "yyyy-MM-dd'T'HH:mm:ss,SSS";
          case "ABSOLUTE" -> "HH:mm:ss,SSS";
          default -> format;
        };
    return new SimpleDateFormat(pattern, Locale.ROOT).format(Date.from(entry.getInstant()));
  }
}
