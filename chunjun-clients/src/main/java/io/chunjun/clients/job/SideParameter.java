package io.chunjun.clients.job;

import static java.util.Objects.requireNonNull;

import io.chunjun.clients.sync.DatabaseUrl;
import io.chunjun.core.connector.Connector;
import io.chunjun.core.connector.DatabaseAccess;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.Placed;
import io.chunjun.core.plugin.Connectors;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A reader's or writer's parameter, filled in from the data sources that it names. A job cannot
 * override what a data source sets.
 */
public final class SideParameter {
  public static final String DATASOURCE = "datasource";
  public static final String CONNECTION = "connection";
  public static final String JDBC_URL = "jdbcUrl";

  private static final Pattern SERVER =
      Pattern.compile("[\\w:]+://([\\w.-]+)(?::(\\d+))?(?:/[^?;@]*)?");

  /** The parameter itself or one of its connections. */
  private record Part(String path, Map<String, Object> members, Optional<DataSource> source) {}

  private final Connectors connectors;
  private final DataSources sources;
  private final Findings findings;
  private final Part top;
  private final List<Part> connections = new ArrayList<>();

  SideParameter(
      Map<?, ?> given, String path, DataSources sources, Connectors connectors, Findings findings) {
    this.sources = sources;
    this.connectors = connectors;
    this.findings = findings;
    this.top = part(given, path);
    Object listed = given.get(CONNECTION);
    if (listed instanceof List<?> items && items.stream().allMatch(Map.class::isInstance)) {
      for (Object item : items) {
        connections.add(part(item, path + "." + CONNECTION + "[" + connections.size() + "]"));
      }
    } else if (listed instanceof Map) {
      connections.add(part(listed, path + "." + CONNECTION));
    }
  }

  /** The options of each connection, if these are a database's. */
  public static Optional<OptionSet> connectionOf(OptionSet options) {
    return options.options().stream()
        .filter(option -> option.key().equals(CONNECTION))
        .flatMap(option -> Stream.ofNullable(option.type().members()))
        .filter(members -> members.has(JDBC_URL))
        .findFirst();
  }

  Optional<DataSource> firstSource() {
    return Stream.concat(connections.stream(), Stream.of(top))
        .flatMap(part -> part.source.stream())
        .findFirst();
  }

  /** Takes out what DataWorks' console adds, unless the connector reads it. */
  void dropRemarks(OptionSet options) {
    for (Part part : Stream.concat(Stream.of(top), connections.stream()).toList()) {
      for (Option<?> remark : DataWorks.REMARKS.options()) {
        if (part.members.containsKey(remark.key()) && !options.has(remark.key())) {
          DataWorks.REMARKS.parse(
              Map.of(remark.key(), part.members.remove(remark.key())), part.path, findings);
        }
      }
    }
  }

  /** In the form that the connector declares. */
  Map<String, Object> filled(Connector connector, Role role) {
    OptionSet options = role.options(connector);
    Optional<OptionSet> ofConnection = connectionOf(options);
    if (ofConnection.isPresent()) {
      fillConnections(connector, options, ofConnection.get());
    } else {
      List<Part> naming =
          Stream.concat(Stream.of(top), connections.stream())
              .filter(part -> part.source.isPresent())
              .toList();
      naming.forEach(part -> fillFlat(connector, options, part));
    }
    if (connections.size() == 1) {
      Part only = connections.get(0);
      top.members.put(CONNECTION, new Placed(only.path, only.members));
      if (only.members.isEmpty() && ofConnection.isEmpty()) {
        top.members.remove(CONNECTION);
      }
    } else if (!connections.isEmpty()) {
      top.members.put(CONNECTION, connections.stream().map(Part::members).toList());
    }
    return top.members;
  }

  private Part part(Object given, String path) {
    Map<String, Object> members = Trees.members(given);
    List<Object> names = Trees.elements(members.remove(DATASOURCE));
    try {
      if (names.size() > 1) {
        throw new RefusedException("must be one name. Give each data source its own connection.");
      }
      return new Part(
          path, members, names.stream().findFirst().map(n -> sources.named(n.toString().strip())));
    } catch (RefusedException e) {
      findings.problem(path + "." + DATASOURCE, String.valueOf(e.getMessage()));
      return new Part(path, members, Optional.empty());
    }
  }

  private void fillConnections(Connector connector, OptionSet options, OptionSet ofConnection) {
    if (connections.isEmpty() && Trees.elements(top.members.get(CONNECTION)).isEmpty()) {
      connections.add(new Part(top.path, new LinkedHashMap<>(), Optional.empty()));
    }
    for (String key : List.copyOf(top.members.keySet())) {
      if (ofConnection.has(key) && !options.has(key)) {
        Placed value = new Placed(top.path + "." + key, requireNonNull(top.members.remove(key)));
        connections.forEach(connection -> put(connection, key, value));
      }
    }
    Set<Map<String, Object>> shared = new HashSet<>();
    for (Part connection : connections) {
      Part naming = connection.source.isPresent() ? connection : top;
      Map<String, Object> forAll = new LinkedHashMap<>();
      if (naming.source.isPresent()) {
        DataSource source = naming.source.get();
        addressOf(source, JDBC_URL)
            .forEach((key, value) -> putLogin(connection, key, placed(naming, key, value)));
        optionsOf(source, connector, options)
            .forEach(
                (key, value) -> {
                  if (ofConnection.has(key)) {
                    put(connection, key, placed(naming, "options." + key, value));
                  } else {
                    forAll.put(key, value);
                    put(top, key, placed(naming, "options." + key, value));
                  }
                });
      }
      shared.add(forAll);
    }
    if (shared.size() > 1) {
      findings.problem(
          top.path + "." + CONNECTION,
          "has data sources with different options, which would apply to all. Split the job.");
    }
    if (top.source.isPresent()
        && connections.stream()
            .allMatch(c -> c.source.filter(s -> !s.equals(top.source.get())).isPresent())) {
      findings.note(top.path + "." + DATASOURCE, "has no effect. Each connection names its own.");
    }
  }

  private void fillFlat(Connector connector, OptionSet options, Part naming) {
    DataSource source = naming.source.orElseThrow();
    Map<String, String> address = addressOf(source, options.has(JDBC_URL) ? JDBC_URL : "url");
    Matcher server = SERVER.matcher(address.getOrDefault("url", ""));
    if (!options.has("url") && options.has("host") && server.matches()) {
      findings.note(
          naming.path + "." + DATASOURCE,
          "only the host and the port of its url count for " + connector.name() + ".");
      address.remove("url");
      address.put("host", server.group(1));
      Optional.ofNullable(server.group(2)).ifPresent(port -> address.put("port", port));
    }
    address.forEach(
        (key, value) -> {
          if (options.has(key)) {
            put(top, key, placed(naming, key, value));
          } else {
            findings.problem(
                placed(naming, key, value).path(),
                connector.name() + " has no such option. Put its own under options.");
          }
        });
    optionsOf(source, connector, options)
        .forEach((key, value) -> put(top, key, placed(naming, "options." + key, value)));
  }

  private static Map<String, Object> optionsOf(
      DataSource source, Connector connector, OptionSet own) {
    return DatabaseUrl.ofOneEnd(
        source.options(), own, connector.readerOptions().and(connector.writerOptions()));
  }

  private Map<String, String> addressOf(DataSource source, String urlKey) {
    DatabaseAccess.Address address =
        urlKey.equals(JDBC_URL)
            ? source.database(null, connectors).address()
            : new DatabaseAccess.Address(
                Optional.ofNullable(source.url()).orElse(""), source.username(), source.password());
    Map<String, String> values = new LinkedHashMap<>();
    values.put(urlKey, address.url());
    values.put("username", Optional.ofNullable(address.user()).orElse(""));
    values.put("password", Optional.ofNullable(address.password()).orElse(""));
    values.values().removeIf(String::isEmpty);
    return values;
  }

  /** A connection's login would silently win over the parameter's. */
  private void putLogin(Part connection, String key, Placed value) {
    put(connection, key, value);
    if (connections.size() == 1 && top.members.containsKey(key)) {
      put(top, key, value);
    }
  }

  private void put(Part into, String key, Placed value) {
    Object there = into.members.get(key);
    Object old = there instanceof Placed placed ? placed.value() : there;
    if (Trees.elements(old).isEmpty()) {
      into.members.put(key, value);
    } else if (old instanceof Map && value.value() instanceof Map) {
      Map<String, Object> merged = Trees.members(old);
      Trees.members(value.value())
          .forEach(
              (name, member) -> {
                if (!isSame(merged.getOrDefault(name, member), member)) {
                  contradiction(into.path + "." + key + "." + name, value);
                }
                merged.put(name, member);
              });
      into.members.put(key, merged);
    } else if (old != null
        && !Trees.elements(value.value()).isEmpty()
        && !isSame(old, value.value())) {
      contradiction(there instanceof Placed placed ? placed.path() : into.path + "." + key, value);
    }
  }

  private void contradiction(String path, Placed other) {
    findings.problem(path, "contradicts " + other.path() + ". Keep one of the two.");
  }

  private static boolean isSame(Object one, Object other) {
    return Trees.elements(one).toString().equals(Trees.elements(other).toString());
  }

  private static Placed placed(Part naming, String key, Object value) {
    return new Placed(
        naming.path + "." + DATASOURCE + "[" + naming.source.orElseThrow().name() + "]." + key,
        value);
  }
}
