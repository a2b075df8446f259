package io.chunjun.connector.flinkcdc;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Secrets;
import io.chunjun.core.error.Suggestions;
import io.chunjun.core.fit.FitPolicy;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.factories.DynamicTableFactory;

/** A table's options under Flink CDC's names, less those with which it would lose something. */
final class WithClause {
  static final ConfigOption<Boolean> ROUND =
      ConfigOptions.key("round").booleanType().defaultValue(false);
  static final ConfigOption<Boolean> ZERO_DATE_AS_NULL =
      ConfigOptions.key("zero-date-as-null").booleanType().defaultValue(false);
  static final String DEBEZIUM = "debezium.";

  private static final String SKIPPED = DEBEZIUM + "skipped.operations";

  /** Debezium's other settings can hide rows, columns or errors, or change values. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "database\\.ssl.*|database\\.allowPublicKeyRetrieval|max\\.(batch|queue)\\.size.*|poll\\.interval\\.ms"
              + "|connect\\.(keep\\.alive|timeout).*|heartbeat\\.action\\.query|publication\\.name"
              + "|snapshot\\.locking\\.mode|status\\.update\\.interval\\.ms|slot\\.(max\\.retries|retry.*)");

  /** With these Debezium goes on after what it does not understand. */
  private static final Map<String, String> STRICT =
      Map.of(
          "database.history.skip.unparseable.ddl", "false",
          "event.processing.failure.handling.mode", "fail",
          "event.deserialization.failure.handling.mode", "fail",
          "inconsistent.schema.handling.mode", "fail");

  private final DynamicTableFactory.Context context;
  private final Map<String, String> given;
  private final Configuration options;

  /** Refuses a key that is neither known nor has one of the prefixes. */
  WithClause(DynamicTableFactory factory, DynamicTableFactory.Context context, String... prefixes) {
    this.context = context;
    this.given = context.getCatalogTable().getOptions();
    this.options = Configuration.fromMap(given);
    Maps.filterKeys(given, Secrets::isSecretName).values().forEach(Secrets::register);
    Set<String> known = new TreeSet<>(List.of("connector"));
    for (ConfigOption<?> option :
        Sets.union(factory.requiredOptions(), factory.optionalOptions())) {
      known.add(option.key());
      option.fallbackKeys().forEach(old -> known.add(old.getKey()));
    }
    for (String key : given.keySet()) {
      if (!known.contains(key) && Stream.of(prefixes).noneMatch(key::startsWith)) {
        throw refusal(key, "unknown option. " + Suggestions.offer(key, known));
      }
    }
    for (ConfigOption<?> option : factory.requiredOptions()) {
      if (!given.containsKey(option.key())) {
        throw refusal(option.key(), "is required.");
      }
    }
  }

  <T> T get(ConfigOption<T> option) {
    return options.get(option);
  }

  <T> Optional<T> find(ConfigOption<T> option) {
    return options.getOptional(option);
  }

  /** Refuses any value but this one. */
  void fix(String key, String value, String reason) {
    if (!given.getOrDefault(key, value).equalsIgnoreCase(value)) {
      throw refusal(key, "must be '" + value + "', or left out. " + reason);
    }
  }

  /** The options with this prefix, without it. */
  Properties under(String prefix) {
    Properties found = new Properties();
    given.forEach(
        (key, value) -> {
          if (key.startsWith(prefix)) {
            found.setProperty(key.substring(prefix.length()), value);
          }
        });
    return found;
  }

  /** The user's harmless settings for Debezium, and those that it must have. */
  Properties debezium(Map<String, String> needed, Origin origin) {
    Map<String, String> fixed = new HashMap<>(STRICT);
    fixed.putAll(needed);
    Properties all = under(DEBEZIUM);
    if (skipsTruncates()) {
      all.remove(SKIPPED.substring(DEBEZIUM.length()));
    }
    for (String key : all.stringPropertyNames()) {
      if (!HARMLESS.matcher(key).matches()
          && !all.getProperty(key).equalsIgnoreCase(fixed.get(key))) {
        throw refusal(
            DEBEZIUM + key,
            "could make Flink CDC lose rows or change values without an error. Remove it."
                + " Otherwise: "
                + origin.instead());
      }
    }
    all.putAll(fixed);
    return all;
  }

  boolean skipsTruncates() {
    return "t".equals(given.get(SKIPPED));
  }

  /** The zone is the server's as the table names it, or else the job's. */
  FitPolicy policy() {
    String zone =
        given.getOrDefault(
            "server-time-zone", context.getConfiguration().get(TableConfigOptions.LOCAL_TIME_ZONE));
    return new FitPolicy(
        get(ROUND),
        get(ZERO_DATE_AS_NULL),
        false,
        false,
        zone.equals("default") ? null : ZoneId.of(zone));
  }

  RefusedException refusal(String key, String problem) {
    return new RefusedException(
        context.getObjectIdentifier().getObjectName() + "." + key + ": " + problem);
  }

  /** The options that both of Flink CDC's connectors have, and that must not be set otherwise. */
  void fixShared(Origin origin) {
    fix(
        "scan.incremental.snapshot.enabled",
        "true",
        "The older source does not run on this Flink.");
    fix(
        "scan.incremental.snapshot.backfill.skip",
        "true",
        "The changes since the first chunk are replayed instead.");
    fix("scan.newly-added-table.enabled", "false", "To add tables: " + origin.instead());
  }
}
