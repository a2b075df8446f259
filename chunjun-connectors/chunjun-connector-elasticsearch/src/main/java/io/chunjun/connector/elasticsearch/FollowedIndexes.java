package io.chunjun.connector.elasticsearch;

import static java.util.stream.Collectors.toSet;

import io.chunjun.core.connector.Ledger;
import io.chunjun.core.error.JobFailedException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Creates the indexes of a log's tables, and notes in the ledger which they are. A server makes a
 * deleted index anew for the next write, and it would then lack all earlier rows.
 */
final class FollowedIndexes {
  /**
   * A field keeps its first type, so no text may pass for a date, and a later type must be kept.
   */
  private static final Map<String, Object> DEFINITION =
      Map.of(
          "settings", Map.of("mapping.ignore_malformed", true),
          "mappings",
              Map.of(
                  "date_detection",
                  false,
                  "dynamic_templates",
                  List.of(
                      Map.of(
                          "fractions",
                          Map.of(
                              "match_mapping_type",
                              "double",
                              "mapping",
                              Map.of("type", "double"))))));

  private final Rest rest;
  private final IndexNames names;
  private final IndexEntries ledger;
  private final Map<String, String> uuids = new HashMap<>();
  private final Set<String> unchecked = new HashSet<>();

  FollowedIndexes(Rest rest, IndexNames names) {
    this.rest = rest;
    this.names = names;
    this.ledger = new IndexEntries(rest);
  }

  /** It comes before each write. */
  void use(String index) {
    if (unchecked.add(index) && !uuids.containsKey(index)) {
      ledger
          .get(keyOf(index))
          .ifPresentOrElse(noted -> uuids.put(index, noted.text()), () -> begin(index));
    }
  }

  /** For a table that has no rows at this point, so that any index will do. */
  void begin(String index) {
    rest.create(index, DEFINITION).orThrow("create " + index);
    String uuid = uuidsOf(index).stream().findFirst().orElse("");
    store(keyOf(index), Optional.of(new Ledger.Entry(1, uuid)));
    uuids.put(index, uuid);
  }

  /** Throws unless all that was written since the last call went into the noted indexes. */
  void check() {
    Set<String> present = unchecked.isEmpty() ? Set.of() : uuidsOf(names.pattern());
    for (String index : unchecked) {
      if (!present.contains(uuids.get(index))) {
        throw new JobFailedException(
            "The index "
                + index
                + " has gone with its rows since the run began.\nDelete "
                + names.pattern()
                + ", and start again with --fresh.");
      }
    }
    unchecked.clear();
  }

  /** For a new run. */
  void forget() {
    ledger.read(keyOf("")).keySet().forEach(key -> store(key, Optional.empty()));
  }

  private String keyOf(String index) {
    return "indexes " + names.given() + " " + index;
  }

  private void store(String key, Optional<Ledger.Entry> entry) {
    boolean isStored = false;
    while (!isStored) {
      isStored = ledger.change(Map.of(), Map.of(key, entry));
    }
  }

  private Set<String> uuidsOf(String pattern) {
    return rest
        .get(Rest.pathOf(pattern) + "/_settings/index.uuid")
        .orThrow("read the settings of " + pattern)
        .members()
        .values()
        .stream()
        .map(each -> new Part(each).at("settings", "index", "uuid").text())
        .collect(toSet());
  }
}
