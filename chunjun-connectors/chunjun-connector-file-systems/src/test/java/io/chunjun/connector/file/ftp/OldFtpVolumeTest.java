package io.chunjun.connector.file.ftp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chunjun.connector.file.volume.Volume;
import io.chunjun.connector.kit.FileServer;
import java.io.IOException;
import org.apache.commons.net.ftp.FTPClient;
import org.junit.jupiter.api.Test;

class OldFtpVolumeTest extends FtpVolumeTest {
  @Override
  protected FileServer.Kind kind() {
    return FileServer.Kind.OLD_FTP;
  }

  @Test
  void aConnectionThatTheServerHasDroppedIsReplaced() throws IOException {
    try (Volume hasty = open(server(), "username", "hasty")) {
      hasty.write(root + "/a", bytes("a"));
      // Those that idle from later on are dropped no earlier.
      for (int i = 0; i < 2; i++) {
        FTPClient witness = new FTPClient();
        witness.connect("127.0.0.1", server().port(0));
        assertThat(witness.login("hasty", FileServer.PASSWORD)).isTrue();
        assertThatThrownBy(witness::getReply).isInstanceOf(IOException.class);
        witness.disconnect();
      }
      assertThat(hasty.list(root)).hasSize(1);
    }
  }
}
