package io.chunjun.server.store;

import com.google.common.base.Throwables;
import io.chunjun.core.error.RefusedException;
import io.chunjun.server.Wire;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.locator.ClasspathSqlLocator;
import org.jdbi.v3.core.statement.StatementExceptions;
import org.sqlite.SQLiteConfig;

/**
 * The server's SQLite database, on one connection.
 *
 * <p>Invariant: what a call has changed is on the disk when it returns, whole or not at all.
 */
public final class Storage implements AutoCloseable {
  /** The number of scripts in {@code migrations}. One that was released never changes. */
  private static final int VERSION = 1;

  private final Handle handle;
  private final Vault vault;

  /** Gives the key's text, and may make one only if no data is there. */
  @FunctionalInterface
  public interface Keys {
    String key(boolean isNew);
  }

  private Storage(Handle handle, Vault vault) {
    this.handle = handle;
    this.vault = vault;
  }

  public static Storage open(Path file, Keys keys) {
    SQLiteConfig settings = new SQLiteConfig();
    settings.setJournalMode(SQLiteConfig.JournalMode.WAL);
    settings.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    settings.enforceForeignKeys(true);
    Handle handle;
    try {
      handle = Jdbi.open(() -> settings.createConnection("jdbc:sqlite:" + file.toUri()));
    } catch (JdbiException e) {
      throw unreadable(file, e);
    }
    try {
      // The arguments of a statement are not for a log.
      handle
          .getConfig(StatementExceptions.class)
          .setMessageRendering(StatementExceptions.MessageRendering.NONE);
      migrate(handle, file);
      Optional<byte[]> proof =
          handle.createQuery("SELECT sealed FROM vault").mapTo(byte[].class).findOne();
      Vault vault = new Vault(keys.key(proof.isEmpty()));
      proof.ifPresentOrElse(
          vault::open,
          () -> handle.execute("INSERT INTO vault VALUES (?)", (Object) vault.seal("{}")));
      return new Storage(handle, vault);
    } catch (RuntimeException e) {
      handle.close();
      throw e instanceof JdbiException failure ? unreadable(file, failure) : e;
    }
  }

  @Override
  public synchronized void close() {
    handle.close();
  }

  synchronized <T> T get(Function<Handle, T> work) {
    return handle.inTransaction(work::apply);
  }

  synchronized void change(Consumer<Handle> work) {
    handle.useTransaction(work::accept);
  }

  byte[] seal(Object value) {
    return vault.seal(Wire.write(value));
  }

  <T> T open(byte[] bytes, Class<T> type) {
    return Wire.read(vault.open(bytes), type);
  }

  String fingerprint(Object value) {
    return vault.fingerprint(Wire.write(value));
  }

  private static void migrate(Handle handle, Path file) {
    int found = handle.createQuery("PRAGMA user_version").mapTo(int.class).one();
    if (found > VERSION) {
      throw new RefusedException(
          file
              + " is of format "
              + found
              + ", and this version knows up to "
              + VERSION
              + ". Run the newer version.");
    }
    IntStream.rangeClosed(found + 1, VERSION)
        .forEach(
            version ->
                handle.useTransaction(
                    step -> {
                      step.createScript(
                              ClasspathSqlLocator.removingComments()
                                  .getResource("migrations/" + version + ".sql"))
                          .execute();
                      step.execute("PRAGMA user_version = " + version);
                    }));
  }

  private static RefusedException unreadable(Path file, JdbiException e) {
    return new RefusedException(
        "Cannot open "
            + file
            + ": "
            + Throwables.getRootCause(e).getMessage()
            + ". Restore it from a backup.",
        e);
  }
}
