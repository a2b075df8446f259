package io.chunjun.clients.sync;

import static java.util.stream.Collectors.joining;

import io.chunjun.core.connector.Connector;
import io.chunjun.core.connector.DatabaseAccess;
import io.chunjun.core.error.PercentEncoding;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Secrets;
import io.chunjun.core.plugin.Connectors;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The SOURCE or TARGET of a sync: {@code scheme://user:password@host/db}, or a JDBC URL. */
public record DatabaseUrl(Connector connector, DatabaseAccess.Address address) {
  private static final String JDBC = "jdbc";
  private static final Pattern SCHEME = Pattern.compile("(?is)(jdbc:)?([a-z][a-z0-9+.-]*):(.+)");

  /** A password may hold any character: it ends at the last @ that a host follows. */
  private static final Pattern LOGIN =
      Pattern.compile("(?s)//([^:/?]*)(?::(.*))?@([^@/?&=]*(?:/[^@?]*)?(?:\\?.*)?)");

  /** A login with nothing odd in it, so that a later @ is part of a parameter. */
  private static final Pattern PLAIN_LOGIN =
      Pattern.compile("(?s)//([^:/?@]*)(?::([^/?@]*))?@([\\w.-]+(?::\\d+)?/[^@?]*\\?\\w+=.*)");

  /** A host, a database and parameters, in which an @ can only be part of a parameter. */
  private static final Pattern NO_LOGIN =
      Pattern.compile("(?s)//[\\w.-]+(?::\\d+)?(?:/[^@?]*)?[?;]\\w+=.*");

  /**
   * {@code variables} fills in each part, once the URL is taken apart; {@code password} applies if
   * the URL has none.
   */
  public static DatabaseUrl parse(
      String role,
      String text,
      UnaryOperator<String> variables,
      @Nullable String password,
      Connectors connectors) {
    Secrets.registerInUrl(text);
    Matcher url = SCHEME.matcher(text.strip());

    if (url.matches()) {
      String scheme = url.group(2).toLowerCase(Locale.ROOT);
      Optional<Connector> own = connectors.forScheme(scheme);
      if (own.isPresent()) {
        String prefix = own.get().databases().orElseThrow().urlStart(scheme);
        return new DatabaseUrl(own.get(), address(prefix, url.group(3), variables, password));
      }
      Optional<Connector> generic =
          url.group(1) == null ? Optional.empty() : connectors.forScheme(JDBC);
      if (generic.isPresent()) {
        return new DatabaseUrl(
            generic.get(),
            address(JDBC + ":" + url.group(2) + ":", url.group(3), variables, password));
      }
    }
    List<String> schemes =
        connectors.all().stream()
            .flatMap(c -> c.databases().stream())
            .flatMap(d -> d.schemes().stream())
            .toList();
    throw new RefusedException(
        role
            + " is not a database URL. Write SCHEME://user:password@host:port/database, or"
            + " SCHEME:path for a file, with one of these schemes: "
            + String.join(", ", schemes)
            + "."
            + (role.equals("TARGET")
                ? "\nWith --follow it can also be: "
                    + connectors.all().stream()
                        .flatMap(c -> c.queueSchemes().stream())
                        .collect(joining(", "))
                    + "."
                : ""));
  }

  public DatabaseAccess access() {
    return connector.databases().orElseThrow();
  }

  /** Takes the login out of what follows a scheme. */
  static DatabaseAccess.Address address(
      String prefix, String rest, UnaryOperator<String> variables, @Nullable String fallback) {
    Matcher login = (PLAIN_LOGIN.matcher(rest).matches() ? PLAIN_LOGIN : LOGIN).matcher(rest);
    if (NO_LOGIN.matcher(rest).matches() || !login.matches()) {
      return new DatabaseAccess.Address(prefix + variables.apply(rest), null, fallback);
    }
    String password =
        login.group(2) == null ? fallback : variables.apply(PercentEncoding.decode(login.group(2)));
    if (password != null) {
      Secrets.register(password);
    }
    return new DatabaseAccess.Address(
        prefix + "//" + variables.apply(login.group(3)),
        variables.apply(PercentEncoding.decode(login.group(1))),
        password);
  }
}
