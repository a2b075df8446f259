package io.chunjun.connector.file.remote;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.core.error.PercentEncoding;
import io.chunjun.core.error.RefusedException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A sync's URL without its login.
 *
 * @param port empty if it has none
 * @param path decoded; empty, or with a slash at its start
 */
public record ServerUrl(String scheme, String host, String port, String path) {
  private static final Pattern PARTS =
      Pattern.compile("(?s)(\\w+)://(\\[[^\\]]*]|[^/:?@]*)(?::(\\d+))?(/[^?]*)?");

  /** {@code shape} shows such a URL to one who has mistyped it. */
  public static ServerUrl parse(String url, String shape) {
    Matcher parts = PARTS.matcher(url);
    if (!parts.matches()) {
      throw new RefusedException(
          "Write the URL as "
              + shape
              + ". Further settings go into --source-option or --target-option.");
    }
    return new ServerUrl(
        parts.group(1),
        parts.group(2),
        requireNonNullElse(parts.group(3), ""),
        PercentEncoding.decode(requireNonNullElse(parts.group(4), "")));
  }

  /** The path as a job has it. That after /~/ starts at the login's own folder. */
  public String jobPath() {
    return path.isEmpty() ? "." : path.replaceFirst("^/~(/|$)", "./");
  }
}
