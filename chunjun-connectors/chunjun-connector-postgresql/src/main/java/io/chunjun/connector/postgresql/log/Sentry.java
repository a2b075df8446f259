package io.chunjun.connector.postgresql.log;

import com.google.common.util.concurrent.Uninterruptibles;
import io.chunjun.connector.pgguard.Guard;
import io.chunjun.connector.postgresql.PostgresSession;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes the tables whose updates would fail out of a job's publication, on a thread of its own, as
 * no reader polls during a copy. It does so a moment late, but needs no {@link Guard}.
 */
final class Sentry implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Sentry.class);
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(3);

  private final LogAccess access;
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile @Nullable PostgresSession session;

  private Sentry(LogAccess access) {
    this.access = access;
  }

  static Sentry start(LogAccess access) {
    Sentry sentry = new Sentry(access);
    Thread thread = new Thread(sentry::run, "publication-sentry");
    thread.setDaemon(true);
    thread.start();
    return sentry;
  }

  @Override
  public void close() {
    closed.countDown();
    Optional.ofNullable(session).ifPresent(PostgresSession::abort);
  }

  private void run() {
    do {
      try (PostgresSession open = access.administer()) {
        session = open;
        watch(new Publication(open, access));
      } catch (SQLException | RuntimeException e) {
        // The job meets the same trouble on its own connections, and reports it.
        LOG.debug("Cannot watch the publication {}", access.publication(), e);
      }
    } while (staysOpenFor(PAUSE_AFTER_FAILURE.toNanos()));
  }

  private void watch(Publication publication) throws SQLException {
    for (long pause = 0; staysOpenFor(pause); ) {
      long start = System.nanoTime();
      publication.weed(oid -> false);
      pause = CatalogWatch.pauseAfter(System.nanoTime() - start);
    }
  }

  private boolean staysOpenFor(long nanos) {
    return !Uninterruptibles.awaitUninterruptibly(closed, nanos, TimeUnit.NANOSECONDS);
  }
}
