package io.chunjun.connector.file.read;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.chunjun.connector.file.format.InputFormat;
import io.chunjun.connector.file.format.RecordReader;
import io.chunjun.connector.queue.format.Field;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Names;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Suggestions;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Pairs a job's columns with those of its first file. Names count where the file has them all, and
 * positions where the job has as many and no name contradicts them.
 */
final class Projection {
  private final InputFormat format;
  private final String file;
  private final RecordReader first;
  private final List<Column> own;
  private final Set<String> partitions;

  Projection(InputFormat format, String file, RecordReader first, Set<String> partitions) {
    this.format = format;
    this.file = file;
    this.first = first;
    this.own = first.columns();
    this.partitions = partitions;
  }

  /** The file's own columns, and then these keys of its folders. */
  List<Origin> ofAll(Collection<String> keys) {
    Stream<Origin> inFile =
        IntStream.range(0, own.size())
            .mapToObj(i -> new Origin(Origin.Place.FILE, Field.open(own.get(i)), i, ""));
    Stream<Origin> inPath =
        keys.stream()
            .filter(key -> Names.match(key, own, Column::name).isEmpty())
            .map(key -> new Origin(Origin.Place.PARTITION, text(key), -1, key));
    return Stream.concat(inFile, inPath).toList();
  }

  /** {@code areAll} says that the job has not chosen among the file's columns. */
  List<Origin> of(List<Wish> wishes, boolean areAll, Consumer<String> notes) {
    List<Wish> stored = wishes.stream().filter(wish -> placeOf(wish) == Origin.Place.FILE).toList();
    List<Integer> positions = positions(stored, areAll);
    List<String> unread =
        IntStream.range(0, own.size())
            .filter(i -> !positions.contains(i))
            .mapToObj(i -> own.get(i).name())
            .toList();
    if (areAll && !unread.isEmpty()) {
      notes.accept(
          "No column is for "
              + String.join(", ", unread)
              + " of "
              + file
              + ", which is not copied.");
    }
    Iterator<Integer> next = positions.iterator();
    List<Origin> origins = new ArrayList<>();
    for (Wish wish : wishes) {
      Origin.Place place = placeOf(wish);
      if (place == Origin.Place.FILE) {
        int position = next.next();
        origins.add(
            new Origin(
                place,
                fieldOf(wish, position, Collections.frequency(positions, position) > 1),
                position,
                ""));
      } else {
        String text =
            place == Origin.Place.PARTITION
                ? partitionOf(wish).orElse(wish.name())
                : requireNonNullElse(wish.constant(), "");
        origins.add(
            new Origin(place, requireNonNullElse(wish.field(), text(wish.name())), -1, text));
      }
    }
    return origins;
  }

  /** The names that a format with free ones is asked for. */
  static List<String> namesInFile(List<Wish> wishes, Set<String> partitions) {
    return wishes.stream()
        .filter(wish -> placeOf(wish, partitions, List.of()) == Origin.Place.FILE)
        .map(Wish::name)
        .distinct()
        .toList();
  }

  private Origin.Place placeOf(Wish wish) {
    return placeOf(wish, partitions, format.naming() == InputFormat.Naming.FIXED ? own : List.of());
  }

  private static Origin.Place placeOf(Wish wish, Set<String> partitions, List<Column> named) {
    if (wish.constant() != null) {
      return Origin.Place.CONSTANT;
    } else if (wish.isPartition()) {
      return Origin.Place.PARTITION;
    } else if (wish.index() >= 0 || Names.match(wish.name(), named, Column::name).isPresent()) {
      return Origin.Place.FILE;
    } else if (wish.name().equals(ReaderOptions.FILE_NAME)) {
      return Origin.Place.FILE_NAME;
    }
    return partitions.stream().anyMatch(wish.name()::equalsIgnoreCase)
        ? Origin.Place.PARTITION
        : Origin.Place.FILE;
  }

  private Optional<String> partitionOf(Wish wish) {
    return Names.match(wish.name(), List.copyOf(partitions), key -> key);
  }

  private List<Integer> positions(List<Wish> stored, boolean areAll) {
    if (own.isEmpty()) {
      return IntStream.range(0, stored.size()).boxed().toList();
    }
    boolean hasNames = format.naming() != InputFormat.Naming.NONE;
    List<Integer> byName =
        stored.stream()
            .map(
                wish ->
                    wish.index() >= 0 || !hasNames
                        ? wish.index()
                        : Names.match(wish.name(), own, Column::name).map(own::indexOf).orElse(-1))
            .toList();
    if (format.naming() == InputFormat.Naming.FREE
        && stored.stream().anyMatch(wish -> wish.index() >= 0)) {
      throw new RefusedException(
          "The fields of "
              + file
              + " have no positions. Give each column a name, or a path as its index.");
    }
    if (hasNames && !areAll && byName.contains(-1) && stored.size() < own.size() && !isNumbered()) {
      throw new RefusedException(
          lacking(stored.get(byName.indexOf(-1)).name(), ". ")
              + "\nName it as the file does, or give its index.");
    }
    List<Integer> positions = new ArrayList<>();
    for (int i = 0; i < stored.size(); i++) {
      boolean contradicts =
          byName.contains(-1)
              && stored.get(i).index() < 0
              && byName.get(i) >= 0
              && byName.get(i) != i;
      if (contradicts) {
        throw lacks(stored.get(byName.indexOf(-1)).name());
      }
      positions.add(byName.get(i) < 0 ? i : byName.get(i));
    }
    int last = positions.stream().mapToInt(Integer::intValue).max().orElse(-1);
    if (last >= own.size() || (areAll && byName.contains(-1) && stored.size() != own.size())) {
      throw new RefusedException(
          String.format(
                  "%s has %d %s, but the job %s. %s",
                  file,
                  own.size(),
                  own.size() == 1 ? "column" : "columns",
                  areAll
                      ? "has "
                          + stored.size()
                          + " ("
                          + stored.stream().map(Wish::name).collect(joining(", "))
                          + ")"
                      : "reads "
                          + (last < stored.size() && stored.get(last).index() < 0
                              ? stored.get(last).name() + " as its column " + (last + 1)
                              : "the index " + last),
                  first.advice())
              .strip());
    }
    return positions;
  }

  /** A value that goes into two columns is read in a way that suits any. */
  private Field fieldOf(Wish wish, int position, boolean isShared) {
    Field asked = wish.field();
    if (own.isEmpty()) {
      return requireNonNullElse(asked, text(wish.name()));
    }
    Column stored = own.get(position);
    boolean hasPattern = asked != null && asked.pattern() != null && stored.type().kind().isText();
    return asked == null || isShared || (format.hasTypes() && !hasPattern)
        ? Field.open(wish.name().matches("column\\d+") ? stored : stored.named(wish.name()))
        : asked;
  }

  private RefusedException lacks(String name) {
    return new RefusedException(
        lacking(name, ", and has others in another order than the job. ")
            + "\nName the columns as it does, or list the reader's by their index.");
  }

  private String lacking(String name, String more) {
    return file
        + " has no column \""
        + name
        + "\""
        + more
        + Suggestions.offer(name, own.stream().map(Column::name).toList());
  }

  /** Hive's files have such names in the place of their table's. */
  private boolean isNumbered() {
    return own.stream().allMatch(column -> column.name().matches("_col\\d+"));
  }

  private static Field text(String name) {
    return Field.open(Column.of(name, ValueType.of(Kind.TEXT)));
  }
}
