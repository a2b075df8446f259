package io.chunjun.connector.file.read;

import io.chunjun.connector.file.format.InputFormat;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Names;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * How a table's files become rows. It travels with the job.
 *
 * @param names those of the first file's columns, by which the others' are found
 * @param takesAll whether a file with further columns would lose them unseen
 */
record TableShape(InputFormat format, List<Origin> origins, List<String> names, boolean takesAll)
    implements Serializable {
  List<Column> columns() {
    return origins.stream().map(origin -> origin.field().column()).toList();
  }

  /** For each origin, its position among these columns of a file, or -1. */
  List<Integer> positionsIn(List<Column> own, String advice) throws IOException {
    List<String> ownNames = own.stream().map(Column::name).toList();
    boolean byName = format.naming() == InputFormat.Naming.FIXED && !ownNames.equals(names);
    if (own.size() != names.size() && (takesAll || !byName) && (takesAll || own.size() < width())) {
      throw new IOException(
          String.format(
                  "it has %d columns, and the first file %d. Read it in another job. %s",
                  own.size(), names.size(), advice)
              .strip());
    }
    List<Integer> positions = new ArrayList<>();
    for (Origin origin : origins) {
      int position = origin.position();
      if (position >= 0 && byName) {
        String name = names.get(position);
        position =
            Names.match(name, ownNames, each -> each)
                .filter(
                    found ->
                        Collections.frequency(ownNames, found) == 1
                            && Collections.frequency(names, name) == 1)
                .map(ownNames::indexOf)
                .orElseThrow(
                    () ->
                        new IOException(
                            "it lacks the first file's column "
                                + name
                                + ", or has it twice. Read it in another job"));
      }
      positions.add(position);
    }
    return positions;
  }

  private int width() {
    return 1 + origins.stream().mapToInt(Origin::position).max().orElse(-1);
  }
}
