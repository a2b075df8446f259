package io.chunjun.clients.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chunjun.core.error.RefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;

/**
 * A job's file, read but not yet understood.
 *
 * @param text SQL or JSON; a YAML file is here as JSON with the same lines
 * @param clock the time that its built-in dates stand for
 */
public record JobText(String file, String text, boolean isSql, LocalDateTime clock)
    implements Serializable {
  static final int MOST_MEBIBYTES = 16;
  private static final int MOST_BYTES = MOST_MEBIBYTES << 20;
  private static final Duration DOWNLOAD_TIME = Duration.ofSeconds(30);

  /** Reads a file or an HTTP URL. */
  public static JobText read(String place) {
    if (isDatabaseUrl(place)) {
      throw new RefusedException(
          "That is a database's URL, and no job file. Name a file, or a SOURCE and a TARGET.");
    }
    if (!Web.isUrl(place)) {
      return read(Path.of(place));
    }
    try {
      return of(Web.shown(place), Web.get(place, MOST_BYTES, DOWNLOAD_TIME));
    } catch (IOException e) {
      throw new RefusedException(Web.shown(place) + ": cannot be read: " + e.getMessage() + ".");
    }
  }

  /** Its name says whether it is SQL or YAML. */
  public static JobText read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return of(file.toString(), in.readNBytes(MOST_BYTES + 1));
    } catch (NoSuchFileException e) {
      throw new RefusedException(file + ": there is no such file.", e);
    } catch (IOException e) {
      throw new RefusedException(file + ": cannot be read (" + e + ").", e);
    }
  }

  public JobText at(LocalDateTime time) {
    return new JobText(file, text, isSql, time);
  }

  static boolean isYaml(String name) {
    return name.matches("(?is).*\\.ya?ml");
  }

  /** The name says whether it is SQL or YAML. */
  public static JobText of(String name, byte[] bytes) {
    if (bytes.length > MOST_BYTES) {
      throw new RefusedException(
          name + ": is over " + MOST_MEBIBYTES + " MiB, which no job file is.");
    }
    try {
      String text =
          UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString().replaceFirst("^\uFEFF", "");
      if (text.stripLeading().startsWith("```")) {
        throw new RefusedException(
            name + ": starts with a Markdown fence. Remove the lines of ```.");
      }
      return new JobText(
          name,
          isYaml(name) ? YamlText.toJson(text, name) : text,
          name.matches("(?i).*\\.sql"),
          LocalDateTime.now(ZoneId.systemDefault()).truncatedTo(ChronoUnit.SECONDS));
    } catch (CharacterCodingException e) {
      throw new RefusedException(name + ": is not UTF-8 text. Save it as UTF-8.", e);
    }
  }

  /** It can have a password, which a file's name would show. */
  public static boolean isDatabaseUrl(String word) {
    return !Web.isUrl(word) && word.matches("(?is)(jdbc:|[a-z][\\w+.-]*://).*");
  }
}
