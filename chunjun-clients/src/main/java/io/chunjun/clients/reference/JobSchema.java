package io.chunjun.clients.reference;

import io.chunjun.clients.job.DataWorks;
import io.chunjun.clients.job.Role;
import io.chunjun.clients.job.Settings;
import io.chunjun.clients.job.SideParameter;
import io.chunjun.clients.job.SyncFile;
import io.chunjun.core.connector.Connector;
import io.chunjun.core.json.Json;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.plugin.Connectors;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A JSON Schema (draft 7) of job files, from the options' declarations. It has their names, types
 * and choices, and leaves the rules between them to {@code check}.
 */
public final class JobSchema {
  private static final Option<String> DATASOURCE =
      Option.of(SideParameter.DATASOURCE, OptionType.TEXT, "The name of a data source.");

  private final Connectors connectors;
  private final Json definitions = new Json();
  private final ValueSchemas values = new ValueSchemas(this::objectOf);

  private JobSchema(Connectors connectors) {
    this.connectors = connectors;
  }

  public static String of(Connectors connectors) {
    return JobTemplate.pretty(new JobSchema(connectors).whole());
  }

  private Json whole() {
    for (Role role : Role.values()) {
      defineEnd(role);
    }
    return new Json()
        .with("$schema", "http://json-schema.org/draft-07/schema#")
        .with("title", "A ChunJun, DataX, Addax or DataWorks job")
        .with("if", having("steps"))
        .with("then", objectOf(DataWorks.CURRENT))
        .with(
            "else",
            when(having("configuration"), objectOf(DataWorks.OLD))
                .with(
                    "else",
                    when(having("sync"), objectOf(SyncFile.FILE))
                        .with("else", objectOf(Settings.FILE))))
        .with("definitions", ValueSchemas.define(definitions));
  }

  private Json objectOf(OptionSet options) {
    List<Json> conditions = new ArrayList<>(required(options));
    if (options.has("category")) {
      for (Role role : Role.values()) {
        conditions.add(when(matching("category", List.of(nameOf(role)), ""), ref(nameOf(role))));
      }
    } else if (options.has("transformSql")) {
      for (String name : connectors.transformerNames()) {
        Json parameter = objectOf(connectors.transformer(name).orElseThrow().options());
        conditions.add(when(matching("name", List.of(name), ""), member("parameter", parameter)));
      }
    }
    return properties(options).with("allOf", conditions.isEmpty() ? null : conditions);
  }

  private Json properties(OptionSet options) {
    Json properties = new Json();
    for (Option<?> option : options.options()) {
      Json schema = values.of(option);
      if (List.of("reader", "writer").contains(option.key()) && option.type().members() != null) {
        schema.with("allOf", List.of(ref(option.key())));
      }
      namesOf(option).forEach(name -> properties.with(name, schema));
    }
    return new Json()
        .with("type", "object")
        .with("properties", properties)
        .with("additionalProperties", false);
  }

  /** The connectors' names, and for each what its parameter has. */
  private void defineEnd(Role role) {
    List<Connector> offered = connectors.all().stream().filter(role::isOf).toList();
    String suffix = "(" + ValueSchemas.inAnyCase(role.suffixes()) + ")?";
    List<Json> cases = new ArrayList<>();
    Json names = new Json();
    for (Connector connector : offered) {
      definitions.with(role.pluginName(connector), parameter(role.options(connector)));
      List<Json> spellings =
          Stream.of("name", "stepType", "plugin")
              .map(key -> matching(key, namesOf(connector), suffix))
              .toList();
      // A DataWorks step's name is only a label.
      Json named =
          when(having("category"), spellings.get(1))
              .with("else", ValueSchemas.anyOf(List.of(spellings.get(0), spellings.get(2))));
      cases.add(when(named, member("parameter", ref(role.pluginName(connector)))));
    }
    List<String> known = offered.stream().flatMap(each -> namesOf(each).stream()).toList();
    Json bare = ValueSchemas.choice(offered.stream().map(Connector::name).toList(), known, suffix);
    names.with("stepType", bare).with("plugin", bare);
    Json plugin =
        ValueSchemas.choice(offered.stream().map(role::pluginName).toList(), known, suffix);
    cases.add(new Json().with("if", having("category")).with("else", member("name", plugin)));
    definitions.with(nameOf(role), new Json().with("properties", names).with("allOf", cases));
  }

  /** A data source can stand for any option, and DataWorks has a connection's in the parameter. */
  private Json parameter(OptionSet declared) {
    Optional<OptionSet> connection = SideParameter.connectionOf(declared);
    OptionSet shared = DataWorks.REMARKS.and(DATASOURCE);
    List<Option<?>> options = new ArrayList<>();
    for (Option<?> option : declared.options()) {
      if (connection.isPresent() && option.key().equals(SideParameter.CONNECTION)) {
        OptionSet members =
            new OptionSet(
                connection.get().and(shared).options().stream()
                    .<Option<?>>map(each -> isRequired(each) ? each.optional() : each)
                    .toList(),
                List.of());
        options.add(
            Option.of(option.key(), OptionType.listOf(OptionType.object(members)), option.help()));
      } else {
        options.add(option);
      }
    }
    connection.orElse(OptionSet.of()).and(shared).options().stream()
        .filter(option -> !declared.has(option.key()))
        .forEach(options::add);
    List<Json> needed = required(declared);
    Json schema = properties(new OptionSet(options, List.of()));
    List<Json> instead =
        Stream.concat(
                Stream.of(DATASOURCE.key()), connection.map(c -> SideParameter.JDBC_URL).stream())
            .map(JobSchema::having)
            .toList();
    return needed.isEmpty()
        ? schema
        : schema
            .with("if", ValueSchemas.anyOf(instead))
            .with("else", new Json().with("allOf", needed));
  }

  private static List<Json> required(OptionSet options) {
    return options.options().stream()
        .filter(JobSchema::isRequired)
        .map(option -> ValueSchemas.anyOf(namesOf(option).map(JobSchema::having).toList()))
        .toList();
  }

  private static boolean isRequired(Option<?> option) {
    return option.use() == Option.Use.REQUIRED;
  }

  private static Stream<String> namesOf(Option<?> option) {
    return Stream.concat(Stream.of(option.key()), option.aliases().stream());
  }

  private static List<String> namesOf(Connector connector) {
    return Stream.concat(Stream.of(connector.name()), connector.aliases().stream()).toList();
  }

  private static String nameOf(Role role) {
    return OptionType.spelling(role.name());
  }

  private static Json matching(String key, List<String> words, String suffix) {
    return member(key, ValueSchemas.words(words, suffix)).with("required", List.of(key));
  }

  private static Json member(String key, Json schema) {
    return new Json().with("properties", new Json().with(key, schema));
  }

  private static Json having(String key) {
    return new Json().with("required", List.of(key));
  }

  private static Json when(Json condition, Json then) {
    return new Json().with("if", condition).with("then", then);
  }

  private static Json ref(String name) {
    return ValueSchemas.ref(name);
  }
}
