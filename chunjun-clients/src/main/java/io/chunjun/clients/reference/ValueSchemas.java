package io.chunjun.clients.reference;

import static java.util.stream.Collectors.joining;

import io.chunjun.core.json.Json;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The JSON Schemas of options' values, as lenient as their parsers. */
record ValueSchemas(Function<OptionSet, Json> objects) {
  private static final String LIST = "list of ";
  private static final String PROBE = "no option has this value";
  private static final Pattern RANGE =
      Pattern.compile("whole number(?:, (-?\\d+) (?:to (-?\\d+)|or more))?");

  /** Adds those that the others refer to. */
  static Json define(Json definitions) {
    return definitions
        .with(
            "unset",
            new Json()
                .with("type", List.of("null", "string", "array", "object"))
                .with("maxLength", 0)
                .with("maxItems", 0)
                .with("maxProperties", 0))
        .with("variable", text("\\$(\\{\\w+\\}|[A-Za-z_])"));
  }

  Json of(Option<?> option) {
    boolean isRefused = option.use() == Option.Use.UNSUPPORTED;
    String remark = isRefused ? " Not supported. " : " It has no effect. ";
    List<Json> forms = new ArrayList<>();
    if (!isRefused || option.defaultValue() != null) {
      forms.addAll(forms(option.type(), option.type().description()));
    }
    forms.add(ref("unset"));
    Object usual = option.defaultValue();
    return new Json()
        .with(
            "description",
            option.help() + (option.reason().isEmpty() ? "" : remark + option.reason()))
        .with(
            "default",
            usual instanceof Boolean || usual instanceof Long || usual instanceof String
                ? usual
                : null)
        .with("anyOf", forms);
  }

  private List<Json> forms(OptionType<?> type, String description) {
    OptionSet members = type.members();
    List<Json> forms = new ArrayList<>();
    if (description.startsWith(LIST)) {
      forms.addAll(forms(type, description.substring(LIST.length())));
      List<Json> items = new ArrayList<>(forms);
      items.add(ref("unset"));
      forms.add(typed("array").with("items", anyOf(items)));
    } else if (members != null) {
      forms.add(objects.apply(members));
      if (!description.equals("object")) {
        forms.add(scalar());
      }
    } else if (description.startsWith("object")) {
      forms.add(typed("object"));
    } else {
      forms.addAll(single(type, description));
      // Only the parser knows which other shapes a type takes.
      if (complaints(type, Map.of("key", PROBE)).stream().noneMatch(ValueSchemas::isOfShape)) {
        forms.add(typed("object"));
      }
      if (complaints(type, List.of(List.of(PROBE))).stream().noneMatch(ValueSchemas::isOfShape)) {
        forms.add(typed("array"));
      }
    }
    return forms;
  }

  private static List<Json> single(OptionType<?> type, String description) {
    Matcher range = RANGE.matcher(description);
    List<String> words = List.of(description.split(", "));
    if (description.equals(OptionType.BOOLEAN.description())) {
      return List.of(typed("boolean"), words(List.of("true", "false"), ""), ref("variable"));
    } else if (range.matches()) {
      return List.of(
          typed("integer")
              .with("minimum", range.group(1) == null ? null : new BigInteger(range.group(1)))
              .with("maximum", range.group(2) == null ? null : new BigInteger(range.group(2))),
          text("^\\s*[-+]?[0-9][0-9.eE+]*\\s*$"),
          ref("variable"));
    } else if (words.stream().allMatch(word -> word.matches("[a-z0-9-]+"))
        && complaints(type, PROBE).stream().anyMatch(c -> c.startsWith("is not a valid choice"))) {
      return List.of(choice(words, words, ""));
    }
    boolean listsWords = words.size() > 1 && words.stream().noneMatch(word -> word.contains(" "));
    return List.of(scalar().with("examples", listsWords ? words : null));
  }

  /** Editors offer the first list, and the second is accepted in any letter case. */
  static Json choice(List<String> offered, List<String> accepted, String suffix) {
    return anyOf(
        List.of(new Json().with("enum", offered), words(accepted, suffix), ref("variable")));
  }

  static Json words(List<String> words, String suffix) {
    return text("^\\s*(" + inAnyCase(words) + ")" + suffix + "\\s*$");
  }

  /** JSON Schema's patterns have no flags. */
  static String inAnyCase(List<String> words) {
    return words.stream()
        .map(word -> word.chars().mapToObj(ValueSchemas::inAnyCase).collect(joining()))
        .collect(joining("|"));
  }

  private static String inAnyCase(int sign) {
    if (sign == '-') {
      return "[-_]";
    }
    return "["
        + Character.toString(sign)
        + (Character.isLowerCase(sign) ? Character.toString(Character.toUpperCase(sign)) : "")
        + "]";
  }

  static Json anyOf(List<Json> schemas) {
    return schemas.size() == 1 ? schemas.get(0) : new Json().with("anyOf", schemas);
  }

  static Json ref(String name) {
    return new Json().with("$ref", "#/definitions/" + name);
  }

  private static boolean isOfShape(String complaint) {
    return complaint.startsWith("must be a single value");
  }

  private static List<String> complaints(OptionType<?> type, Object value) {
    Findings findings = new Findings();
    type.parse(value, "", findings);
    return findings.problems().stream().map(Findings.Finding::message).toList();
  }

  private static Json scalar() {
    return new Json().with("type", List.of("string", "number", "boolean"));
  }

  private static Json text(String pattern) {
    return typed("string").with("pattern", pattern);
  }

  private static Json typed(String type) {
    return new Json().with("type", type);
  }
}
