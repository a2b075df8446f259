package io.chunjun.core.option;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The checked values of one {@link OptionSet}. It has no toString, as it can hold secrets. */
public final class Options {
  private record Entry(Object value, String path) {}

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

  /** Where this object stands in the job, for messages. */
  public String path() {
    return path;
  }

  /** Where the option stands in the job, under the spelling that the job used. */
  public String path(Option<?> option) {
    Entry entry = entries.get(option.key());
    return entry == null ? pathTo(option.key()) : entry.path;
  }

  String pathTo(String key) {
    return path.isEmpty() ? key : path + "." + key;
  }

  <T> void put(Option<T> option, T value, String valuePath) {
    entries.put(option.key(), new Entry(value, valuePath));
  }
}
