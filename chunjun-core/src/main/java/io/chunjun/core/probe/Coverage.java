package io.chunjun.core.probe;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Which rows a source table stands for, and where its columns come from. Columns go by position.
 *
 * @param stored the name of each column that is read just as it is stored
 * @param indexed those of them that begin an index
 * @param constants the text of each column that is the same in all rows
 * @param varying the columns that have other values at each read, such as the time
 * @param filter a condition on stored columns, in the source's SQL; empty for all rows
 * @param filtered the columns that the filter names
 * @param opaque all else that chooses or makes the rows, such as a query; empty if nothing does
 */
public record Coverage(
    Map<Integer, String> stored,
    Set<Integer> indexed,
    Map<Integer, String> constants,
    Set<Integer> varying,
    String filter,
    List<Integer> filtered,
    String opaque)
    implements Serializable {
  /** All rows of something that has no columns to ask for. */
  public static final Coverage WHOLE = opaque("");

  public static Coverage opaque(String choice) {
    return opaque(choice, Map.of());
  }

  public static Coverage opaque(String choice, Map<Integer, String> constants) {
    return new Coverage(Map.of(), Set.of(), constants, Set.of(), "", List.of(), choice);
  }
}
