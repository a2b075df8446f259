package io.chunjun.clients.job;

import io.chunjun.core.connector.Connector;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.JobDialect;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.Options;
import io.chunjun.core.plugin.Connectors;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the connector of a job's reader or writer, and checks its options. */
public record Sides(
    Connectors connectors,
    DataSources sources,
    DialectSigns.Verdict dialect,
    boolean isScript,
    Findings findings) {

  /** A reader or writer outside any job. Its findings' paths start with "parameter". */
  public static Optional<Job.Side> alone(
      Role role,
      Map<String, Object> parameter,
      Connectors connectors,
      DataSources sources,
      Findings findings) {
    Options side =
        OptionSet.of(Settings.PLUGIN.optional(), Settings.PARAMETER)
            .parse(Map.of(Settings.PARAMETER.key(), parameter), "", findings);
    return new Sides(
            connectors,
            sources,
            new DialectSigns.Verdict(Optional.empty(), Optional.empty()),
            false,
            findings)
        .read(role, side)
        .filter(read -> findings.problemCount() == 0);
  }

  Optional<Job.Side> read(Role role, Options side) {
    String path = side.path(Settings.PARAMETER);
    if (!(side.get(Settings.PARAMETER) instanceof Map<?, ?> given)) {
      findings.problem(path, "must be an object, in braces.");
      return Optional.empty();
    }
    int earlierProblems = findings.problemCount();
    SideParameter parameter = new SideParameter(given, path, sources, connectors, findings);
    if (findings.problemCount() > earlierProblems) {
      // Without its data source, all that this would have set would be missed too.
      side.find(Settings.PLUGIN).ifPresent(name -> named(role, side, name));
      return Optional.empty();
    }
    try {
      return connector(role, side, parameter)
          .map(
              connector -> {
                Map<Object, Object> members = new LinkedHashMap<>();
                if (isScript) {
                  parameter.dropRemarks(role.options(connector));
                }
                boolean isFilled =
                    isScript
                        || given.containsKey(SideParameter.DATASOURCE)
                        || parameter.firstSource().isPresent();
                members.putAll(isFilled ? parameter.filled(connector, role) : given);
                side.find(Settings.SEMANTIC)
                    .ifPresent(value -> members.putIfAbsent(Settings.SEMANTIC.key(), value));
                return checked(role, connector, members, path);
              });
    } catch (RefusedException e) {
      findings.problem(path, String.valueOf(e.getMessage()));
      return Optional.empty();
    }
  }

  private Optional<Connector> connector(Role role, Options side, SideParameter parameter) {
    Optional<String> name =
        side.find(Settings.PLUGIN)
            .or(() -> parameter.firstSource().map(source -> source.connector(connectors).name()));
    if (name.isEmpty()) {
      findings.problem(
          isScript ? side.path() : side.path(Settings.PLUGIN),
          (isScript ? "names no connector." : "is missing.")
              + " Name one, or a datasource in the parameter.");
    }
    return name.flatMap(plugin -> named(role, side, plugin));
  }

  private Optional<Connector> named(Role role, Options side, String name) {
    Optional<Connector> found = role.find(connectors, name);
    if (found.isEmpty()) {
      findings.problem(
          side.isSet(Settings.PLUGIN) ? side.path(Settings.PLUGIN) : side.path(),
          role.unknown(connectors, name));
    }
    return found;
  }

  private Job.Side checked(Role role, Connector connector, Map<Object, Object> given, String path) {
    OptionSet declared = role.options(connector);
    int earlierProblems = findings.problemCount();
    refuseEncrypted(given, path);
    refuseEmptyColumns(given, path);
    addDialect(declared, given, path);
    Options options = declared.parse(given, path, findings);
    if (findings.problemCount() == earlierProblems && role == Role.READER) {
      connector.checkReader(options, findings);
    } else if (findings.problemCount() == earlierProblems) {
      connector.checkWriter(options, findings);
    }
    connectors.use(connector, options);
    return new Job.Side(connector, options);
  }

  /** DataX marks an encrypted value by a star before its key. */
  private void refuseEncrypted(Map<Object, Object> given, String path) {
    for (Object key : given.keySet().stream().filter(k -> k.toString().startsWith("*")).toList()) {
      findings.problem(path + "." + key, "is encrypted, which is not supported. " + Settings.PLAIN);
      given.remove(key);
    }
  }

  /** A list leaves out what is not set, which would move the later columns. */
  private void refuseEmptyColumns(Map<Object, Object> given, String path) {
    if (given.get("column") instanceof List<?> columns && !Trees.elements(columns).isEmpty()) {
      for (int i = 0; i < columns.size(); i++) {
        if (Trees.elements(columns.get(i)).isEmpty()) {
          findings.problem(
              path + ".column[" + i + "]",
              "is empty. Remove it or, for SQL's NULL, write \"null\" in quotes.");
        }
      }
    }
  }

  private void addDialect(OptionSet declared, Map<Object, Object> given, String path) {
    String key = JobDialect.OPTION.key();
    if (!declared.options().contains(JobDialect.OPTION) || Trees.has(given, key)) {
      return;
    }
    dialect.dialect().ifPresent(known -> given.put(key, known.name()));
    // A wrong guess would have a job replace the files of a whole folder.
    if (Trees.has(given, "fileName")) {
      dialect
          .doubt()
          .ifPresent(
              doubt ->
                  findings.problem(
                      path + ".fileName", "is a folder in ChunJun, and else a prefix. " + doubt));
    }
  }
}
