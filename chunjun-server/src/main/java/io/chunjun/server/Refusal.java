package io.chunjun.server;

/** Why a request is not carried out, and the HTTP status that says so. */
public final class Refusal extends RuntimeException {
  public static final int BAD_REQUEST = 400;
  public static final int UNAUTHORIZED = 401;
  public static final int FORBIDDEN = 403;
  public static final int NOT_FOUND = 404;
  public static final int CONFLICT = 409;
  public static final int TOO_LARGE = 413;
  public static final int TOO_MANY = 429;
  public static final int UNAVAILABLE = 503;

  private static final long serialVersionUID = 1L;

  private final int status;

  public Refusal(int status, String message) {
    super(message);
    this.status = status;
  }

  public static Refusal bad(String message) {
    return new Refusal(BAD_REQUEST, message);
  }

  public static Refusal missing(String what) {
    return new Refusal(NOT_FOUND, "There is no such " + what + ".");
  }

  public int status() {
    return status;
  }
}
