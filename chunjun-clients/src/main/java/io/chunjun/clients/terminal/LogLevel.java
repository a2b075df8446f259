package io.chunjun.clients.terminal;

import java.util.logging.Level;
import java.util.stream.Stream;

/** The levels of a log, by the names that Log4j and Logback give them. */
public enum LogLevel {
  ALL,
  TRACE,
  DEBUG,
  INFO,
  WARN,
  ERROR,
  OFF;

  static LogLevel of(Level level) {
    return Stream.of(ERROR, WARN, INFO, DEBUG)
        .filter(each -> level.intValue() >= each.level().intValue())
        .findFirst()
        .orElse(TRACE);
  }

  Level level() {
    return switch (this) {
      case ALL, TRACE -> Level.FINEST;
      case DEBUG -> Level.FINE;
      case INFO -> Level.INFO;
      case WARN -> Level.WARNING;
      case ERROR -> Level.SEVERE;
      case OFF -> Level.OFF;
    };
  }
}
