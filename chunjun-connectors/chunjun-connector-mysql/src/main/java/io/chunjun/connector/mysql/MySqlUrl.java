package io.chunjun.connector.mysql;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.connector.jdbc.dialect.Endpoint;
import io.chunjun.connector.jdbc.dialect.KeepAliveSockets;
import io.chunjun.connector.jdbc.dialect.Purpose;
import io.chunjun.core.error.PercentEncoding;
import io.chunjun.core.error.Secrets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A checked JDBC URL. The driver sees only its hosts and the flags that {@link UrlFlag} passes. */
final class MySqlUrl {
  private static final String HOST = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::\\d{1,5})?";
  private static final Pattern HOSTS = Pattern.compile(HOST + "(?:," + HOST + ")*");
  private static final Pattern SHAPE =
      Pattern.compile(
          "(?s)jdbc:(?<scheme>mysql|mariadb)://(?:(?<user>[^:@/?]*)(?::(?<password>[^/?]*))?@)?(?<hosts>[^/?]*)(?:/(?<database>[^?]*))?(?:\\?(?<flags>.*))?");
  private static final Pattern FAILING_OVER =
      Pattern.compile("(?s)jdbc:(mysql|mariadb):[\\w-]+://.*");
  private static final int MOST_PORT = 65_535;

  private final boolean connectorJ;
  private final String hosts;
  private final String database;
  private final Map<String, String> flags = new LinkedHashMap<>();

  private MySqlUrl(Matcher url, Map<String, String> properties) {
    connectorJ = url.group("scheme").equals("mysql");
    hosts = url.group("hosts").isEmpty() ? "localhost" : url.group("hosts");
    database = decode(requireNonNullElse(url.group("database"), ""));
    if (!HOSTS.matcher(hosts).matches()
        || Pattern.compile(":(\\d+)(?:,|$)")
            .matcher(hosts)
            .results()
            .anyMatch(port -> Integer.parseInt(port.group(1)) > MOST_PORT)) {
      throw new IllegalArgumentException(
          "The URL's address must be host or host:port, or a list of those with commas.");
    }
    for (String part : List.of("user", "password")) {
      if (url.group(part) != null) {
        put(part, PercentEncoding.decode(url.group(part)));
      }
    }
    String previous = "";
    for (String flag : requireNonNullElse(url.group("flags"), "").split("&(amp;)?", -1)) {
      String[] pair = flag.split("=", 2);
      String name = pair[0].strip();
      if (flag.isBlank()) {
        continue;
      }
      if (Secrets.isSecretName(previous) && !UrlFlag.resemblesAny(name)) {
        // It may be the rest of the password, so the message leaves it out.
        throw new IllegalArgumentException(
            "What follows "
                + previous
                + " in the URL is not a flag of this connector. If it is part of the password, give"
                + " that outside the URL.");
      }
      put(name, pair.length == 1 ? "" : decode(pair[1]));
      previous = name;
    }
    properties.forEach(this::put);
  }

  /** Throws IllegalArgumentException with the cause and the remedy. */
  static MySqlUrl parse(String url, Map<String, String> properties) {
    Matcher parts = SHAPE.matcher(url.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          FAILING_OVER.matcher(url).matches()
              ? "The URL asks for a change of servers in the middle of a job, which can lose rows."
                  + " Write jdbc:mysql://host1,host2/database to use the first that connects."
              : "The URL must look like jdbc:mysql://host:3306/database, or start with"
                  + " jdbc:mariadb://.");
    }
    MySqlUrl parsed = new MySqlUrl(parts, properties);
    if (parsed.tls() == Tls.DISABLED && parsed.is("requireSSL", "true")) {
      throw new IllegalArgumentException(
          "The URL both requires TLS and switches it off. Remove one of the two flags.");
    }
    return parsed;
  }

  String hosts() {
    return hosts;
  }

  boolean allowsLoadData() {
    return !is("allowLoadLocalInfile", "false") && !is("allowLocalInfile", "false");
  }

  /** sslMode wins. The older flags mean what they mean to the driver that the scheme names. */
  Tls tls() {
    String mode = flags.get("sslMode");
    if (mode != null) {
      return Tls.named(mode);
    } else if (is("useSSL", "false")) {
      return Tls.DISABLED;
    } else if (!connectorJ && is("useSSL", "true") && !is("trustServerCertificate", "true")) {
      return is("disableSslHostnameVerification", "true") ? Tls.VERIFY_CA : Tls.VERIFY_IDENTITY;
    } else if (is("verifyServerCertificate", "true")) {
      return Tls.VERIFY_CA;
    }
    return is("requireSSL", "true") || (!connectorJ && is("useSSL", "true"))
        ? Tls.REQUIRED
        : Tls.PREFERRED;
  }

  /** All but the TLS mode. */
  Properties driverProperties(Endpoint endpoint, Purpose purpose) {
    Properties driver = new Properties();
    flags.forEach(
        (name, value) -> {
          String driverName = UrlFlag.named(name).driverName();
          if (driverName != null) {
            driver.setProperty(driverName, value);
          }
        });
    Optional.ofNullable(endpoint.user()).ifPresent(user -> driver.setProperty("user", user));
    Optional.ofNullable(endpoint.password())
        .ifPresent(secret -> driver.setProperty("password", secret));
    if (Integer.parseInt(driver.getProperty("connectTimeout", "0")) == 0) {
      long each = endpoint.connectSeconds() * 1000L / hosts.split(",", -1).length;
      driver.setProperty("connectTimeout", Long.toString(Math.min(each, Integer.MAX_VALUE)));
    }
    if (purpose == Purpose.READ) {
      driver.remove("createDatabaseIfNotExist");
    }
    driver.setProperty("database", database);
    driver.setProperty("socketFactory", KeepAliveSockets.class.getName());
    // Only a writer's connection can send a file, and its one LOAD DATA always brings a stream.
    driver.setProperty("allowLocalInfile", String.valueOf(purpose == Purpose.WRITE));
    driver.setProperty("allowMultiQueries", String.valueOf(purpose == Purpose.ADMINISTER));
    driver.setProperty("useServerPrepStmts", "true");
    driver.setProperty("cacheCodecs", "true");
    // The usual stream takes a lock twice for each row.
    driver.setProperty("useReadAheadInput", "true");
    Stream.of(
            "tinyInt1isBit", "jdbcCompliantTruncation", "useBulkStmtsForInserts", "permitRedirect")
        .forEach(name -> driver.setProperty(name, "false"));
    return driver;
  }

  private void put(String name, String value) {
    UrlFlag flag = UrlFlag.named(name);
    flags.put(flag.name(), flag.check(value));
  }

  private boolean is(String flag, String value) {
    return value.equals(flags.get(flag));
  }

  /** Connector/J decodes percent signs, and MariaDB's driver does not. */
  private String decode(String text) {
    return connectorJ ? PercentEncoding.decode(text) : text;
  }
}
