package io.chunjun.connector.file.ftp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chunjun.connector.file.volume.Volume;
import io.chunjun.connector.kit.FileServer;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class FtpsVolumeTest extends FtpVolumeTest {
  @Override
  protected FileServer.Kind kind() {
    return FileServer.Kind.FTPS;
  }

  @Test
  void theCertificateAndItsNameAreChecked() throws IOException {
    try (Volume untrusting = open(server(), "caFile", "");
        Volume byAddress = open(server(), "host", "127.0.0.1")) {
      assertThatThrownBy(() -> untrusting.find(root))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("caFile");
      assertThatThrownBy(() -> byAddress.find(root))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("not trusted");
    }
  }

  @Test
  void aServerWithoutTlsGetsNoPassword() throws IOException {
    try (Volume plain = open(FileServer.shared(FileServer.Kind.FTP), "protocol", "ftps")) {
      assertThatThrownBy(() -> plain.find(root))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("request for TLS");
    }
  }

  @Test
  void tlsCanComeFirst() throws IOException {
    try (FileServer own = new FileServer(FileServer.Kind.IMPLICIT_FTPS);
        Volume implicit = open(own, "implicitTls", true)) {
      implicit.write("/a", bytes("implicit"));
      assertThat(own.text("files/a")).isEqualTo("implicit");
    }
  }
}
