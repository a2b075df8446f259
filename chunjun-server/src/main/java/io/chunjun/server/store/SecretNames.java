package io.chunjun.server.store;

import io.chunjun.core.error.Secrets;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells secrets from other settings. {@code declared} has the names of connectors' secret options.
 */
public record SecretNames(Set<String> declared) {
  /** HTTP's headers and Hadoop's keys are free-form settings, which no connector declares. */
  private static final Pattern ALSO =
      Pattern.compile(
          "(?i).*(authorization|cookie|passwd|passphrase|signature|credentials?"
              + "|(api|app|access|auth|subscription)[._-]?key)");

  /** Outside a web request, these mean other things. */
  private static final Pattern IN_REQUESTS = Pattern.compile("(?i)(x-)?(key|sig|sign|session)");

  /** One that starts a text is all of it. In a statement, it ends at a space or a quote. */
  private static final Pattern URL =
      Pattern.compile(
          "(?s)(?<name>)(?<value>\\A\\s*+(?:jdbc:|[\\w+.-]++://).*|(?:jdbc:|://)[^\\s'\"\\\\]*+)");

  private static final Pattern PARAMETER =
      Pattern.compile("(?:\\A|[?&])(?<name>[\\w.-]++)=(?<value>[^&#]++)");

  /** JSON inside a text, whose quotes may be escaped. It is a member, or a name with its value. */
  private static final Pattern MEMBER =
      Pattern.compile(
          "(\\\\?\")(?!(?:name|key)\\1)(?<name>[\\w.-]++)\\1(?:\\s*+,\\s*+\\1value\\1)?\\s*+:\\s*+\\1(?<value>(?:(?!\\1).)*+)");

  public boolean has(String name) {
    return Secrets.isSecretName(name) || declared.contains(name) || ALSO.matcher(name).matches();
  }

  /** For the name of a header or a parameter. */
  boolean hasInRequest(String name) {
    return has(name) || IN_REQUESTS.matcher(name).matches();
  }

  public boolean hides(String name, String value) {
    return has(name) || !replaceInside(name, value, secret -> "").equals(value);
  }

  /** A setting's text, with something else for each secret of a URL, a form or JSON in it. */
  String replaceInside(String name, String text, UnaryOperator<String> replacement) {
    UnaryOperator<String> inQuery =
        query -> replace(PARAMETER, query, this::hasInRequest, replacement);
    String result =
        replace(
            URL,
            text,
            any -> true,
            url -> inQuery.apply(Secrets.replacePasswords(url, replacement)));
    return replace(
        MEMBER, name.equals("body") ? inQuery.apply(result) : result, this::has, replacement);
  }

  private static String replace(
      Pattern place, String text, Predicate<String> isMeant, UnaryOperator<String> replacement) {
    StringBuilder result = new StringBuilder();
    Matcher found = place.matcher(text);
    int copied = 0;
    while (found.find()) {
      if (isMeant.test(found.group("name"))) {
        result
            .append(text, copied, found.start("value"))
            .append(replacement.apply(found.group("value")));
        copied = found.end("value");
      }
    }
    return result.append(text, copied, text.length()).toString();
  }
}
