package io.chunjun.core.option;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A condition between options. Rules are data, so that docs and forms can show them too. */
public sealed interface Rule {
  /** The rule as a sentence, which is also the message when a job breaks it. */
  String describe();

  boolean holds(Options options);

  /** At most one of the options may be set. */
  record Exclusive(List<Option<?>> options) implements Rule {
    @Override
    public String describe() {
      return "Set only one of " + keys(options) + ".";
    }

    @Override
    public boolean holds(Options values) {
      return options.stream().filter(values::isSet).count() <= 1;
    }
  }

  /** At least one of the options must be set. */
  record AnyOf(List<Option<?>> options) implements Rule {
    @Override
    public String describe() {
      return "Set one of " + keys(options) + ".";
    }

    @Override
    public boolean holds(Options values) {
      return options.stream().anyMatch(values::isSet);
    }
  }

  /** One option means nothing without another. */
  record Needs(Option<?> option, Option<?> needed) implements Rule {
    @Override
    public String describe() {
      return option.key() + " needs " + needed.key() + ".";
    }

    @Override
    public boolean holds(Options values) {
      return !values.isSet(option) || values.isSet(needed);
    }
  }

  private static String keys(List<Option<?>> options) {
    return options.stream().map(Option::key).collect(joining(", "));
  }
}
