package io.chunjun.connector.file.remote;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;

/** The sockets of one client, so that any thread can break off whatever waits on them. */
public final class Sockets implements AutoCloseable {
  private final List<Socket> open = new ArrayList<>();
  private boolean isClosed;

  public synchronized Socket add(Socket socket) throws SocketException {
    if (isClosed) {
      reset(socket);
      throw new SocketException("the connection was closed");
    }
    open.removeIf(Socket::isClosed);
    open.add(socket);
    return socket;
  }

  public synchronized boolean isClosed() {
    return isClosed;
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    open.forEach(Sockets::reset);
    open.clear();
  }

  /** To an FTP server, an orderly close would mean that an upload is whole. */
  public static void reset(Socket socket) {
    try (socket) {
      socket.setSoLinger(true, 0);
    } catch (IOException e) {
      // It was closed already.
    }
  }
}
