package io.chunjun.connector.mysql.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.chunjun.connector.mysql.log.schema.Layouts;
import io.chunjun.connector.mysql.log.schema.ServerFacts;
import io.chunjun.connector.mysql.log.schema.Transcoder;
import io.chunjun.connector.mysql.log.schema.UnclearException;
import io.chunjun.core.row.Bytes;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.type.RawType;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Text, bytes, labels, and MariaDB's types that are stored as bytes. */
final class StringCells {
  private static final List<String> LARGE_SIZES = List.of("tiny", "", "medium", "long");
  private static final int ZLIB = 8;

  private StringCells() {}

  /** The log leaves out the spaces that pad text, and the zeros that pad bytes. */
  static @Nullable Cell fixed(RawType raw, int length, ServerFacts server) {
    Cell content =
        switch (raw.name()) {
          case "char" -> length == mostBytes(raw, server) ? content(raw, server) : null;
          case "binary" -> length == raw.size() ? padded(length, StringCells::addAll) : null;
          case "uuid" -> length == 16 ? padded(length, printed(MySqlGtids::uuid)) : null;
          case "inet4" -> length == 4 ? padded(length, printed(Addresses::inet4)) : null;
          case "inet6" -> length == 16 ? padded(length, printed(Addresses::inet6)) : null;
          default -> null;
        };
    return content == null ? null : sized(length > 255 ? 2 : 1, content);
  }

  static @Nullable Cell varying(RawType raw, StoredColumn stored, ServerFacts server) {
    StoredType type = stored.type();
    boolean compressed =
        type == StoredType.COMPRESSED_VARCHAR || type == StoredType.COMPRESSED_BLOB;
    String name = raw.name().equals("json") && raw.charset() != null ? "longtext" : raw.name();
    int detail = stored.detail();
    int lengthBytes;
    boolean matches;
    if (type == StoredType.BLOB || type == StoredType.COMPRESSED_BLOB) {
      lengthBytes = detail;
      matches = name.matches(LARGE_SIZES.get(detail - 1) + "(text|blob)");
    } else {
      lengthBytes = detail > 255 ? 2 : 1;
      matches =
          name.equals("vector")
              || (name.startsWith("var")
                  && detail - (compressed ? 1 : 0) == mostBytes(raw, server));
    }
    if (!matches) {
      return null;
    }
    Cell content = content(raw, server);
    return sized(lengthBytes, compressed ? (in, into) -> content.read(unpack(in), into) : content);
  }

  static @Nullable Cell labelled(RawType raw, StoredColumn stored, ServerFacts server) {
    boolean isSet = stored.type() == StoredType.SET;
    int count = raw.labels().size();
    int length = isSet ? (count > 32 ? 8 : (count + 7) / 8) : (count > 255 ? 2 : 1);
    if (!raw.name().equals(isSet ? "set" : "enum")
        || length != stored.detail()
        || (!stored.labels().isEmpty() && stored.labels().size() != count)) {
      return null;
    }
    Stream<String> texts = raw.labels().stream();
    if (Layouts.mayHideLabels(raw, server.version())) {
      if (stored.labels().isEmpty()) {
        throw new UnclearException("only binlog_row_metadata=FULL tells its labels for sure");
      }
      texts = stored.labels().stream().map(server.transcoder(requireNonNull(raw.charset()))::text);
    }
    byte[][] labels = texts.map(label -> label.getBytes(UTF_8)).toArray(byte[][]::new);
    if (isSet) {
      return set(length, labels);
    }
    return (in, into) -> {
      int number = (int) in.little(length);
      byte[] label = number == 0 ? new byte[0] : label(labels, number - 1);
      into.addBytes(label, 0, label.length);
    };
  }

  static void addAll(Input in, ColumnVector into) {
    into.addBytes(in.bytes, in.at, in.remaining());
  }

  private static Cell set(int length, byte[][] labels) {
    Bytes text = new Bytes(64);
    return (in, into) -> {
      text.clear();
      for (long members = in.little(length); members != 0; members &= members - 1) {
        if (text.size() > 0) {
          text.add(',');
        }
        text.add(label(labels, Long.numberOfTrailingZeros(members)));
      }
      into.addBytes(text.array(), 0, text.size());
    };
  }

  private static byte[] label(byte[][] labels, int index) {
    if (index >= labels.length) {
      throw new IllegalArgumentException("an ENUM or SET has got a label that was not logged");
    }
    return labels[index];
  }

  private static long mostBytes(RawType raw, ServerFacts server) {
    return raw.size() * (raw.charset() == null ? 1 : server.widestCharacter(raw.charset()));
  }

  private static Cell content(RawType raw, ServerFacts server) {
    if (raw.charset() == null) {
      return StringCells::addAll;
    }
    Transcoder transcoder = server.transcoder(raw.charset());
    return (in, into) -> transcoder.add(in.bytes, in.at, in.remaining(), into);
  }

  private static Cell sized(int lengthBytes, Cell content) {
    return (in, into) -> in.within((int) in.little(lengthBytes), content, into);
  }

  private static Cell padded(int length, Cell content) {
    byte[] whole = new byte[length];
    Input padded = new Input(whole, 0, length);
    return (in, into) -> {
      System.arraycopy(in.bytes, in.at, whole, 0, in.remaining());
      Arrays.fill(whole, in.remaining(), length, (byte) 0);
      padded.at = 0;
      content.read(padded, into);
    };
  }

  private static Cell printed(Function<Input, String> printer) {
    return (in, into) -> into.add(printer.apply(in));
  }

  /** A value of a COMPRESSED column is empty, or starts with its method, which is 0 for none. */
  private static Input unpack(Input value) {
    int method = value.remaining() == 0 ? 0 : (value.bytes[value.at] & 0xFF) >> 4;
    if (method == ZLIB) {
      return value.inflated();
    } else if (method != 0) {
      throw new IllegalArgumentException("column_compression_method is not zlib");
    }
    value.skip(Math.min(1, value.remaining()));
    return value;
  }
}
