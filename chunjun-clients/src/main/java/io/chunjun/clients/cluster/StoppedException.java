package io.chunjun.clients.cluster;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The user has asked a run to stop, and it has. */
public final class StoppedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final @Nullable String savepoint;

  public StoppedException(@Nullable String savepoint) {
    super(null, null, false, false);
    this.savepoint = savepoint;
  }

  /** There is none if a database held the job up; the ledger is enough to go on. */
  public Optional<String> savepoint() {
    return Optional.ofNullable(savepoint);
  }
}
