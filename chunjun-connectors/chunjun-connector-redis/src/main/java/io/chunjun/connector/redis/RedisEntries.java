package io.chunjun.connector.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import io.chunjun.connector.documents.ledger.Entries;
import io.chunjun.core.connector.Ledger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The ledger, as one hash. Each field's value is its revision, a space, and its text. */
record RedisEntries(Nodes nodes) implements Entries {
  static final String NAME = "_chunjun_ledger";
  static final byte[] KEY = NAME.getBytes(UTF_8);

  /** Why this user cannot keep it, if so. It changes nothing, and fails on a replica. */
  Optional<String> obstacle() {
    Link link = nodes.of(KEY);
    List<@Nullable Object> replies =
        link.pipeline(
            List.of(
                Command.of("HSCAN", KEY, 0, "COUNT", 1),
                Command.of("HGET", KEY, ""),
                Command.of("HDEL", KEY, ""),
                Command.of("WATCH", (Object) KEY),
                Command.of("UNWATCH"),
                Command.of("MULTI"),
                Command.of("EXEC")));
    return replies.stream()
        .filter(reply -> Link.isError(reply, ""))
        .findFirst()
        .map(
            error ->
                "the hash " + NAME + " cannot be used (" + ((Exception) error).getMessage() + ")");
  }

  @Override
  public Map<String, Ledger.Entry> read(String prefix) {
    Map<String, Ledger.Entry> entries = new HashMap<>();
    String pattern = Keys.literally(prefix) + "*";
    new Pages(
            nodes.of(KEY),
            cursor -> Command.of("HSCAN", KEY, cursor, "MATCH", pattern, "COUNT", Pages.SIZE))
        .forEachRemaining(
            page ->
                Lists.partition(page, 2)
                    .forEach(pair -> entries.put(Values.text(pair.get(0)), entry(pair.get(1)))));
    return entries;
  }

  @Override
  public Optional<Ledger.Entry> get(String key) {
    return Optional.ofNullable(nodes.of(KEY).call("HGET", KEY, key)).map(RedisEntries::entry);
  }

  @Override
  public boolean change(
      Map<String, Optional<Ledger.Entry>> expected, Map<String, Optional<Ledger.Entry>> changes) {
    Link link = nodes.of(KEY);
    link.call("WATCH", (Object) KEY);
    List<String> keys = List.copyOf(expected.keySet());
    List<@Nullable Object> stored =
        link.pipeline(keys.stream().map(key -> Command.of("HGET", KEY, key)).toList());
    for (int i = 0; i < keys.size(); i++) {
      Object value = link.checked(stored.get(i));
      if (!Optional.ofNullable(value).map(RedisEntries::entry).equals(expected.get(keys.get(i)))) {
        link.call("UNWATCH");
        return false;
      }
    }
    List<Command> commands = new ArrayList<>(List.of(Command.of("MULTI")));
    changes.forEach(
        (key, entry) ->
            commands.add(
                entry
                    .map(next -> Command.of("HSET", KEY, key, next.revision() + " " + next.text()))
                    .orElse(Command.of("HDEL", KEY, key))));
    commands.add(Command.of("EXEC"));
    List<@Nullable Object> replies = link.pipeline(commands);
    replies.forEach(link::checked);
    Object results = replies.get(replies.size() - 1);
    Values.list(results).forEach(link::checked);
    return results != null;
  }

  private static Ledger.Entry entry(Object value) {
    String[] parts = Values.text(value).split(" ", 2);
    return new Ledger.Entry(Long.parseLong(parts[0]), parts[1]);
  }
}
