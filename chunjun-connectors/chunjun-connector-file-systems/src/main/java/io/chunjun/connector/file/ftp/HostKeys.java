package io.chunjun.connector.file.ftp;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import com.jcraft.jsch.HostKey;
import com.jcraft.jsch.HostKeyRepository;
import com.jcraft.jsch.JSch;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.UserInfo;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides whether an SSH server is the right one: by the job's fingerprints, else by its file of
 * known hosts, else by the user's, else by the key that the server had when it was first met.
 *
 * <p>Invariant: the key that the launcher has accepted travels with the job, whose tasks take no
 * other.
 */
final class HostKeys implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(HostKeys.class);

  private final String host;
  private final int port;
  private final List<String> fingerprints;
  private final @Nullable String file;
  private volatile @Nullable String accepted;

  private record Known(Path file, HostKey key, boolean isOfThisPort) {}

  HostKeys(String host, int port, List<String> fingerprints, @Nullable String file) {
    this.host = host;
    this.port = port;
    this.fingerprints = fingerprints;
    this.file = file;
  }

  /** For one connection. */
  Check check() throws IOException {
    List<Known> known = new ArrayList<>();
    if (accepted == null && fingerprints.isEmpty()) {
      for (Path each :
          file == null
              ? List.of(home().resolve(".ssh/known_hosts"), ownFile())
              : List.of(Path.of(file))) {
        if (file != null || Files.exists(each)) {
          known.addAll(read(each));
        }
      }
    }
    return new Check(known);
  }

  static Path home() {
    return Path.of(variable("HOME").orElseGet(() -> System.getProperty("user.home")));
  }

  private static Path ownFile() {
    Path state = variable("XDG_STATE_HOME").map(Path::of).orElse(home().resolve(".local/state"));
    return variable("CHUNJUN_STATE_DIR")
        .map(Path::of)
        .orElse(state.resolve("chunjun"))
        .resolve("known_hosts");
  }

  private static Optional<String> variable(String name) {
    return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
  }

  private String alias() {
    return port == FtpOptions.Protocol.SFTP.port() ? host : "[" + host + "]:" + port;
  }

  /**
   * The library gives the host's keys for port 22 too. They can vouch for a key, but rule none out.
   */
  private List<Known> read(Path from) throws IOException {
    JSch reader = new JSch();
    try {
      reader.setKnownHosts(new ByteArrayInputStream(Files.readAllBytes(from)));
    } catch (IOException | JSchException e) {
      throw Link.refusal(
          "the known hosts in " + from + " cannot be read. Mend the file, or set hostKey");
    }
    HostKeyRepository keys = reader.getHostKeyRepository();
    List<HostKey> all = List.of(keys.getHostKey(alias(), null));
    List<HostKey> own = new ArrayList<>(all);
    if (!alias().equals(host)) {
      Stream.of(keys.getHostKey(host, null)).forEach(own::remove);
    }
    return all.stream().map(key -> new Known(from, key, own.contains(key))).toList();
  }

  /** The library's view of these keys. */
  final class Check implements HostKeyRepository {
    private final List<Known> known;
    private @Nullable String objection;

    private Check(List<Known> known) {
      this.known = known;
    }

    /** Why the server's key was refused, if it was. */
    Optional<String> objection() {
      return Optional.ofNullable(objection);
    }

    @Override
    public int check(String unused, byte[] key) {
      try {
        objection = objectionTo(new HostKey(alias(), key), key).orElse(null);
      } catch (JSchException e) {
        objection = "the server's key is of an unknown kind";
      }
      if (objection != null) {
        return NOT_INCLUDED;
      }
      accepted = Base64.getEncoder().encodeToString(key);
      return OK;
    }

    @Override
    public HostKey[] getHostKey() {
      return getHostKey(alias(), null);
    }

    /** The library asks the server for a key of one of these kinds first. */
    @Override
    public HostKey[] getHostKey(String unused, @Nullable String type) {
      try {
        String pinned = accepted;
        Stream<HostKey> keys =
            pinned == null
                ? known.stream().map(Known::key).filter(key -> key.getMarker().isEmpty())
                : Stream.of(new HostKey(alias(), Base64.getDecoder().decode(pinned)));
        return keys.filter(key -> type == null || key.getType().equals(type))
            .toArray(HostKey[]::new);
      } catch (JSchException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public String getKnownHostsRepositoryID() {
      return alias();
    }

    @Override
    public void add(HostKey key, UserInfo user) {}

    @Override
    public void remove(String name, String type) {}

    @Override
    public void remove(String name, String type, byte[] key) {}

    private Optional<String> objectionTo(HostKey key, byte[] bytes) {
      String fingerprint =
          "SHA256:"
              + Base64.getEncoder()
                  .withoutPadding()
                  .encodeToString(Hashing.sha256().hashBytes(bytes).asBytes());
      String start = "the server's key, " + key.getType() + " " + fingerprint + ", ";
      String pinned = accepted;
      if (pinned != null) {
        return Optional.of(start + "has changed while the job runs. Ask its administrator why")
            .filter(words -> !pinned.equals(key.getKey()));
      } else if (!fingerprints.isEmpty()) {
        return Optional.of(start + "is not that of hostKey. Ask its administrator which is right")
            .filter(words -> !fingerprints.contains(fingerprint));
      }
      List<Known> same =
          known.stream().filter(each -> each.key.getKey().equals(key.getKey())).toList();
      if (same.stream().anyMatch(each -> each.key.getMarker().equals("@revoked"))) {
        return Optional.of(start + "is revoked. Ask its administrator for the new one");
      } else if (same.stream().anyMatch(each -> each.key.getMarker().isEmpty())) {
        return Optional.empty();
      }
      Optional<Known> other =
          known.stream()
              .filter(each -> each.isOfThisPort && !each.key.getMarker().equals("@revoked"))
              .findFirst();
      if (other.isPresent()) {
        return Optional.of(
            start
                + "is not the one in "
                + other.get().file
                + ". If its administrator confirms it, remove the line of "
                + alias()
                + " there, or set hostKey");
      } else if (file != null) {
        return Optional.of(start + "is not in " + file + ". Add it there, or set hostKey");
      }
      return remember(key, fingerprint).map(words -> start + words);
    }

    private Optional<String> remember(HostKey key, String fingerprint) {
      Path own = ownFile().toAbsolutePath();
      try {
        Files.createDirectories(requireNonNull(own.getParent()));
        Files.writeString(
            own,
            alias() + " " + key.getType() + " " + key.getKey() + "\n",
            StandardOpenOption.CREATE,
            StandardOpenOption.APPEND);
        LOG.warn(
            "{} is met for the first time. Its key {} is now in {}", alias(), fingerprint, own);
        return Optional.empty();
      } catch (IOException e) {
        return Optional.of("cannot be kept in " + own + ". Set hostKey");
      }
    }
  }
}
