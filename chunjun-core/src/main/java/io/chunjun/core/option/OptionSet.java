package io.chunjun.core.option;

import io.chunjun.core.error.Suggestions;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The options of one JSON object, with the rules between them. Any other key is refused. */
public record OptionSet(List<Option<?>> options, List<Rule> rules) {

  public static OptionSet of(Option<?>... options) {
    return new OptionSet(List.of(options), List.of());
  }

  public OptionSet and(Option<?>... more) {
    return and(of(more));
  }

  public OptionSet and(OptionSet more) {
    return new OptionSet(
        Stream.concat(options.stream(), more.options.stream()).toList(),
        Stream.concat(rules.stream(), more.rules.stream()).toList());
  }

  public OptionSet with(Rule... more) {
    return and(new OptionSet(List.of(), List.of(more)));
  }

  /** Whether a key is one of its options, under any spelling. */
  public boolean has(String key) {
    return options.stream()
        .anyMatch(option -> option.key().equals(key) || option.aliases().contains(key));
  }

  /** Reads an object. The result is complete only if no problem was added to the findings. */
  public Options parse(Object json, String path, Findings findings) {
    Options values = new Options(path);
    if (!(json instanceof Map<?, ?> entries)) {
      findings.problem(path, "must be an object, in braces.");
      return values;
    }
    Map<String, Option<?>> byName = new LinkedHashMap<>();
    options.forEach(option -> byName.put(option.key(), option));
    options.forEach(option -> option.aliases().forEach(alias -> byName.put(alias, option)));
    if (json instanceof SqlSettings) {
      options.forEach(option -> byName.put(SqlSettings.nameOf(option), option));
    }
    int earlierProblems = findings.problemCount();
    Set<String> mentioned = new HashSet<>();
    entries.forEach(
        (key, given) -> {
          String name = key.toString();
          Object value = given instanceof Placed moved ? moved.value() : given;
          String own = given instanceof Placed placed ? placed.path() : values.pathTo(name);
          Option<?> option = byName.get(name);
          if (option == null) {
            findings.problem(own, "unknown option. " + Suggestions.offer(name, byName.keySet()));
            Suggestions.nearest(name, byName.keySet()).ifPresent(mentioned::add);
          } else if (!option.type().isUnset(value)) {
            mentioned.add(option.key());
            // SQL has no nesting, so a nested option's path is its table's.
            read(option, value, value instanceof SqlSettings ? path : own, values, findings);
          }
        });
    for (Option<?> option : options) {
      if (option.use() == Option.Use.REQUIRED && !mentioned.contains(option.key())) {
        findings.problem(
            json instanceof SqlSettings
                ? values.pathTo(SqlSettings.nameOf(option))
                : values.path(option),
            "is missing. " + option.help());
      }
    }
    if (findings.problemCount() == earlierProblems) {
      rules.stream()
          .filter(rule -> !rule.holds(values))
          .forEach(rule -> findings.problem(path, rule.describe()));
    }
    return values;
  }

  private static <T> void read(
      Option<T> option, Object json, String path, Options values, Findings findings) {
    Optional<T> parsed = option.type().parse(json, path, findings);
    if (parsed.isEmpty()) {
      return;
    }
    T value = parsed.get();
    if (values.isSet(option) && !value.equals(values.get(option))) {
      findings.problem(path, "contradicts " + values.path(option) + ". Keep one of the two.");
    } else if (option.use() == Option.Use.UNSUPPORTED && !value.equals(option.defaultValue())) {
      findings.problem(path, "is not supported. " + option.reason());
    } else if (option.use() == Option.Use.WITHOUT_EFFECT) {
      findings.note(path, "has no effect. " + option.reason());
    }
    values.put(option, value, path);
  }
}
