package io.chunjun.core.option;

/** An option's value that the user wrote elsewhere. Messages name that path. */
public record Placed(String path, Object value) {
  @Override
  public String toString() {
    return path;
  }
}
