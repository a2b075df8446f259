package io.chunjun.connector.file.ftp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chunjun.connector.file.remote.VolumeContract;
import io.chunjun.connector.file.volume.Volume;
import io.chunjun.connector.file.volume.Volumes;
import io.chunjun.connector.kit.FileServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FtpVolumeTest extends VolumeContract {
  @Override
  protected FileServer.Kind kind() {
    return FileServer.Kind.FTP;
  }

  @Override
  protected Volumes volumes(Map<String, Object> options) {
    return new FtpConnector().volumes(parsed(new FtpConnector(), options));
  }

  @Test
  void aLineBreakInANameIsNoSecondCommand() throws IOException {
    volume.write(root + "/kept", bytes("a"));
    assertThatThrownBy(() -> volume.write(root + "/x\r\nDELE " + root + "/kept", bytes("b")))
        .hasMessageContaining("line break");
    assertThatThrownBy(() -> volume.move(root + "/kept", root + "/a\nb"))
        .hasMessageContaining("line break");
    assertThat(volume.list(root)).extracting(Volume.Entry::name).containsExactly("kept");
    Path odd =
        Files.writeString(server().folder().resolve("files" + root + "/two\nlines.csv"), "1");
    assertThatThrownBy(() -> volume.list(root)).hasMessageContaining("line break");
    Files.delete(odd);
  }

  @Test
  void aNameOutsideTheEncodingIsRefused() throws IOException {
    try (Volume latin = open(server(), "controlEncoding", "ISO-8859-1")) {
      assertThatThrownBy(() -> latin.write(root + "/杭州", bytes("a")))
          .hasMessageContaining("controlEncoding");
    }
  }

  @Test
  void theServerCanOpenTheDataConnections() throws IOException {
    try (Volume active = open(server(), "connectPattern", "PORT")) {
      active.write(root + "/a", bytes("active"));
      assertThat(active.list(root)).hasSize(1);
      assertThat(active.bytes(root + "/a").orElseThrow()).isEqualTo(bytes("active"));
    }
  }

  @Test
  void aUserWhoMayNotWriteLosesNoFile() throws IOException {
    volume.write(root + "/old", bytes("old"));
    volume.write(root + "/new", bytes("new"));
    try (Volume reader = open(server(), "username", "reader")) {
      assertThatThrownBy(() -> reader.move(root + "/new", root + "/old"))
          .isInstanceOf(IOException.class);
      assertThatThrownBy(() -> reader.write(root + "/old", bytes("x")))
          .isInstanceOf(IOException.class);
      assertThatThrownBy(() -> reader.delete(root + "/old")).isInstanceOf(IOException.class);
      assertThat(reader.bytes(root + "/old").orElseThrow()).isEqualTo(bytes("old"));
    }
  }
}
