package io.chunjun.clients.sync;

import static java.util.stream.Collectors.joining;

import io.chunjun.core.connector.Connector;
import io.chunjun.core.connector.DatabaseAccess;
import io.chunjun.core.error.PercentEncoding;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Secrets;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.Options;
import io.chunjun.core.option.Placed;
import io.chunjun.core.plugin.Connectors;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The SOURCE or TARGET of a sync: {@code scheme://user:password@host/db}, or a JDBC URL.
 *
 * @param options those of its data source, if it has one
 */
public record DatabaseUrl(
    Connector connector, DatabaseAccess.Address address, Map<String, Object> options) {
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
        return new DatabaseUrl(
            own.get(), address(prefix, url.group(3), variables, password), Map.of());
      }
      Optional<Connector> generic =
          url.group(1) == null ? Optional.empty() : connectors.forScheme(JDBC);
      if (generic.isPresent()) {
        return new DatabaseUrl(
            generic.get(),
            address(JDBC + ":" + url.group(2) + ":", url.group(3), variables, password),
            Map.of());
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

  /** Its options as a source. Those that are given win over the data source's. */
  public Options reading(Map<String, String> given, String path, Findings findings) {
    return parse(access().sourceOptions(), access().targetOptions(), given, path, findings);
  }

  /** The same as a target. */
  public Options writing(Map<String, String> given, String path, Findings findings) {
    return parse(access().targetOptions(), access().sourceOptions(), given, path, findings);
  }

  /** The same for a reader of its changes, which takes only single values. */
  public Map<String, String> readingAsText(Map<String, String> given) {
    Map<String, String> all = new HashMap<>();
    ofOneEnd(options, access().sourceOptions(), access().targetOptions())
        .forEach(
            (key, value) -> {
              if (value instanceof Map || value instanceof List) {
                throw new RefusedException(
                    "SOURCE: a sync into a queue cannot use its data source's option "
                        + key
                        + ". Put driver properties into the url.");
              }
              all.put(key, value.toString());
            });
    all.putAll(given);
    return all;
  }

  /** A data source's options, less those that only the other end of a job has. */
  public static Map<String, Object> ofOneEnd(
      Map<String, Object> options, OptionSet own, OptionSet other) {
    Map<String, Object> kept = new LinkedHashMap<>(options);
    kept.keySet().removeIf(key -> other.has(key) && !own.has(key));
    return kept;
  }

  @Override
  public String toString() {
    return address.toString();
  }

  private Options parse(
      OptionSet own, OptionSet other, Map<String, String> given, String path, Findings findings) {
    Map<String, Object> all = ofOneEnd(options, own, other);
    all.replaceAll((key, value) -> new Placed("the data source's options." + key, value));
    all.putAll(given);
    return own.parse(all, path, findings);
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
