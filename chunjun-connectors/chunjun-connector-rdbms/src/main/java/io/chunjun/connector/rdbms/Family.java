package io.chunjun.connector.rdbms;

import io.chunjun.connector.jdbc.dialect.Purpose;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Databases whose drivers are known to change values on JDBC's standard path. Many products speak
 * the MySQL or PostgreSQL protocol and report that name.
 */
enum Family {
  STANDARD,
  H2,
  MYSQL,
  POSTGRES;

  private static final int LAST_JULIAN_YEAR = 1582;

  static Family of(String productName) {
    return switch (productName.toLowerCase(Locale.ROOT)) {
      case "h2" -> H2;
      case "mysql", "mariadb" -> MYSQL;
      case "postgresql" -> POSTGRES;
      default -> STANDARD;
    };
  }

  /**
   * Without these, small numbers become booleans or dates, and a result is held whole in memory.
   */
  static Map<String, String> driverDefaults(String url) {
    return url.startsWith("jdbc:mysql:") || url.startsWith("jdbc:mariadb:")
        ? Map.of("tinyInt1isBit", "false", "yearIsDateType", "false", "useCursorFetch", "true")
        : Map.of();
  }

  /** Whether it has times that java.time lacks, such as zero dates, infinity and 24:00. */
  boolean timesAsText() {
    return this == MYSQL || this == POSTGRES;
  }

  /** Some drivers move such a date by days, as they pass it through the Julian calendar. */
  boolean mayShift(LocalDate date) {
    return this == STANDARD && date.getYear() <= LAST_JULIAN_YEAR;
  }

  /** Statements without which rows or values could change unnoticed. */
  List<String> settings(Purpose purpose, int majorVersion) {
    if (this == MYSQL) {
      return List.of(
          "SET time_zone = '+00:00'",
          "SET sql_mode = CONCAT(@@sql_mode, ',STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO')");
    }
    return this == POSTGRES && purpose == Purpose.READ && majorVersion >= 10
        ? List.of("SET row_security = off")
        : List.of();
  }
}
