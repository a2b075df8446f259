package io.chunjun.core.follow;

import java.io.Serializable;

/**
 * The part of the log that a table's copy may have seen.
 *
 * @param until its end; empty once the log has passed that
 * @param exact whether the copy has seen all of that part, rather than any mix of it
 */
public record Overlap(String until, boolean exact) implements Serializable {
  public static final Overlap NONE = new Overlap("", true);

  public boolean isOpen() {
    return !until.isEmpty();
  }
}
