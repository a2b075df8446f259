package io.chunjun.clients.job;

import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Secrets;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values of {@code -p}, in each form that the tools before this one took. */
final class Parameters {
  private static final Pattern PAIR = Pattern.compile("(?s)(" + Variables.NAME + ")=(.*)");
  private static final Pattern NEXT_PROPERTY =
      Pattern.compile("(?<!\\s)\\s++(?=-D" + Variables.NAME + "=)");
  private static final Pattern NEXT_PAIR = Pattern.compile(",\\s*(?=(" + Variables.NAME + ")=)");
  private static final Pattern QUOTED = Pattern.compile("(?s)(['\"])((?:(?!\\1).)*+)\\1");

  private final Map<String, String> values = new HashMap<>();

  private Parameters() {}

  /** {@code isUsed} tells whether the job has a variable of a name. */
  static Map<String, String> parse(List<String> arguments, Predicate<String> isUsed) {
    Parameters all = new Parameters();
    Map<String, String> pairs = new LinkedHashMap<>();
    for (String argument : arguments) {
      if (argument.stripLeading().startsWith("{")) {
        all.addObject(argument);
      } else if (argument.stripLeading().startsWith("-D")) {
        NEXT_PROPERTY.splitAsStream(argument.strip()).forEach(all::addProperty);
      } else {
        Matcher pair = pair(argument);
        pairs.put(pair.group(1), pair.group(2));
      }
    }
    // "a=1,b=2" is surely a list only if b is otherwise missing: a value can hold commas.
    Predicate<String> isMissing =
        name -> isUsed.test(name) && !pairs.containsKey(name) && !all.values.containsKey(name);
    pairs.forEach(
        (name, text) -> {
          if (NEXT_PAIR.matcher(text).results().anyMatch(next -> isMissing.test(next.group(1)))) {
            NEXT_PAIR
                .splitAsStream(name + "=" + text)
                .map(Parameters::pair)
                .forEach(each -> all.put(each.group(1), each.group(2)));
          } else if (isUsed.test(name) && NEXT_PAIR.matcher(text).find()) {
            throw new RefusedException(
                "-p: a comma in the value of "
                    + name
                    + " could start another variable. Give each"
                    + " its own -p or, if it is one value, write -p \"-D"
                    + name
                    + "=VALUE\".");
          } else {
            all.put(name, text);
          }
        });
    return all.values;
  }

  private void addObject(String json) {
    Object parsed = JsonTree.parse(json, "-p").root();
    ((Map<?, ?>) parsed)
        .forEach(
            (name, value) -> {
              if (value instanceof Map || value instanceof List) {
                throw new RefusedException(
                    "-p: the value of " + name + " must be text or a number.");
              }
              if (value != null) {
                put(name.toString(), value.toString());
              }
            });
  }

  private void addProperty(String property) {
    Matcher pair = pair(property.substring("-D".length()));
    Matcher quoted = QUOTED.matcher(pair.group(2));
    String value = quoted.matches() ? quoted.group(2) : pair.group(2);
    // DataX counts a blank as not given, which is how a scheduler's unset variable arrives.
    if (!value.isBlank()) {
      put(pair.group(1), value);
    }
  }

  private void put(String name, String value) {
    if (Secrets.isSecretName(name)) {
      Secrets.register(value);
    }
    values.put(name, value);
  }

  private static Matcher pair(String text) {
    Matcher pair = PAIR.matcher(text);
    if (!pair.matches()) {
      throw new RefusedException(
          "-p takes name=value, where the name has only letters, digits, _, . and -.");
    }
    return pair;
  }
}
