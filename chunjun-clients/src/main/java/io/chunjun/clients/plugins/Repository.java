package io.chunjun.clients.plugins;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import io.chunjun.clients.job.Web;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Suggestions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Locale;
import java.util.UUID;

/** A folder or an HTTPS address with connector jars and their {@link Index}. */
public final class Repository {
  public static final String VARIABLE = "CHUNJUN_REPOSITORY";

  private static final int MOST_INDEX_BYTES = 1 << 20;
  private static final Duration INDEX_TIME = Duration.ofSeconds(30);
  private static final Duration JAR_TIME = Duration.ofMinutes(30);

  private final String place;

  /** The index's checksums cannot vouch for code that anyone on the way could replace with it. */
  public Repository(String place) {
    if (Web.isUrl(place)
        && !place.matches(
            "(?is)https://.*|http://([^/@]*@)?(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?(/.*)?")) {
      throw new RefusedException("A plugin repository on another machine needs https://.");
    }
    this.place = place.replaceFirst("/+$", "");
  }

  public Index index() {
    try {
      ByteArrayOutputStream text = new ByteArrayOutputStream();
      fetch(Index.FILE, MOST_INDEX_BYTES, INDEX_TIME, text);
      return Index.parse(text.toString(UTF_8));
    } catch (IOException e) {
      throw new RefusedException(
          "Cannot read " + Index.FILE + " of the plugin repository " + this + ": " + cause(e) + ".",
          e);
    } catch (IllegalArgumentException | ClassCastException e) {
      throw new RefusedException(
          Index.FILE
              + " of the plugin repository "
              + this
              + " is not an index ("
              + e.getMessage()
              + "). Write it with \"chunjun connectors index\".",
          e);
    }
  }

  /**
   * Puts the jar with this connector into the folder, whole or not at all, and returns its entry.
   */
  public Index.Entry install(String name, Path folder) {
    Index index = index();
    if (!index.version().equals(Index.ownVersion())) {
      throw new RefusedException(
          "The plugin repository "
              + this
              + " is for version "
              + index.version()
              + ", and this is "
              + Index.ownVersion()
              + ". Name that version's.");
    }
    Index.Entry jar =
        index.jars().stream()
            .filter(entry -> entry.names().contains(name.toLowerCase(Locale.ROOT)))
            .findFirst()
            .orElseThrow(
                () ->
                    new RefusedException(
                        "The plugin repository has no connector \""
                            + name
                            + "\". "
                            + Suggestions.offer(
                                name,
                                index.jars().stream()
                                    .flatMap(entry -> entry.names().stream())
                                    .toList())));
    Path draft = folder.resolve("." + UUID.randomUUID() + ".part");
    try {
      try (OutputStream out = Files.newOutputStream(draft, StandardOpenOption.CREATE_NEW)) {
        fetch(jar.file(), jar.size(), JAR_TIME, out);
      }
      if (!Index.sha256(draft).equals(jar.sha256())) {
        throw new IOException("it does not have the index's checksum");
      }
      Files.move(draft, folder.resolve(jar.file()), StandardCopyOption.ATOMIC_MOVE);
      return jar;
    } catch (IOException e) {
      throw new RefusedException(
          "Cannot install "
              + jar.file()
              + " from "
              + this
              + " into "
              + folder
              + ": "
              + cause(e)
              + ". Nothing has changed.",
          e);
    } finally {
      draft.toFile().delete();
    }
  }

  @Override
  public String toString() {
    return Web.isUrl(place) ? Web.shown(place) : place;
  }

  private void fetch(String file, long mostBytes, Duration limit, OutputStream out)
      throws IOException {
    if (Web.isUrl(place)) {
      Web.download(place + "/" + file, mostBytes, limit, out);
    } else {
      MoreFiles.asByteSource(Path.of(place, file)).slice(0, mostBytes + 1).copyTo(out);
    }
  }

  private static String cause(IOException e) {
    return e instanceof FileSystemException ? e.toString() : String.valueOf(e.getMessage());
  }
}
