package io.chunjun.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.chunjun.server.Refusal;
import io.javalin.http.Context;
import java.security.MessageDigest;
import java.util.Map;

/** What every request passes first. */
record Gate(String token) {
  /** The console runs only its own files, and cannot turn text into markup. */
  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src"
              + " 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
              + " require-trusted-types-for 'script'",
          "X-Content-Type-Options",
          "nosniff",
          "Referrer-Policy",
          "no-referrer",
          "Cross-Origin-Resource-Policy",
          "same-origin",
          "Cache-Control",
          "no-store");

  static void addHeaders(Context context) {
    HEADERS.forEach(context::header);
  }

  /**
   * There is no cookie, so another site could do nothing without the token even if it were let in.
   */
  void admit(Context context) {
    String site = context.header("Sec-Fetch-Site");
    String origin = context.header("Origin");
    boolean isForeign =
        site == null
            ? origin != null
                && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(context.header("Host"))
            : !site.equals("same-origin") && !site.equals("none");
    if (isForeign) {
      throw new Refusal(Refusal.FORBIDDEN, "Pages of other sites cannot call this server.");
    }
    String given = requireNonNullElse(context.header("Authorization"), "");
    if (!given.matches("(?is)Bearer +.*")
        || !MessageDigest.isEqual(
            given.substring("Bearer".length()).strip().getBytes(UTF_8), token.getBytes(UTF_8))) {
      context.header("WWW-Authenticate", "Bearer");
      throw new Refusal(
          Refusal.UNAUTHORIZED, "Send the server's token as \"Authorization: Bearer TOKEN\".");
    }
  }

  @Override
  public String toString() {
    return "the gate";
  }
}
