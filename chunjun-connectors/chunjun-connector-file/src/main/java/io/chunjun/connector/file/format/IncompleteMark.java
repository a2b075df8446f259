package io.chunjun.connector.file.format;

import io.chunjun.connector.file.volume.Locations;
import io.chunjun.connector.file.volume.Volume;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An empty file that stands in a folder while a run's files appear there, and old ones go. No file
 * system does that in one step, so readers must know not to look.
 *
 * @param name the start of those files' names
 */
public record IncompleteMark(String folder, String token, String name) {
  private static final Pattern NAME = Pattern.compile("(?s)_INCOMPLETE-(\\p{XDigit}{8})-(.*)-");

  public static Optional<IncompleteMark> of(Volume.Entry entry) {
    Matcher parts = NAME.matcher(entry.name());
    return parts.matches()
        ? Optional.of(
            new IncompleteMark(Locations.parent(entry.path()), parts.group(1), parts.group(2)))
        : Optional.empty();
  }

  /** It ends in a dash, so that no pattern for a format's ending matches it. */
  public String path() {
    return Locations.join(folder, "_INCOMPLETE-" + token + "-" + name + "-");
  }

  public boolean covers(Volume.Entry file) {
    return file.path().startsWith(folder.endsWith("/") ? folder : folder + "/")
        && file.name().startsWith(name);
  }
}
