package io.chunjun.connector.file.read;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.chunjun.connector.file.format.IncompleteMark;
import io.chunjun.connector.file.volume.Locations;
import io.chunjun.connector.file.volume.Volume;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Finds the files that a path names: itself, all below it, or all that its wildcards match. */
public final class Listing {
  /** A run's plan names each, and must fit into its ledger. */
  static final int MOST_FILES = 50_000;

  private static final int MOST_DEPTH = 40;
  private static final CharMatcher WILDCARD = CharMatcher.anyOf("*?");

  private final Volume volume;
  private final Map<String, Volume.Entry> found = new TreeMap<>();
  private final Set<String> passedOver = new TreeSet<>();

  private final Set<IncompleteMark> marks = new HashSet<>();

  private Listing(Volume volume) {
    this.volume = volume;
  }

  /** The pattern must be absolute. */
  public static Listing of(Volume volume, String pattern) throws IOException {
    Listing listing = new Listing(volume);
    String root = rootOf(pattern);
    Optional<Volume.Entry> top = volume.find(root);
    if (top.isPresent()) {
      listing.walk(
          top.get(),
          Splitter.on('/').omitEmptyStrings().splitToList(pattern.substring(root.length())),
          0);
    }
    // A partition's mark is in its table's folder.
    for (String folder = root;
        Locations.name(folder).contains("=") && top.map(Volume.Entry::isFolder).orElse(true); ) {
      folder = Locations.parent(folder);
      volume.list(folder).forEach(entry -> IncompleteMark.of(entry).ifPresent(listing.marks::add));
    }
    return listing;
  }

  /** What comes before the first name with a wildcard. */
  static String rootOf(String pattern) {
    int wildcard = WILDCARD.indexIn(pattern);
    return wildcard < 0 ? pattern : Locations.parent(pattern.substring(0, wildcard));
  }

  /** In the order of their paths. */
  public List<Volume.Entry> files() {
    return List.copyOf(found.values());
  }

  /** Fails if a job has only put a part of these files there. */
  Listing whole() throws IOException {
    for (IncompleteMark mark : marks) {
      if (found.isEmpty() || found.values().stream().anyMatch(mark::covers)) {
        throw new IOException(
            "a job has not finished writing there. Let it finish, or delete "
                + mark.path()
                + " to read the part that is there");
      }
    }
    return this;
  }

  /** Those that may have rows, but whose names hide them. */
  Set<String> passedOver() {
    return passedOver;
  }

  private void walk(Volume.Entry entry, List<String> rest, int depth) throws IOException {
    volume.checkName(entry);
    if (!entry.isFolder()) {
      if (rest.stream().allMatch("**"::equals)) {
        found.put(entry.path(), entry);
      }
      if (found.size() > MOST_FILES) {
        throw new IOException("it has over " + MOST_FILES + " files. Read them in several jobs");
      }
      return;
    } else if (depth > MOST_DEPTH) {
      throw new IOException(
          "its folders are over " + MOST_DEPTH + " levels deep. Look for a link that leads back");
    }
    boolean anyDepth = !rest.isEmpty() && rest.get(0).equals("**");
    if (anyDepth) {
      walk(entry, rest.subList(1, rest.size()), depth);
    }
    String wanted = rest.isEmpty() ? "*" : rest.get(0);
    Predicate<String> matches = matcher(wanted);
    for (Volume.Entry child : volume.list(entry.path())) {
      IncompleteMark.of(child).ifPresent(marks::add);
      if (!matches.test(child.name())) {
        continue;
      }
      if (!Locations.isHidden(child.name()) || Locations.isHidden(wanted) || isPartition(child)) {
        walk(child, rest.isEmpty() || anyDepth ? rest : rest.subList(1, rest.size()), depth + 1);
      } else if (!Locations.isBookkeeping(child.name()) && (child.isFolder() || child.size() > 0)) {
        passedOver.add(child.path());
      }
    }
  }

  private static boolean isPartition(Volume.Entry entry) {
    return entry.isFolder() && entry.name().contains("=") && !entry.name().startsWith(".");
  }

  private static Predicate<String> matcher(String wildcards) {
    String expression =
        wildcards
            .replaceAll("\\*+", "*")
            .codePoints()
            .mapToObj(
                each ->
                    each == '*'
                        ? ".*"
                        : each == '?' ? "." : Pattern.quote(Character.toString(each)))
            .collect(joining());
    return Pattern.compile(expression, Pattern.DOTALL).asMatchPredicate();
  }
}
