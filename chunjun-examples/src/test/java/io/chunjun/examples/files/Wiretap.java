package io.chunjun.examples.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;

/** A relay to a server on loopback, which notes what the clients send. */
final class Wiretap implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final Queue<ByteArrayOutputStream> sent = new ConcurrentLinkedQueue<>();
  private final ServerSocket listener;

  private Wiretap(ServerSocket listener, int serverPort) {
    this.listener = listener;
    inBackground(
        () -> {
          while (!listener.isClosed()) {
            relay(listener.accept(), new Socket(LOOPBACK, serverPort));
          }
        });
  }

  static Wiretap before(int serverPort) throws IOException {
    return new Wiretap(new ServerSocket(0, 50, LOOPBACK), serverPort);
  }

  /** It ends TLS, and lets in only clients with a certificate that it trusts. */
  static Wiretap askingForCertificates(int serverPort, SSLContext tls) throws IOException {
    SSLServerSocket listener =
        (SSLServerSocket) tls.getServerSocketFactory().createServerSocket(0, 50, LOOPBACK);
    listener.setNeedClientAuth(true);
    return new Wiretap(listener, serverPort);
  }

  int port() {
    return listener.getLocalPort();
  }

  /** Those of the connections since the last call. */
  List<String> takeLines() {
    List<String> lines = sent.stream().flatMap(each -> each.toString(ISO_8859_1).lines()).toList();
    sent.clear();
    return lines;
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void relay(Socket client, Socket server) {
    ByteArrayOutputStream noted = new ByteArrayOutputStream();
    sent.add(noted);
    inBackground(
        () -> {
          try (client) {
            server.getInputStream().transferTo(client.getOutputStream());
          }
        });
    inBackground(
        () -> {
          try (server) {
            byte[] buffer = new byte[8192];
            for (int count = 0; count >= 0; count = client.getInputStream().read(buffer)) {
              noted.write(buffer, 0, count);
              server.getOutputStream().write(buffer, 0, count);
            }
          }
        });
  }

  private interface Work {
    void run() throws IOException;
  }

  private static void inBackground(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException ignored) {
                // One side has hung up, and the other is told by its own socket.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }
}
