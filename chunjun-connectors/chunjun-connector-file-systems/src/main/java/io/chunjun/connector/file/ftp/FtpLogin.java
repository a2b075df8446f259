package io.chunjun.connector.file.ftp;

import io.chunjun.connector.queue.net.Tls;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * How an FTP server is reached.
 *
 * @param tls null for plain FTP
 * @param isImplicit whether TLS starts before the server's greeting
 * @param encoding that of names
 */
record FtpLogin(
    String host,
    int port,
    String user,
    String password,
    @Nullable Tls tls,
    boolean isImplicit,
    boolean isActive,
    String encoding)
    implements Link.Dialer {
  @Override
  public Link dial(Watch watch) throws IOException {
    return new FtpLink(new FtpSession(this, watch));
  }

  @Override
  public String toString() {
    return user + "@" + host + ":" + port;
  }
}
