package io.chunjun.server;

import io.chunjun.core.error.RefusedException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Optional;

/** The server's folder, which only its owner can open. */
public record Home(Path folder) {
  private static final int RANDOM_BYTES = 32;

  /** The server that listens, as it has described itself. */
  record Listener(long pid, String address) {}

  public Path resolve(String name) {
    return folder.resolve(name);
  }

  public void create() {
    try {
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  /** Nothing if a server has it. It lasts until the channel is closed, or the process ends. */
  Optional<FileChannel> tryLock() {
    create();
    try {
      FileChannel channel =
          FileChannel.open(resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (channel.tryLock() != null) {
        return Optional.of(channel);
      }
      channel.close();
      return Optional.empty();
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  boolean isLocked() {
    try (FileChannel free = tryLock().orElse(null)) {
      return free == null;
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  /** The text of a file, which is first filled with a random one if it is missing. */
  String secret(String name) {
    if (read(name).isEmpty()) {
      byte[] random = new byte[RANDOM_BYTES];
      new SecureRandom().nextBytes(random);
      write(name, Base64.getUrlEncoder().withoutPadding().encodeToString(random));
    }
    return read(name).orElseThrow();
  }

  /** The address is empty until it listens. */
  void announce(String address) {
    write("listener", ProcessHandle.current().pid() + " " + address);
  }

  /** It may have ended since. */
  Optional<Listener> listener() {
    return read("listener")
        .map(text -> (text + " ").split(" ", -1))
        .map(parts -> new Listener(Long.parseLong(parts[0]), parts[1]));
  }

  Optional<String> read(String name) {
    try {
      return Optional.of(Files.readString(resolve(name)).strip()).filter(text -> !text.isEmpty());
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  RefusedException unusable(IOException e) {
    return new RefusedException(
        "Cannot use " + folder + " (" + e + "). Set CHUNJUN_STATE_DIR to a writable folder.", e);
  }

  private void write(String name, String line) {
    try {
      // A temporary file is its owner's alone.
      Path draft = Files.createTempFile(folder, name, ".new");
      Files.writeString(draft, line + "\n", StandardOpenOption.DSYNC);
      Files.move(draft, resolve(name), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw unusable(e);
    }
  }
}
