package io.chunjun.core.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.fit.Coercion;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.fit.MisfitException;
import io.chunjun.core.fit.TimeText;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.MalformedText;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One row on its way through the steps. Its values have the boxed classes that {@link Kind} names.
 */
public final class Cells {
  private static final int MOST = 10_000;
  private static final Object UNCHANGED = new Object();

  private final List<Column> columns;
  private final List<Column> targets;
  private final @Nullable ZoneId zone;
  private final RowBatch batch;
  private final List<@Nullable Object> changes = new ArrayList<>();
  private final Map<Integer, Coercion> instantReaders = new HashMap<>();
  private int row;

  Cells(List<Column> columns, List<Column> targets, RowBatch batch, @Nullable ZoneId zone) {
    this.targets = targets;
    this.columns = columns;
    this.batch = batch;
    this.zone = zone;
  }

  public int size() {
    return changes.size();
  }

  /** A position beyond the row fails the job. */
  public @Nullable Object get(int position) {
    if (position < 0 || position >= size()) {
      throw new JobFailedException(beyond(position, size()));
    }
    return isChanged(position) ? changes.get(position) : batch.column(position).get(row);
  }

  /** A position beyond the row adds cells up to it, as NULL. */
  public void set(int position, @Nullable Object value) {
    if (position < 0 || position >= MOST) {
      throw new JobFailedException(beyond(position, size()));
    }
    while (size() <= position) {
      changes.add(null);
    }
    changes.set(position, value);
  }

  /**
   * The value as text. Bytes must be UTF-8, and an instant is the wall-clock time of its {@link
   * #zone}.
   */
  public @Nullable String text(int position) throws MisfitException {
    Object value = get(position);
    return value == null ? null : textOf(value, zone(position).orElse(ZoneOffset.UTC));
  }

  /** The job's zone, or else that in which the source shows this column. */
  public Optional<ZoneId> zone(int position) {
    return Optional.ofNullable(zone)
        .or(
            () ->
                Optional.ofNullable(
                    position < columns.size() ? columns.get(position).zone() : null));
  }

  /**
   * Whether a time here is an instant: as the reader has it or, if that has no time here, the
   * writer.
   */
  public boolean hasInstants(int position) {
    return Stream.of(columns, targets)
        .filter(side -> position < side.size())
        .map(side -> side.get(position).type().kind())
        .filter(Kind::isTemporal)
        .findFirst()
        .equals(Optional.of(Kind.INSTANT));
  }

  public static String textOf(Object value, ZoneId zone) throws MisfitException {
    if (value instanceof Instant instant) {
      return ValueText.of(LocalDateTime.ofInstant(instant, zone));
    } else if (value instanceof MalformedText malformed) {
      return textOf(malformed.bytes(), zone);
    } else if (value instanceof byte[] bytes) {
      try {
        return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      } catch (CharacterCodingException e) {
        throw new MisfitException("its bytes are not UTF-8 text");
      }
    }
    return ValueText.of(value);
  }

  static String beyond(int position, int size) {
    return "A transformer uses the column "
        + position
        + ", but the row has "
        + size
        + ". They count from 0.";
  }

  void moveTo(int next) {
    row = next;
    changes.clear();
    changes.addAll(Collections.nCopies(batch.width(), UNCHANGED));
  }

  /** A step can cut a character that takes two UTF-16 units. */
  void checkTexts() throws MisfitException {
    for (int i = 0; i < size(); i++) {
      if (changes.get(i) instanceof String text
          && text.codePoints().anyMatch(each -> Character.getType(each) == Character.SURROGATE)) {
        throw new MisfitException(
            "the result has half of a character, such as an emoji, in the column " + i);
      }
    }
  }

  /** The writer would read an instant's text in its own zone, not the one it was shown in. */
  void restoreInstants() throws MisfitException {
    for (int i = 0; i < Math.min(columns.size(), targets.size()); i++) {
      if (changes.get(i) instanceof String text
          && columns.get(i).type().kind() == Kind.INSTANT
          && targets.get(i).type().kind() == Kind.INSTANT
          && TimeText.parse(text.strip()).isPresent()) {
        changes.set(i, instantReaders.computeIfAbsent(i, this::instantReader).apply(text));
      }
    }
  }

  void addTo(RowBatch rows) {
    for (int i = 0; i < size(); i++) {
      if (isChanged(i)) {
        addResult(rows.column(i), changes.get(i));
      } else {
        rows.column(i).addFrom(batch.column(i), row);
      }
    }
    rows.locateAs(batch, row);
    rows.endRow();
  }

  /** A step's result may break its column's limits, so it is special unless that has none. */
  public static void addResult(ColumnVector into, @Nullable Object value) {
    Kind kind = into.type().kind();
    if (value == null
        || ((kind == Kind.TEXT || kind == Kind.INTEGER)
            && into.type().equals(ValueType.of(kind)))) {
      into.add(value);
    } else {
      into.addSpecial(value);
    }
  }

  private Coercion instantReader(int position) {
    FitPolicy shown = FitPolicy.exactIn(zone(position).orElse(ZoneOffset.UTC));
    return new Coercion(ValueType.of(Kind.TEXT), ValueType.of(Kind.INSTANT), shown);
  }

  @SuppressWarnings("ReferenceEquality") // The mark is this very object.
  private boolean isChanged(int position) {
    return changes.get(position) != UNCHANGED;
  }
}
