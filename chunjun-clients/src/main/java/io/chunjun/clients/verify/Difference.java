package io.chunjun.clients.verify;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One way in which a target is not what it should be.
 *
 * @param source the row that it should have; none for an extra one
 * @param target the row that it has; none for a missing one
 * @param columns those that differ in a changed row
 * @param count how many such rows there are
 * @param isAlone whether its key finds no other row in the target
 * @param obstacle why a repair leaves it; empty if nothing is known to stand in the way
 */
record Difference(
    int comparison,
    Type type,
    List<@Nullable Object> source,
    List<@Nullable Object> target,
    List<Integer> columns,
    long count,
    boolean isAlone,
    String obstacle) {
  /** What is wrong. */
  enum Type {
    MISSING,
    EXTRA,
    CHANGED
  }

  List<@Nullable Object> row() {
    return type == Type.EXTRA ? target : source;
  }

  /** It keeps an obstacle that it has already. */
  Difference hindered(String cause) {
    return new Difference(
        comparison,
        type,
        source,
        target,
        columns,
        count,
        isAlone,
        obstacle.isEmpty() ? cause : obstacle);
  }
}
