package io.chunjun.connector.file.volume;

import java.util.regex.Pattern;

/** Works on the paths of a {@link Volume}. */
public final class Locations {
  private static final Pattern BOOKKEEPING =
      Pattern.compile(
          "\\..*|~\\$.*|_(SUCCESS|chunjun(-\\p{XDigit}+)?|temporary|schema\\.json|(common_)?metadata|started_.*|committed_.*)");

  private Locations() {}

  /** Whether it is what writers leave beside their files. */
  public static boolean isBookkeeping(String name) {
    return BOOKKEEPING.matcher(name).matches();
  }

  public static String join(String folder, String name) {
    return name.isEmpty() ? folder : (folder.endsWith("/") ? folder : folder + "/") + name;
  }

  public static String parent(String path) {
    return path.substring(0, Math.max(1, path.lastIndexOf('/')));
  }

  public static String name(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** The absolute path without empty names, "." and "..". A relative one starts at {@code home}. */
  public static String resolved(String home, String path) {
    return com.google.common.io.Files.simplifyPath(path.startsWith("/") ? path : join(home, path));
  }

  /** As in Hadoop, and Excel's locks. */
  public static boolean isHidden(String name) {
    return name.startsWith(".") || name.startsWith("_") || name.startsWith("~$");
  }
}
