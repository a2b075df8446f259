package io.chunjun.core.error;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.regex.Pattern;

/** The escapes of a URL as people type one: a plus and a stray percent sign mean themselves. */
public final class PercentEncoding {
  private static final Pattern STRAY_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})");

  private PercentEncoding() {}

  public static String decode(String text) {
    return URLDecoder.decode(
        STRAY_PERCENT.matcher(text).replaceAll("%25").replace("+", "%2B"), UTF_8);
  }
}
