package io.chunjun.connector.file.ftp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chunjun.connector.file.remote.VolumeContract;
import io.chunjun.connector.file.volume.Volume;
import io.chunjun.connector.file.volume.Volumes;
import io.chunjun.connector.kit.FileServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SftpVolumeTest extends VolumeContract {
  @TempDir Path folder;

  @Override
  protected FileServer.Kind kind() {
    return FileServer.Kind.SFTP;
  }

  @Override
  protected Volumes volumes(Map<String, Object> options) {
    return new FtpConnector().volumes(parsed(new FtpConnector(), options));
  }

  @Test
  void aKeyLogsIn() throws Exception {
    com.jcraft.jsch.KeyPair pair =
        com.jcraft.jsch.KeyPair.genKeyPair(
            new com.jcraft.jsch.JSch(), com.jcraft.jsch.KeyPair.ECDSA, 256);
    String key = folder.resolve("key").toString();
    pair.writePrivateKey(key, bytes("a long passphrase"));
    try (Volume unknown =
        open(server(), "password", "", "privateKeyPath", key, "keyPass", "a long passphrase")) {
      assertThatThrownBy(() -> unknown.find("/"))
          .hasMessageContaining("Check username and privateKeyPath");
    }
    pair.writePublicKey(server().folder().resolve("authorized_keys").toString(), "test");
    try (Volume known =
        open(
            server(),
            "password",
            "",
            "useKey",
            true,
            "keyPath",
            key,
            "keyPass",
            "a long passphrase",
            "oldAlgorithms",
            true)) {
      assertThat(known.find("/")).isPresent();
    }
    assertThatThrownBy(() -> open(server(), "privateKeyPath", key))
        .hasMessageContaining("keyPass is not its passphrase");
    Path other = Files.writeString(folder.resolve("other"), "a private text");
    assertThatThrownBy(() -> open(server(), "privateKeyPath", other.toString()))
        .hasMessageContaining("is no private key")
        .hasNoCause();
  }

  @Test
  void anotherFingerprintIsRefused() throws IOException {
    try (Volume wrong = open(server(), "hostKey", "SHA256:" + "A".repeat(43))) {
      assertThatThrownBy(() -> wrong.find("/"))
          .isInstanceOf(IOException.class)
          .hasMessageContainingAll(server().text("host.fingerprint"), "is not that of hostKey");
    }
  }

  @Test
  void aFileOfKnownHostsMustHaveTheKey() throws IOException {
    String line = "[127.0.0.1]:" + server().port(0) + " " + server().text("host.pub") + "\n";
    assertThat(findsWith(line)).isTrue();
    assertThatThrownBy(() -> findsWith("")).hasMessageContaining("is not in");
    assertThatThrownBy(() -> findsWith(line + "@revoked " + line))
        .hasMessageContaining("is revoked");
  }

  @Test
  void linksAreFollowedAndABrokenOneIsNotPassedOver() throws IOException {
    volume.write(root + "/back\\slash\nand?line", bytes("abc"));
    Path onDisk = server().folder().resolve("files" + root);
    Path link = Files.createSymbolicLink(onDisk.resolve("link"), Path.of("back\\slash\nand?line"));
    Path broken = Files.createSymbolicLink(onDisk.resolve("broken"), Path.of("nowhere"));
    assertThat(volume.list(root)).hasSize(3).contains(volume.find(root + "/link").orElseThrow());
    assertThat(volume.bytes(root + "/link").orElseThrow()).isEqualTo(bytes("abc"));
    assertThatThrownBy(() -> volume.read(root + "/broken", 0))
        .isInstanceOf(NoSuchFileException.class);
    Files.delete(link);
    Files.delete(broken);
  }

  private boolean findsWith(String knownHosts) throws IOException {
    Path file = Files.writeString(folder.resolve("known_hosts"), knownHosts);
    try (Volume checked = open(server(), "hostKey", "", "knownHosts", file.toString())) {
      return checked.find("/").isPresent();
    }
  }
}
