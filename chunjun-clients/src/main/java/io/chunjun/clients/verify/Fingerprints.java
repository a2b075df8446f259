package io.chunjun.clients.verify;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.fit.Misfit;
import io.chunjun.core.row.Bytes;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.MalformedText;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.row.TaggedValue;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Hashes rows by their values. One thread uses it.
 *
 * <p>Invariant: each cell gives its class and its length too, so that NULL, an empty text, a
 * swapped pair and a moved boundary all give other bytes.
 */
final class Fingerprints {
  private static final Pattern MIDNIGHT = Pattern.compile(" 00:00:00(\\.0*)?$");

  private final List<Form> forms;
  private final List<Integer> key;
  private final List<Integer> all;
  private final Bytes bytes = new Bytes(256);

  /** What does not count as a difference between two values of a column. */
  enum Form {
    NOTHING,
    /** The source makes a new one at each read. */
    VALUE,
    /** A fixed-width column has added them. */
    TRAILING_SPACES,
    /** Spacing, the order of members and the spelling of numbers and characters. */
    JSON_SPELLING,
    LABEL_ORDER,
    /** The target gives some values back as text, or as another class of number. */
    STORAGE,
    /** Both sides hold any class of value, but not the same classes. */
    CLASS;

    static Form between(Column source, Column target) {
      ValueType from = source.type();
      ValueType to = target.type();
      if (to.kind() == Kind.JSON) {
        return JSON_SPELLING;
      } else if (to.has(Trait.LABEL_SET)) {
        return LABEL_ORDER;
      } else if (to.kind() == Kind.TEXT
          && (to.has(Trait.PADS) || (from.kind() == Kind.TEXT && from.has(Trait.PADS)))) {
        return TRAILING_SPACES;
      }
      if (!to.has(Trait.DYNAMIC) || source.raw().engine().equals(target.raw().engine())) {
        return NOTHING;
      }
      return from.has(Trait.DYNAMIC) ? CLASS : STORAGE;
    }
  }

  Fingerprints(Comparison comparison) {
    this.forms = comparison.forms();
    this.key = comparison.key();
    this.all = IntStream.range(0, forms.size()).boxed().toList();
  }

  HashCode ofRow(RowBatch rows, int row) {
    return of(rows, row, all);
  }

  /** That of its key or, if it has none, of all its values. */
  HashCode identity(RowBatch rows, int row) {
    return of(rows, row, hasKey(rows, row) ? key : all);
  }

  /** Rows with a NULL in their key never collide, so it does not identify them. */
  boolean hasKey(RowBatch rows, int row) {
    for (int column : key) {
      if (rows.column(column).isNull(row)) {
        return false;
      }
    }
    return !key.isEmpty();
  }

  /** Whether two boxed values of a column are equal. */
  boolean same(int column, ValueType type, @Nullable Object one, @Nullable Object other) {
    return Arrays.equals(bytesOf(column, type, one), bytesOf(column, type, other));
  }

  private byte[] bytesOf(int column, ValueType type, @Nullable Object value) {
    ColumnVector cell = new ColumnVector(type, 1, 0);
    cell.add(value);
    bytes.clear();
    write(cell, 0, forms.get(column));
    return Arrays.copyOf(bytes.array(), bytes.size());
  }

  private HashCode of(RowBatch rows, int row, List<Integer> columns) {
    bytes.clear();
    for (int column : columns) {
      int start = bytes.size();
      write(rows.column(column), row, forms.get(column));
      bytes.addInt(bytes.size() - start);
    }
    return Hashing.murmur3_128().hashBytes(bytes.array(), 0, bytes.size());
  }

  private void write(ColumnVector cells, int row, Form form) {
    Kind kind = cells.type().kind();
    if (form == Form.VALUE || cells.isNull(row)) {
      return;
    } else if (!cells.isPlain(row)
        || (form != Form.NOTHING && form != Form.STORAGE)
        || (kind == Kind.DECIMAL && !cells.type().inLong())) {
      writeBoxed(requireNonNull(cells.get(row)), kind, form);
    } else if (!cells.type().inLong()) {
      bytes.add(kind == Kind.BYTES ? 'b' : 't');
      bytes.add(cells.heap(), cells.offsetAt(row), cells.lengthAt(row));
    } else if (kind == Kind.FLOAT || kind == Kind.DOUBLE) {
      writeFloating(kind == Kind.FLOAT ? cells.floatAt(row) : cells.doubleAt(row));
    } else {
      writeScaled(
          kind.isTemporal() ? 'd' : 'n',
          cells.longAt(row),
          kind == Kind.DECIMAL ? cells.type().scale() : 0);
    }
  }

  /** It gives the bytes that the same value has in its carrier. */
  private void writeBoxed(Object value, Kind kind, Form form) {
    if (value instanceof byte[] raw) {
      bytes.add('b');
      bytes.add(raw);
    } else if (value instanceof MalformedText text) {
      bytes.add('m');
      bytes.add(text.bytes());
    } else if (value instanceof Misfit misfit) {
      bytes.add('x');
      bytes.add(TaggedValue.of(misfit.value()));
    } else if (value instanceof Boolean flag) {
      writeBoxed(flag ? 1L : 0L, kind, form);
    } else if (value instanceof String || form == Form.CLASS) {
      bytes.add('t');
      bytes.add(plain(ValueText.of(value), kind, form));
    } else if (value instanceof Long number) {
      writeScaled('n', number, 0);
    } else if (value instanceof BigDecimal number) {
      writeDecimal(number);
    } else if (value instanceof Float || value instanceof Double) {
      writeFloating(((Number) value).doubleValue());
    } else {
      ColumnVector carried = new ColumnVector(ValueType.of(kind), 1, 0);
      carried.add(value);
      if (carried.isPlain(0)) {
        write(carried, 0, Form.NOTHING);
      } else {
        bytes.add('o');
        bytes.add(ValueText.of(value));
      }
    }
  }

  private void writeDecimal(BigDecimal given) {
    BigDecimal stripped = given.stripTrailingZeros();
    BigDecimal number = stripped.scale() < 0 ? stripped.setScale(0) : stripped;
    if (number.unscaledValue().bitLength() < Long.SIZE) {
      writeScaled('n', number.unscaledValue().longValue(), number.scale());
    } else {
      bytes.add('N');
      bytes.add(number.toPlainString());
    }
  }

  private void writeScaled(char tag, long unscaled, int scale) {
    long digits = unscaled;
    int left = scale;
    for (; left > 0 && digits % 10 == 0; left--) {
      digits /= 10;
    }
    bytes.add(tag);
    bytes.addLong(digits);
    bytes.addInt(left);
  }

  /** The two zeros are one value, and so are all NaNs. */
  private void writeFloating(double number) {
    bytes.add('f');
    bytes.addLong(Double.doubleToLongBits(number + 0.0));
  }

  static String plain(String text, Kind kind, Form form) {
    return switch (form) {
      case TRAILING_SPACES -> CharMatcher.is(' ').trimTrailingFrom(text);
      case JSON_SPELLING -> PlainJson.of(text);
      case LABEL_ORDER -> Splitter.on(',').splitToStream(text).sorted().collect(joining(","));
      // A date that is on no calendar stays text, with or without its time.
      case NOTHING, VALUE, STORAGE, CLASS ->
          kind.isTemporal() ? MIDNIGHT.matcher(text).replaceFirst("") : text;
    };
  }
}
