package io.chunjun.connector.file.ftp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.chunjun.connector.file.remote.Sockets;
import io.chunjun.connector.queue.net.Tls;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.net.Socket;
import java.nio.charset.Charset;
import java.util.concurrent.ThreadLocalRandom;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.apache.commons.net.DefaultSocketFactory;
import org.apache.commons.net.ftp.FTP;
import org.apache.commons.net.ftp.FTPClient;
import org.apache.commons.net.ftp.FTPReply;
import org.jspecify.annotations.Nullable;

/**
 * A control connection with its data connections. It adds TLS itself, since the library's resumes
 * no session on a data connection, which most servers demand, and checks no host name there.
 */
final class FtpSession extends FTPClient {
  private final FtpLogin login;
  private final Watch watch;
  private final @Nullable SSLSocketFactory tls;

  /** Java files a TLS session under its peer's port, so all sockets of this one claim the same. */
  private final int sessionPort = ThreadLocalRandom.current().nextInt(1, 1 << 16);

  FtpSession(FtpLogin login, Watch watch) throws IOException {
    this.login = login;
    this.watch = watch;
    Tls trust = login.tls();
    this.tls = trust == null ? null : trust.context().getSocketFactory();
    setControlEncoding(login.encoding());
    setConnectTimeout(0);
    setSocketFactory(
        new DefaultSocketFactory() {
          @Override
          public Socket createSocket() throws IOException {
            return watch.add(new SessionSocket());
          }
        });
    connect(login.host(), login.port());
    expectSuccess("the connection");
    logIn();
    if (login.isActive()) {
      // The watch has no hold on the wait for the server's call.
      setDataTimeout(watch.patience());
      enterLocalActiveMode();
    } else {
      enterLocalPassiveMode();
    }
  }

  /** Whether a command can carry it unchanged. A line break would start another command. */
  boolean canName(String path) {
    return !hasLineBreak(path)
        && path.indexOf('\uFFFD') < 0
        && charset().newEncoder().canEncode(path);
  }

  Charset charset() {
    return Charset.forName(login.encoding());
  }

  /** Returns whether the server has agreed. */
  boolean tries(String command, String path) throws IOException {
    watch.renew();
    return !isRefusal(sendCommand(command, checked(path)));
  }

  void must(String command, String path) throws IOException {
    if (!tries(command, path)) {
      throw failure(command);
    }
  }

  /** The last reply as a refusal or, if its code says that it may pass, as an outage. */
  IOException failure(String what) {
    String words =
        "the server answers "
            + what
            + " with \""
            + getReplyString().strip().replaceAll("\\s+", " ")
            + "\"";
    return mayPass() ? new IOException(words) : Link.refusal(words);
  }

  boolean mayPass() {
    return FTPReply.isNegativeTransient(getReplyCode())
        && getReplyCode() != FTPReply.INSUFFICIENT_STORAGE;
  }

  Link.Transfer<InputStream> download(String command, @Nullable String path, long offset)
      throws IOException {
    setRestartOffset(offset);
    try {
      Data data = open(command, path);
      return data.carrying(data.socket.getInputStream());
    } finally {
      setRestartOffset(0);
    }
  }

  Link.Transfer<OutputStream> upload(String path) throws IOException {
    Data data = open("STOR", path);
    return data.carrying(data.socket.getOutputStream());
  }

  void progress() {
    watch.renew();
  }

  void leave() {
    try {
      _controlOutput_.write("QUIT\r\n");
      _controlOutput_.flush();
      _socket_.close();
    } catch (IOException e) {
      // The server has left first.
    }
  }

  @Override
  protected void _connectAction_() throws IOException {
    if (login.isImplicit()) {
      _socket_ = secured(_socket_);
    }
    super._connectAction_();
  }

  static boolean hasLineBreak(String text) {
    return CharMatcher.anyOf("\r\n\0").matchesAnyOf(text);
  }

  private void logIn() throws IOException {
    if (tls != null && !login.isImplicit()) {
      if (!tries("AUTH", "TLS")) {
        throw Link.refusal(
            failure("the request for TLS").getMessage() + ". Turn TLS on there, or check protocol");
      }
      _socket_ = secured(_socket_);
      _controlInput_ =
          new BufferedReader(new InputStreamReader(_socket_.getInputStream(), charset()));
      _controlOutput_ =
          new BufferedWriter(new OutputStreamWriter(_socket_.getOutputStream(), charset()));
    }
    if (!login(login.user(), login.password())) {
      IOException failure = failure("the login");
      throw mayPass()
          ? failure
          : Link.refusal(failure.getMessage() + ". Check username and password");
    }
    if (tls != null) {
      must("PBSZ", "0");
      must("PROT", "P");
    }
    if (charset().equals(UTF_8)) {
      // One that does not know the command passes names' bytes on as they are.
      sendCommand("OPTS", "UTF8 ON");
    }
    setFileType(FTP.BINARY_FILE_TYPE);
    expectSuccess("the request for binary transfers");
  }

  private Data open(String command, @Nullable String path) throws IOException {
    watch.renew();
    Socket plain = _openDataConnection_(command, path == null ? null : checked(path));
    if (plain == null) {
      throw failure(command);
    }
    return new Data(command, plain, secured(login.isActive() ? watch.add(plain) : plain));
  }

  private Socket secured(Socket plain) throws IOException {
    if (tls == null) {
      return plain;
    }
    SSLSocket socket = (SSLSocket) tls.createSocket(plain, login.host(), sessionPort, true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(parameters);
    socket.startHandshake();
    return socket;
  }

  private void expectSuccess(String what) throws IOException {
    if (!FTPReply.isPositiveCompletion(getReplyCode())) {
      throw failure(what);
    }
  }

  String checked(String path) throws IOException {
    if (hasLineBreak(path)) {
      throw Link.refusal("FTP cannot carry a name with a line break. Rename it, or use SFTP");
    } else if (!canName(path)) {
      throw Link.refusal(
          "its name is not in " + login.encoding() + ". Set controlEncoding to the server's");
    }
    return path;
  }

  private static boolean isRefusal(int reply) {
    return FTPReply.isNegativeTransient(reply) || FTPReply.isNegativePermanent(reply);
  }

  private final class SessionSocket extends Socket {
    @Override
    public int getPort() {
      return sessionPort;
    }
  }

  private final class Data {
    private final String command;
    private final Socket plain;
    private final Socket socket;

    Data(String command, Socket plain, Socket socket) {
      this.command = command;
      this.plain = plain;
      this.socket = socket;
    }

    <S> Link.Transfer<S> carrying(S stream) {
      return new Link.Transfer<>() {
        @Override
        public S stream() {
          return stream;
        }

        @Override
        public void finish() throws IOException {
          if (stream instanceof OutputStream) {
            awaitServersClose();
          }
          socket.close();
          getReply();
          expectSuccess(command);
        }

        /** Without ABOR there is exactly one reply, whether or not the server had sent all. */
        @Override
        public void cancel() throws IOException {
          Sockets.reset(plain);
          getReply();
        }
      };
    }

    /** A close with TLS tickets unread would be a reset, which can cost the file its end. */
    private void awaitServersClose() {
      try {
        socket.shutdownOutput();
        socket.getInputStream().transferTo(OutputStream.nullOutputStream());
      } catch (IOException e) {
        // The reply and the file's size tell whether all has arrived.
      }
    }
  }
}
