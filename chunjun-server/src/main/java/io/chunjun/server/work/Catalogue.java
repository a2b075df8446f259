package io.chunjun.server.work;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.server.discovery.Forms;
import io.chunjun.server.store.SecretNames;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The installed connectors. It looks again whenever their folder has changed. */
public final class Catalogue {
  private final Path folder;
  private final Errands errands;
  private List<String> seen = List.of();
  private Forms.@Nullable Installed installed;

  public Catalogue(Path folder, Errands errands) {
    this.folder = folder;
    this.errands = errands;
  }

  public Path folder() {
    return folder;
  }

  public synchronized Forms.Installed installed() {
    List<String> jars =
        Stream.of(requireNonNullElse(folder.toFile().listFiles(), new File[0]))
            .map(file -> file.getName() + " " + file.length() + " " + file.lastModified())
            .sorted()
            .toList();
    if (installed == null || !jars.equals(seen)) {
      installed = errands.ask(new Forms(), Optional.empty());
      seen = jars;
    }
    return installed;
  }

  public SecretNames secretNames() {
    return new SecretNames(installed().secretNames());
  }
}
