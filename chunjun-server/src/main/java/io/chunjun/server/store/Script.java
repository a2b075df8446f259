package io.chunjun.server.store;

import io.chunjun.core.option.OptionType;
import io.chunjun.server.Wire;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * All that a command needs of a job.
 *
 * @param secrets the variables that are never shown
 * @param local whether it stays off the server's Flink cluster
 * @param ofRun the variables of one run, which win over the job's
 */
public record Script(
    Format format,
    String text,
    Map<String, String> variables,
    Map<String, String> secrets,
    boolean local,
    Map<String, String> ofRun) {
  public Script(
      Format format,
      String text,
      Map<String, String> variables,
      Map<String, String> secrets,
      boolean local) {
    this(format, text, variables, secrets, local, Map.of());
  }

  /** The endings of job files. */
  public enum Format {
    JSON,
    YAML,
    SQL
  }

  public String fileFor(String job) {
    return job + "." + OptionType.spelling(format.name());
  }

  /** As a value of {@code -p}; empty if there are none. */
  public String parameters() {
    return values().isEmpty() ? "" : Wire.write(values());
  }

  /** The values of secret variables, and of those whose names say so. */
  public List<String> masked() {
    SecretNames names = new SecretNames(Set.of());
    return values().entrySet().stream()
        .filter(each -> secrets.containsKey(each.getKey()) || names.has(each.getKey()))
        .map(Map.Entry::getValue)
        .toList();
  }

  public Script with(Map<String, String> values) {
    return new Script(format, text, variables, secrets, local, values);
  }

  @Override
  public String toString() {
    return "a job in " + format;
  }

  private Map<String, String> values() {
    Map<String, String> all = new TreeMap<>(variables);
    all.putAll(secrets);
    all.putAll(ofRun);
    return all;
  }
}
