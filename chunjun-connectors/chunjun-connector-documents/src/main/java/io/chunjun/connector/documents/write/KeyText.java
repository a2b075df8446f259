package io.chunjun.connector.documents.write;

import static java.util.stream.Collectors.joining;

import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.option.Option;
import java.util.List;
import java.util.function.Function;

/**
 * Makes one key of several values.
 *
 * <p>Invariant: two different lists of values never make one key.
 */
public final class KeyText {
  private KeyText() {}

  /**
   * Only one value may have the delimiter in it: the last that is no number. It refuses any other,
   * as there would be no telling where it ends. {@code option} is that of the delimiter.
   */
  public static String joined(
      List<Object> values, Function<Object, String> spelling, String delimiter, Option<?> option)
      throws RowsRefusedException {
    int free = values.size() - 1;
    while (free > 0 && values.get(free) instanceof Number) {
      free--;
    }
    StringBuilder key = new StringBuilder();
    for (int i = 0; i < values.size(); i++) {
      String part = spelling.apply(values.get(i));
      // A part can also make up a longer delimiter together with the one beside it.
      if ((i < free && (part + delimiter).indexOf(delimiter) < part.length())
          || (i > free && (delimiter + part).lastIndexOf(delimiter) > 0)) {
        throw new RowsRefusedException(
            List.of(),
            "part "
                + (i + 1)
                + " of its key has the delimiter, or a piece of it, so another row could get the"
                + " same key; choose another "
                + option.key());
      }
      key.append(i == 0 ? "" : delimiter).append(part);
    }
    return key.toString();
  }

  /** It takes any values, as a followed table needs. Colons stand between them. */
  public static String escaped(List<Object> values, Function<Object, String> spelling) {
    return values.stream().map(spelling).map(KeyText::escaped).collect(joining(":"));
  }

  public static String escaped(String part) {
    return part.replace("%", "%25").replace(":", "%3A");
  }
}
