package io.chunjun.clients.sync;

import static java.util.stream.Collectors.joining;

import io.chunjun.core.catalog.Names;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Suggestions;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Applies {@code --tables}: names, or patterns in which * stands for any text. */
public final class TableSelection {
  private TableSelection() {}

  /** Refuses an entry that matches nothing. No entries select everything. */
  public static List<String> select(String flag, List<String> entries, List<String> names) {
    if (entries.isEmpty()) {
      return names;
    }
    Set<String> selected = new HashSet<>();
    for (String entry : entries) {
      List<String> matches = matches(entry.strip(), names);
      if (matches.isEmpty()) {
        throw new RefusedException(
            flag
                + ": the source has no table \""
                + entry
                + "\". "
                + Suggestions.offer(entry, names));
      }
      selected.addAll(matches);
    }
    return names.stream().filter(selected::contains).toList();
  }

  public static String regex(String entry) {
    return Stream.of(entry.split("\\*+", -1)).map(Pattern::quote).collect(joining(".*"));
  }

  private static List<String> matches(String entry, List<String> names) {
    Optional<String> one = Names.match(entry, names, name -> name);
    if (one.isPresent()) {
      return List.of(one.get());
    }

    return names.stream()
        .filter(Pattern.compile(regex(entry), Pattern.DOTALL).asMatchPredicate())
        .toList();
  }
}
