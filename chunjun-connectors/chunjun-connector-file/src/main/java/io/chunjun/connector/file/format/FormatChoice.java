package io.chunjun.connector.file.format;

import io.chunjun.core.option.Options;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * What a job asks of a format.
 *
 * @param name the one of its names or endings that chose it
 * @param codec one of its {@link FileFormat#codecs}, if the job names one
 * @param zone the job's, if it has one
 */
public record FormatChoice(
    String name, Options options, Habits habits, @Nullable String codec, @Nullable ZoneId zone) {
  /** Whether a file's first row names its columns. */
  public boolean hasHeader() {
    return options.find(TextOptions.HEADER).orElse(habits.header());
  }
}
