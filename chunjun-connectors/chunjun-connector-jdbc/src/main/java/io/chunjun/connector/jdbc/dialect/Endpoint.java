package io.chunjun.connector.jdbc.dialect;

import static java.util.stream.Collectors.joining;

import io.chunjun.core.error.Secrets;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a database is and how to log in.
 *
 * @param driver the driver class that the job names, if any
 * @param session statements to run on each new connection
 * @param fetchSize rows for each fetch, where the driver cannot stream; 0 to let the dialect choose
 */
public record Endpoint(
    String url,
    @Nullable String user,
    @Nullable String password,
    Map<String, String> properties,
    @Nullable String driver,
    List<String> session,
    int connectSeconds,
    int fetchSize)
    implements Serializable {

  /** This also runs wherever the job is unpacked, so that errors there are masked too. */
  public Endpoint {
    Secrets.registerInUrl(url);
    Optional.ofNullable(password).ifPresent(Secrets::register);
    properties.forEach(
        (name, value) -> {
          if (Secrets.isSecretName(name)) {
            Secrets.register(value);
          }
        });
  }

  /** The same place, with one more statement for each new connection. */
  public Endpoint running(String statement) {
    List<String> all = Stream.concat(session.stream(), Stream.of(statement)).toList();
    return new Endpoint(url, user, password, properties, driver, all, connectSeconds, fetchSize);
  }

  /** The job's properties with the user and password, as {@code Driver.connect} takes them. */
  public Properties driverProperties() {
    Properties all = new Properties();
    all.putAll(properties);
    if (user != null) {
      all.setProperty("user", user);
    }
    if (password != null) {
      all.setProperty("password", password);
    }
    return all;
  }

  /** The URL with only those parameters that choose a database or schema, and no password. */
  public String location() {
    return Stream.of(Secrets.withoutPasswords(url).split("[?;&]"))
        .filter(
            part ->
                part.startsWith("jdbc:")
                    || part.matches("(?i)\\w*(schema|database|service)\\w*=.*"))
        .collect(joining("&"));
  }

  /** The URL without its parameters, for messages. */
  @Override
  public String toString() {
    return Secrets.mask(url).split("[?;]", 2)[0];
  }
}
