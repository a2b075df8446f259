package io.chunjun.core.follow;

import io.chunjun.core.catalog.ForeignKey;
import java.io.Serializable;
import java.util.Set;

/** A foreign key whose actions the log leaves out. Tables go by their position among the feeds. */
public record Cascade(int parent, int child, ForeignKey key) implements Serializable {
  private static final Set<String> ACTIONS = Set.of("CASCADE", "SET NULL");

  /** Whether the key changes its table's rows by itself. */
  public static boolean acts(ForeignKey key) {
    return ACTIONS.contains(key.onDelete()) || ACTIONS.contains(key.onUpdate());
  }

  boolean actsOnDelete() {
    return ACTIONS.contains(key.onDelete());
  }

  boolean actsOnUpdate() {
    return ACTIONS.contains(key.onUpdate());
  }
}
