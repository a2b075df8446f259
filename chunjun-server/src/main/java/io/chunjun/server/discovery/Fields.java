package io.chunjun.server.discovery;

import io.chunjun.clients.job.SideParameter;
import io.chunjun.core.connector.Capability;
import io.chunjun.core.connector.Connector;
import io.chunjun.core.connector.DatabaseAccess;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Rule;
import io.chunjun.core.option.SqlSettings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns options' declarations into the fields of forms. */
final class Fields {
  private static final String LIST = "list of ";
  private static final List<String> OF_DATABASES = List.of("url", "username", "password");

  private Fields() {}

  static Forms.Described describe(Connector connector) {
    boolean isDatabase = Reach.isDatabase(connector);
    return new Forms.Described(
        connector.name(),
        connector.summary(),
        connector.capabilities().stream().sorted().map(Capability::phrase).toList(),
        isDatabase,
        connector.writes(),
        isDatabase ? ofDatabase(connector) : ofOther(connector),
        form(connector.readerOptions()),
        form(connector.writerOptions()));
  }

  static void addSecretNames(OptionSet options, Set<String> names) {
    SqlSettings.names(options)
        .forEach(
            (name, option) -> {
              if (isSecret(option.type())) {
                names.add(name);
              }
            });
    for (Option<?> option : options.options()) {
      if (isSecret(option.type())) {
        names.add(option.key());
        names.addAll(option.aliases());
      }
      Optional.ofNullable(option.type().members())
          .ifPresent(members -> addSecretNames(members, names));
    }
  }

  /** Its address and login come before the options that a sync takes. */
  private static Forms.Form ofDatabase(Connector connector) {
    DatabaseAccess access = connector.databases().orElseThrow();
    OptionSet address =
        OptionSet.of(
            Option.of(
                    OF_DATABASES.get(0),
                    OptionType.URL_TEXT,
                    "SCHEME://host:port/database, SCHEME:path for a file, or a JDBC URL.")
                .withExample(exampleUrl(connector))
                .required(),
            Option.of(OF_DATABASES.get(1), OptionType.TEXT, "The user to log in as."),
            Option.of(OF_DATABASES.get(2), OptionType.SECRET, "The user's password."));
    return form(
        address.and(access.sourceOptions()).and(access.targetOptions()),
        option -> OF_DATABASES.contains(option.key()),
        true);
  }

  private static String exampleUrl(Connector connector) {
    return SideParameter.connectionOf(connector.readerOptions()).stream()
        .flatMap(connection -> connection.options().stream())
        .filter(option -> option.key().equals(SideParameter.JDBC_URL))
        .map(Fields::example)
        .findFirst()
        .orElse("");
  }

  private static String example(Option<?> option) {
    return scalar(
        option.example() instanceof List<?> items && !items.isEmpty()
            ? items.get(0)
            : option.example());
  }

  /** A job can add what its data source leaves out, so nothing is required here. */
  private static Forms.Form ofOther(Connector connector) {
    OptionSet reader = connector.readerOptions();
    OptionSet both = connector.writes() ? reader.and(connector.writerOptions()) : reader;
    return form(both, option -> isLeading(option, both) && option.type().members() == null, false);
  }

  private static Forms.Form form(OptionSet options) {
    return form(options, option -> isLeading(option, options), true);
  }

  private static Forms.Form form(
      OptionSet options, Predicate<Option<?>> isLeading, boolean requires) {
    Map<String, Forms.Field> fields = new LinkedHashMap<>();
    options.options().stream()
        .filter(
            option -> option.use() == Option.Use.OPTIONAL || option.use() == Option.Use.REQUIRED)
        .forEach(
            option ->
                fields.putIfAbsent(option.key(), field(option, isLeading.test(option), requires)));
    return new Forms.Form(
        List.copyOf(fields.values()),
        options.rules().stream().map(Fields::condition).distinct().toList());
  }

  private static boolean isLeading(Option<?> option, OptionSet all) {
    return option.use() == Option.Use.REQUIRED
        || option.example() != null
        || OF_DATABASES.contains(option.key())
        || all.rules().stream()
            .anyMatch(rule -> rule instanceof Rule.AnyOf any && any.options().contains(option));
  }

  private static Forms.Field field(Option<?> option, boolean isLeading, boolean requires) {
    String description = option.type().description();
    boolean isList = description.startsWith(LIST);
    String single = isList ? description.substring(LIST.length()) : description;
    Forms.Control control = control(option.type(), single);
    Object usual = option.defaultValue();
    return new Forms.Field(
        option.key(),
        control,
        isList,
        description,
        option.help(),
        usual instanceof Enum<?> choice ? OptionType.spelling(choice.name()) : scalar(usual),
        example(option),
        requires && option.use() == Option.Use.REQUIRED,
        isLeading,
        control == Forms.Control.CHOICE ? List.of(single.split(", ")) : List.of(),
        Optional.ofNullable(option.type().members()).map(Fields::form).orElse(null));
  }

  private static Forms.Control control(OptionType<?> type, String single) {
    if (type.members() != null) {
      return Forms.Control.OBJECT;
    } else if (isSecret(type)) {
      return Forms.Control.SECRET;
    } else if (single.equals(OptionType.BOOLEAN.description())) {
      return Forms.Control.BOOLEAN;
    } else if (single.equals(OptionType.textMap().description())) {
      return Forms.Control.MAP;
    } else if (single.equals(OptionType.ANY.description())) {
      return Forms.Control.JSON;
    } else if (single.startsWith("whole number")) {
      return Forms.Control.NUMBER;
    }
    return single.matches("[\\w-]+(, [\\w-]+)+") && single.equals(type.description())
        ? Forms.Control.CHOICE
        : Forms.Control.TEXT;
  }

  private static boolean isSecret(OptionType<?> type) {
    return type.description().endsWith(OptionType.SECRET.description());
  }

  private static String scalar(@Nullable Object value) {
    return value instanceof String || value instanceof Number || value instanceof Boolean
        ? value.toString()
        : "";
  }

  private static Forms.Condition condition(Rule rule) {
    if (rule instanceof Rule.Needs needs) {
      return condition(Forms.Condition.Kind.NEEDS, List.of(needs.option(), needs.needed()), rule);
    }
    return rule instanceof Rule.AnyOf any
        ? condition(Forms.Condition.Kind.ANY_OF, any.options(), rule)
        : condition(Forms.Condition.Kind.EXCLUSIVE, ((Rule.Exclusive) rule).options(), rule);
  }

  private static Forms.Condition condition(
      Forms.Condition.Kind kind, List<Option<?>> options, Rule rule) {
    return new Forms.Condition(kind, options.stream().map(Option::key).toList(), rule.describe());
  }
}
