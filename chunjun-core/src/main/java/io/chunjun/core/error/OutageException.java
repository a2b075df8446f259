package io.chunjun.core.error;

/** A failure that may pass by itself, such as a lost connection or a deadlock. It is retried. */
public final class OutageException extends JobFailedException {
  private static final long serialVersionUID = 1L;

  public OutageException(String message) {
    super(message);
  }

  public OutageException(String message, Throwable cause) {
    super(message, cause);
  }

  /** Whether a failure is an outage, or a refusal that one caused. */
  public static boolean isBehind(Throwable failure) {
    return failure instanceof OutageException
        || (failure instanceof RefusedException && failure.getCause() instanceof OutageException);
  }
}
