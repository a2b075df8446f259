package io.chunjun.clients.run;

import io.chunjun.restore.RunBook;
import org.jspecify.annotations.Nullable;

/**
 * Where a job's cursor stood when this command began and ended. Both come from the ledger, as a
 * scheduler may start the next run from them.
 */
final class Locations {
  private boolean isTracked;
  private @Nullable String start;
  private String end = "";

  void track() {
    isTracked = true;
  }

  void opened(RunBook book) {
    if (isTracked && start == null) {
      start = String.join(", ", book.positions());
    }
  }

  void stopped(RunBook book) {
    if (isTracked) {
      end = String.join(", ", book.positions());
    }
  }

  void finished(String position) {
    end = position;
  }

  String start() {
    return start == null ? "" : start;
  }

  String end() {
    return end;
  }
}
