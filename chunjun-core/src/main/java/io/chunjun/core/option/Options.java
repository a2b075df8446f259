package io.chunjun.core.option;

import static java.util.stream.Collectors.joining;

import io.chunjun.core.error.Secrets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The checked values of one {@link OptionSet}. It has no toString, as it can hold secrets. */
public final class Options {
  private record Entry(Option<?> option, Object value, String path) {}

  private final String path;
  private final Map<String, Entry> entries = new HashMap<>();

  Options(String path) {
    this.path = path;
  }

  /** The value of an option that is required or has a default. */
  public <T> T get(Option<T> option) {
    return find(option)
        .orElseThrow(() -> new IllegalStateException(path(option) + " has no value"));
  }

  /** The value that the job gave, else the default, else nothing. */
  @SuppressWarnings("unchecked") // put() stores only values of the option's own type.
  public <T> Optional<T> find(Option<T> option) {
    Entry entry = entries.get(option.key());
    return Optional.ofNullable(entry == null ? option.defaultValue() : (T) entry.value);
  }

  /** The elements of a list option; none if it is not set. */
  public <E> List<E> list(Option<List<E>> option) {
    return find(option).orElse(List.of());
  }

  public boolean isSet(Option<?> option) {
    return entries.containsKey(option.key());
  }

  /** These values, but where the others have one, theirs. */
  public Options overriddenBy(Options others) {
    Options both = new Options(others.path);
    both.entries.putAll(entries);
    both.entries.putAll(others.entries);
    return both;
  }

  /** Where this object stands in the job, for messages. */
  public String path() {
    return path;
  }

  /** Where the option stands in the job, under the spelling that the job used. */
  public String path(Option<?> option) {
    Entry entry = entries.get(option.key());
    return entry == null ? pathTo(option.key()) : entry.path;
  }

  /** The settings that have an effect, without secrets, in a form that layout does not change. */
  public String canonical() {
    return canonicalWithout(OptionSet.of());
  }

  /** The same, as if these options were not set. */
  public String canonicalWithout(OptionSet ignored) {
    return new TreeMap<>(entries)
        .values().stream()
            .filter(entry -> !ignored.options().contains(entry.option))
            .filter(
                entry ->
                    entry.option.use() != Option.Use.WITHOUT_EFFECT
                        && !entry.option.type().equals(OptionType.SECRET))
            .map(entry -> entry.option.key() + "=" + canonical(entry.value))
            .collect(joining(",", "{", "}"));
  }

  private static String canonical(Object value) {
    if (value instanceof List<?> items) {
      return items.stream().map(Options::canonical).collect(joining(",", "[", "]"));
    }
    if (value instanceof Map<?, ?> map) {
      return canonical(
          map.entrySet().stream()
              .filter(entry -> !Secrets.isSecretName(entry.getKey().toString()))
              .map(Object::toString)
              .sorted()
              .toList());
    }
    return value instanceof Options nested
        ? nested.canonical()
        : Secrets.withoutPasswords(value.toString());
  }

  String pathTo(String key) {
    return path.isEmpty() ? key : path + "." + key;
  }

  <T> void put(Option<T> option, T value, String valuePath) {
    entries.put(option.key(), new Entry(option, value, valuePath));
  }
}
