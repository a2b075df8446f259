package io.chunjun.connector.file.ftp;

import io.chunjun.connector.file.volume.Volume;
import io.chunjun.connector.file.volume.Volumes;
import java.time.Duration;

/** An FTP or SFTP server, and a login there. */
record Server(String label, Duration timeout, Link.Dialer dialer) implements Volumes {
  @Override
  public Volume open() {
    return new LinkVolume(new Links(this));
  }

  @Override
  public String toString() {
    return label;
  }
}
