package io.chunjun.core.follow;

import java.io.Serializable;
import java.util.Set;
import org.apache.flink.types.RowKind;

/**
 * What becomes of a change that does not find the target as the source was.
 *
 * @param kinds of INSERT, UPDATE_AFTER and DELETE, those that are applied at all
 */
public record WritePolicy(OnConflict onConflict, OnMissing onMissing, Set<RowKind> kinds)
    implements Serializable {
  public static final Set<RowKind> ALL_KINDS =
      Set.of(RowKind.INSERT, RowKind.UPDATE_AFTER, RowKind.DELETE);

  /** For an insert whose key is there. */
  public enum OnConflict {
    UPDATE,
    IGNORE,
    FAIL
  }

  /** For an update whose row is not there. */
  public enum OnMissing {
    INSERT,
    IGNORE
  }

  /** Only these choices make a replay over a newer copy end in the source's rows. */
  WritePolicy converging() {
    return new WritePolicy(OnConflict.UPDATE, OnMissing.INSERT, kinds);
  }
}
