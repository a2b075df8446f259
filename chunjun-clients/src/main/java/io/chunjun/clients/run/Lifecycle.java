package io.chunjun.clients.run;

import com.google.common.util.concurrent.Uninterruptibles;
import io.chunjun.clients.cluster.StoppedException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;

/** The process's end: a request to stop, and what must be the very last thing that it does. */
public final class Lifecycle {
  private final CountDownLatch stop = new CountDownLatch(1);
  private final List<Runnable> lastActs = new CopyOnWriteArrayList<>();
  private volatile boolean watched;

  /** Returns whether a run will see the request and stop by itself. */
  public boolean requestStop() {
    boolean first = !isStopRequested();
    stop.countDown();
    return first && watched;
  }

  public boolean isStopRequested() {
    return stop.getCount() == 0;
  }

  /** For a command that runs until it is stopped. */
  public void awaitStop() {
    watch();
    Uninterruptibles.awaitUninterruptibly(stop);
  }

  public void runLastActs() {
    lastActs.forEach(Runnable::run);
    lastActs.clear();
  }

  void watch() {
    watched = true;
  }

  void atExit(Runnable act) {
    lastActs.add(act);
  }

  /** Waits, unless a stop is requested. */
  void pause(Duration time) {
    if (Uninterruptibles.awaitUninterruptibly(stop, time)) {
      throw new StoppedException(null);
    }
  }
}
