package io.chunjun.connector.redis;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Streams;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The replies of SCAN or one of its like, from the first cursor to the last. */
final class Pages extends AbstractIterator<List<?>> {
  static final int SIZE = 1_000;

  private static final String START = "0";

  private final Link link;
  private final Function<String, Command> command;
  private @Nullable String cursor = START;

  /** {@code command} is given each cursor. */
  Pages(Link link, Function<String, Command> command) {
    this.link = link;
    this.command = command;
  }

  /** A key can come twice. The product's own are left out. */
  static Stream<List<byte[]>> keys(Link link, String pattern) {
    return Streams.stream(
            new Pages(link, cursor -> Command.of("SCAN", cursor, "MATCH", pattern, "COUNT", SIZE)))
        .map(
            page ->
                page.stream()
                    .map(byte[].class::cast)
                    .filter(key -> !Arrays.equals(key, RedisEntries.KEY))
                    .toList());
  }

  @Override
  protected @Nullable List<?> computeNext() {
    if (cursor == null) {
      return endOfData();
    }
    Object reply = link.pipeline(List.of(command.apply(cursor))).get(0);
    if (Link.isError(reply, "WRONGTYPE")) {
      return endOfData();
    }
    List<?> parts = Values.list(link.checked(reply));
    String next = Values.text(parts.get(0));
    cursor = next.equals(START) ? null : next;
    return Values.list(parts.get(1));
  }
}
