package io.chunjun.examples.resume;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A proxy on loopback that breaks one connection off at a COMMIT. */
final class CommitCutter implements AutoCloseable {
  /** When the connection breaks. */
  enum Cut {
    BEFORE_THE_SERVER_HAS_IT,
    BEFORE_THE_REPLY
  }

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final int serverPort;
  private final Cut cut;
  private final AtomicBoolean armed = new AtomicBoolean(true);

  CommitCutter(int serverPort, Cut cut) throws IOException {
    this.serverPort = serverPort;
    this.cut = cut;
    inBackground(
        () -> {
          while (!listener.isClosed()) {
            serve(listener.accept());
          }
          return null;
        });
  }

  int port() {
    return listener.getLocalPort();
  }

  boolean hasCut() {
    return !armed.get();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void serve(Socket client) throws IOException {
    Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
    AtomicBoolean dropsReply = new AtomicBoolean();
    Predicate<String> passesUp =
        text -> {
          boolean cutsHere =
              Pattern.compile("COMMIT\\b").matcher(text).find()
                  && !text.contains("AUTOCOMMIT")
                  && armed.compareAndSet(true, false);
          dropsReply.compareAndSet(false, cutsHere);
          return !cutsHere || cut == Cut.BEFORE_THE_REPLY;
        };
    inBackground(() -> pump(client, server, passesUp));
    inBackground(() -> pump(server, client, text -> !dropsReply.get()));
  }

  private static Void pump(Socket from, Socket to, Predicate<String> passes) throws IOException {
    try (from;
        to) {
      byte[] buffer = new byte[65_536];
      int length = from.getInputStream().read(buffer);
      while (length > 0
          && passes.test(new String(buffer, 0, length, StandardCharsets.ISO_8859_1))) {
        to.getOutputStream().write(buffer, 0, length);
        length = from.getInputStream().read(buffer);
      }
    }
    return null;
  }

  /** A closed socket ends the task, and that is all that its exception would say. */
  private static void inBackground(Callable<Void> task) {
    Thread thread = new Thread(new FutureTask<>(task));
    thread.setDaemon(true);
    thread.start();
  }
}
