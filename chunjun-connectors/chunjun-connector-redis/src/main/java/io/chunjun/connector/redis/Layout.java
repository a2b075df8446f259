package io.chunjun.connector.redis;

import static java.util.Objects.requireNonNull;

import io.chunjun.connector.documents.write.Times;
import io.chunjun.connector.documents.write.Write;
import io.chunjun.connector.queue.format.Jsons;
import io.chunjun.connector.queue.format.Tree;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.fit.Coercion;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.fit.MisfitException;
import io.chunjun.core.option.Options;
import io.chunjun.core.row.MalformedText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How rows become commands.
 *
 * @param isPairs whether a row is one field of a hash: its name, and its value
 * @param keepsKey whether a hash has its key's columns as fields
 * @param expiry null if keys do not expire
 */
record Layout(
    KeyOptions.Type type,
    Keys keys,
    boolean isPairs,
    boolean keepsKey,
    boolean pushesLeft,
    Times.Style times,
    @Nullable Expiry expiry)
    implements Serializable {
  /** A number of seconds from each write, or since 1970. */
  record Expiry(long seconds, boolean isAbsolute) implements Serializable {
    boolean hasPassed() {
      return isAbsolute && seconds <= Instant.now().getEpochSecond();
    }
  }

  static Layout of(Options options, JobContext context) {
    long seconds =
        options.find(KeyOptions.EXPIRE_AFTER).orElse(options.get(KeyOptions.EXPIRE_TIME));
    Expiry expiry =
        new Expiry(
            seconds, options.get(KeyOptions.EXPIRE_TIME) > KeyOptions.LONGEST_RELATIVE_SECONDS);
    if (expiry.hasPassed()) {
      throw new RefusedException(
          options.path(KeyOptions.EXPIRE_TIME)
              + ": is over 30 days and so a time, which has passed: each key would be gone at once."
              + " Use expireAfter.");
    }
    if (Keys.toWrite(options).isPattern()) {
      throw new RefusedException(
          options.path(KeyOptions.PREFIX) + ": only a reader's prefix can have a *.");
    }
    String pattern = options.find(KeyOptions.DATE_FORMAT).orElse(null);
    return new Layout(
        KeyOptions.type(options),
        Keys.toWrite(options),
        KeyOptions.writesPairs(options),
        options.get(KeyOptions.KEEPS_KEY),
        options.find(KeyOptions.MODE).filter(KeyOptions.Mode.LPUSH::equals).isPresent(),
        new Times.Style(
            pattern,
            pattern == null && options.isSet(KeyOptions.KEY_INDEXES),
            FitPolicy.from(options, context.zone()).zone()),
        seconds == 0 ? null : expiry);
  }

  /** How many columns a row must have beside its key; 0 for any number. */
  int valuesInRow() {
    return isPairs || type == KeyOptions.Type.ZSET ? 2 : 0;
  }

  byte[] keyOf(Write write) throws RowsRefusedException {
    byte[] key = keys.isOfTables() ? keys.of(write.form(), write.key()) : keys.of(write.key());
    if (Arrays.equals(key, RedisEntries.KEY)) {
      throw new RowsRefusedException(List.of(), "its key is that of the ledger");
    }
    return key;
  }

  List<Command> commands(byte[] key, Write write) throws RowsRefusedException {
    if (write.action() == Write.Action.DELETE) {
      if (type.isCollection() || isPairs) {
        throw new RowsRefusedException(
            List.of(), "it is a delete, and its key holds other rows too");
      }
      return List.of(Command.of("DEL", (Object) key));
    }
    return switch (type) {
      case STRING -> List.of(Command.of("SET", key, json(key, write)));
      case HASH -> isPairs ? List.of(withValues("HSET", key, write)) : fields(key, write);
      case LIST -> List.of(withValues(pushesLeft ? "LPUSH" : "RPUSH", key, write));
      case SET -> List.of(withValues("SADD", key, write));
      case ZSET -> List.of(scored(withValues("ZADD", key, write), write));
    };
  }

  /** The fields are set before others are removed, so that the key is never missing. */
  private List<Command> fields(byte[] key, Write write) throws RowsRefusedException {
    List<Object> set = new ArrayList<>(2 * write.values().size() + 1);
    List<Object> removed = new ArrayList<>();
    set.add(key);
    removed.add(key);
    for (int i = 0; i < write.values().size(); i++) {
      Object value = write.values().get(i);
      if (value == null) {
        removed.add(write.form().name(i));
      } else if ((keepsKey || !write.form().key().contains(i)) && !isKeyItself(key, write, i)) {
        set.add(write.form().name(i));
        set.add(value);
      }
    }
    if (set.size() == 1) {
      throw new RowsRefusedException(
          List.of(),
          "it has only NULLs beside its key, and no hash is empty; set indexFillHash to true");
    }
    return removed.size() == 1
        ? List.of(new Command("HSET", set))
        : List.of(new Command("HSET", set), new Command("HDEL", removed));
  }

  private static byte[] json(byte[] key, Write write) throws RowsRefusedException {
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    for (int i = 0; i < write.values().size(); i++) {
      Object value = write.values().get(i);
      if (value instanceof MalformedText) {
        throw write.refusal(i, "it is not UTF-8, as JSON must be");
      } else if (value != null && !isKeyItself(key, write, i)) {
        members.put(write.form().name(i), Tree.cell(write.form().columns().get(i), value));
      }
    }
    return Jsons.write(json -> Tree.write(members, json));
  }

  /** A reader has added that column, so it is no field. */
  private static boolean isKeyItself(byte[] key, Write write, int position) {
    return write.form().name(position).equals(RedisOrigin.KEY)
        && Arrays.equals(key, Values.bytes(requireNonNull(write.values().get(position))));
  }

  private static Command withValues(String name, byte[] key, Write write)
      throws RowsRefusedException {
    List<Object> arguments = new ArrayList<>();
    arguments.add(key);
    for (int position : besideKey(write)) {
      arguments.add(write.required(position, "an element"));
    }
    return new Command(name, arguments);
  }

  /** Redis would round a score to a double without a word. */
  private static Command scored(Command command, Write write) throws RowsRefusedException {
    try {
      Object score =
          new Coercion(
                  ValueType.ANY, ValueType.of(Kind.DOUBLE).with(Trait.NON_FINITE), FitPolicy.EXACT)
              .apply(command.arguments().get(1));
      if (((Double) requireNonNull(score)).isNaN()) {
        throw new MisfitException("it is not a number");
      }
      command.arguments().set(1, score);
      return command;
    } catch (MisfitException e) {
      throw write.refusal(besideKey(write).get(0), "it is no score: " + e.getMessage());
    }
  }

  private static List<Integer> besideKey(Write write) {
    return IntStream.range(0, write.values().size())
        .filter(position -> !write.form().key().contains(position))
        .boxed()
        .toList();
  }
}
