package io.chunjun.clients.cli;

import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.RefusedException;

/** How a failure reaches the user: a short message here, the stack trace in the log. */
final class Failures {
  private Failures() {}

  static String describe(Throwable failure) {
    return failure instanceof JobFailedException || failure instanceof RefusedException
        ? String.valueOf(failure.getMessage())
        : "Unexpected " + failure;
  }

  static void log(Installation installation, Throwable failure) {
    installation
        .log()
        .record(failure)
        .ifPresent(file -> installation.terminal().tell("Details: ", file));
  }
}
