package io.chunjun.connector.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.chunjun.connector.documents.read.Finder;
import io.chunjun.connector.documents.read.Origin;
import io.chunjun.connector.queue.format.Tree;
import io.chunjun.connector.queue.format.UndecodableException;
import io.chunjun.connector.queue.net.Outages;
import io.chunjun.core.fit.MisfitException;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The documents that a job reads.
 *
 * @param query the JSON of a clause
 */
record IndexOrigin(Cluster cluster, String index, String query, long pageSize, String keptFor)
    implements Origin {
  static final String ID = "_id";
  static final String INDEX = "_index";
  static final String ROUTING = "_routing";

  private static final String ALL = "{\"match_all\":{}}";

  private static final Option<Object> QUERY =
      Option.of(
              "query",
              OptionType.ANY,
              "A clause such as {\"term\": {\"state\": 1}}, or its text. It can be wrapped as"
                  + " {\"query\": ...}.")
          .alsoNamed("search")
          .inSql("search-query");

  private static final Option<Long> PAGE =
      Option.of("batchSize", OptionType.wholeNumber(1, 10_000), "The documents in each page.")
          .withDefault(1_000L);

  private static final Option<String> KEPT_FOR =
      Option.of(
              "scroll",
              OptionType.scalar("time such as 10m", IndexOrigin::time),
              "How long the server keeps a search between two pages.")
          .withDefault("10m");

  static final OptionSet OPTIONS = OptionSet.of(QUERY, PAGE, KEPT_FOR);

  static IndexOrigin of(Options options) {
    return new IndexOrigin(
        Cluster.of(options),
        options.get(Cluster.INDEX),
        options.find(QUERY).flatMap(IndexOrigin::clause).orElse(ALL),
        options.get(PAGE),
        options.get(KEPT_FOR));
  }

  static IndexOrigin whole(Cluster cluster, String index) {
    return new IndexOrigin(
        cluster,
        index,
        ALL,
        requireNonNull(PAGE.defaultValue()),
        requireNonNull(KEPT_FOR.defaultValue()));
  }

  static void check(Options options, Findings findings) {
    if (options.find(QUERY).filter(given -> clause(given).isEmpty()).isPresent()) {
      findings.problem(
          options.path(QUERY),
          "must be one JSON object with one clause, and no size, sort or other setting.");
    }
  }

  Object clause() {
    try {
      return requireNonNull(Tree.parse(query.getBytes(UTF_8)));
    } catch (UndecodableException e) {
      throw new IllegalStateException("The query was checked", e);
    }
  }

  @Override
  public String label() {
    return index;
  }

  @Override
  public String identity() {
    return cluster + "/" + index;
  }

  @Override
  public String keyField() {
    return ID;
  }

  @Override
  public Set<String> places() {
    try (Rest rest = new Rest(cluster)) {
      return Outages.refusing(() -> Resolution.places(index, cluster, rest));
    }
  }

  @Override
  public Lookup lookup() {
    return Lookup.ANY_FIELDS;
  }

  @Override
  public Finder open(List<String> fields) {
    return new IndexFinder(this, fields, new Rest(cluster));
  }

  /** Addax has a list of searches. */
  private static Optional<String> clause(Object given) {
    try {
      Object one = given instanceof List<?> items && items.size() == 1 ? items.get(0) : given;
      Map<?, ?> members = Tree.structure(requireNonNull(one), Map.class);
      if (members.isEmpty()) {
        return Optional.of(ALL);
      } else if (members.size() > 1) {
        return Optional.empty();
      }
      Object inner = members.get("query");
      return inner == null ? Optional.of(Tree.text(members)) : clause(inner);
    } catch (MisfitException e) {
      return Optional.empty();
    }
  }

  private static String time(String text) {
    if (!text.matches("[1-9]\\d{0,5}[smh]")) {
      throw new IllegalArgumentException("must be a number and s, m or h, such as 10m.");
    }
    return text;
  }
}
