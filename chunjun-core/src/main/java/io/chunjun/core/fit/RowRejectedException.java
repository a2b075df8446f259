package io.chunjun.core.fit;

/** Carries a rejected row out of the code that found it. */
public final class RowRejectedException extends Exception {
  private static final long serialVersionUID = 1L;

  private final transient Rejection rejection;

  public RowRejectedException(Rejection rejection) {
    super(null, null, false, false);
    this.rejection = rejection;
  }

  public Rejection rejection() {
    return rejection;
  }
}
