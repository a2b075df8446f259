package io.chunjun.clients.job;

import static java.util.stream.Collectors.joining;

import io.chunjun.core.connector.Connector;
import io.chunjun.core.error.Suggestions;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.plugin.Connectors;
import java.util.List;
import java.util.Optional;

/** The two ends of a job, and how job files name a connector at each. */
public enum Role {
  READER("reader", "source"),
  WRITER("writer", "sink");

  private final String suffix;
  private final String otherSuffix;

  Role(String suffix, String otherSuffix) {
    this.suffix = suffix;
    this.otherSuffix = otherSuffix;
  }

  public String pluginName(Connector connector) {
    return connector.name() + suffix;
  }

  public List<String> suffixes() {
    return List.of(suffix, otherSuffix);
  }

  public OptionSet options(Connector connector) {
    return this == READER ? connector.readerOptions() : connector.writerOptions();
  }

  /** Whether the connector has this end. */
  public boolean isOf(Connector connector) {
    return this == READER || connector.writes();
  }

  /** The connector of a name, with or without this end's suffix. */
  public Optional<Connector> find(Connectors connectors, String name) {
    return connectors.named(withoutSuffix(name)).filter(this::isOf);
  }

  /** What to say of a name that {@link #find} does not know. */
  public String unknown(Connectors connectors, String name) {
    // A shared suffix would make any two names look alike.
    String bare = withoutSuffix(name);
    boolean isBare = bare.length() < name.length();
    List<Connector> offered = connectors.all().stream().filter(this::isOf).toList();
    if (connectors.named(bare).isPresent()) {
      return "the connector "
          + bare
          + " only reads. The writers are "
          + offered.stream().map(this::pluginName).collect(joining(", "))
          + ".";
    }
    List<String> names = offered.stream().map(c -> isBare ? c.name() : pluginName(c)).toList();
    return "there is no " + suffix + " \"" + name + "\". " + Suggestions.offer(bare, names);
  }

  private String withoutSuffix(String name) {
    return name.strip().replaceFirst("(?i)(" + suffix + "|" + otherSuffix + ")$", "");
  }
}
