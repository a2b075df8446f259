package io.chunjun.connector.file.ftp;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.chunjun.connector.file.remote.Sockets;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import jdk.net.ExtendedSocketOptions;

/**
 * Closes a link's sockets when a call makes no progress. A socket's own time-out covers no write.
 */
final class Watch implements AutoCloseable {
  private static final int KEEP_ALIVE_SECONDS = 30;
  private static final long LOOK_MILLIS = 250;
  private static final ScheduledThreadPoolExecutor TIMER = timer();

  private final Sockets sockets = new Sockets();
  private final long patienceNanos;
  private final ScheduledFuture<?> looks;
  private volatile long sinceNanos;
  private volatile boolean isWaiting;
  private volatile boolean hasExpired;

  Watch(Duration patience) {
    patienceNanos = patience.toNanos();
    looks =
        TIMER.scheduleWithFixedDelay(this::look, LOOK_MILLIS, LOOK_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** Its probes keep a firewall from forgetting a control connection during a long transfer. */
  Socket add(Socket socket) throws IOException {
    sockets.add(socket).setKeepAlive(true);
    socket.setTcpNoDelay(true);
    if (socket.supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPIDLE)) {
      socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, KEEP_ALIVE_SECONDS);
    }
    return socket;
  }

  /** A call begins, or has made progress. */
  void renew() {
    sinceNanos = System.nanoTime();
    isWaiting = true;
  }

  void rest() {
    isWaiting = false;
  }

  Duration patience() {
    return Duration.ofNanos(patienceNanos);
  }

  boolean hasExpired() {
    return hasExpired;
  }

  @Override
  public void close() {
    looks.cancel(false);
    sockets.close();
  }

  private void look() {
    if (isWaiting && System.nanoTime() - sinceNanos > patienceNanos) {
      hasExpired = true;
      sockets.close();
    }
  }

  private static ScheduledThreadPoolExecutor timer() {
    ScheduledThreadPoolExecutor timer =
        new ScheduledThreadPoolExecutor(
            1, new ThreadFactoryBuilder().setDaemon(true).setNameFormat("ftp-time-outs").build());
    timer.setKeepAliveTime(10, TimeUnit.SECONDS);
    timer.allowCoreThreadTimeOut(true);
    return timer;
  }
}
