package io.chunjun.connector.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Locale;
import java.util.StringJoiner;

/** Turns the URLs of Greenplum's DataDirect driver into pgjdbc's. */
final class GreenplumUrl {
  private static final String PREFIX = "jdbc:pivotal:greenplum://";

  private GreenplumUrl() {}

  /**
   * Any other URL stays as it is.
   *
   * @throws IllegalArgumentException if a part of it would be lost
   */
  static String forDriver(String url) {
    if (!url.startsWith(PREFIX)) {
      return url;
    }
    String[] parts = url.substring(PREFIX.length()).split(";", -1);
    String database = "";
    StringJoiner parameters = new StringJoiner("&", "?", "").setEmptyValue("");
    for (int i = 1; i < parts.length; i++) {
      String[] pair = parts[i].split("=", 2);
      String name = pair[0].strip().toLowerCase(Locale.ROOT);
      String value = pair.length == 2 ? URLEncoder.encode(pair[1], UTF_8) : "";
      switch (name) {
        case "" -> {}
        case "databasename", "database" -> database = value;
        case "user", "password" -> parameters.add(name + "=" + value);
        default ->
            throw new IllegalArgumentException(
                // Without a value it may be the rest of a password.
                (pair.length == 2 ? "has the property \"" + pair[0] + "\"" : "has a property")
                    + ", which only the DataDirect driver knows. Remove it, or write"
                    + " jdbc:postgresql://host:port/database with pgjdbc's parameters.");
      }
    }
    if (database.isEmpty() || !parts[0].matches("[^/?@]+")) {
      throw new IllegalArgumentException(
          "is not a URL of the form " + PREFIX + "host:port;DatabaseName=database.");
    }
    return "jdbc:postgresql://" + parts[0] + "/" + database + parameters;
  }
}
