package io.chunjun.restore;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.chunjun.core.catalog.Names;
import io.chunjun.restore.Origins.Origin;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Whose rows the tables have, by one reading of their {@link Origins}. */
public final class Shares implements Serializable {
  public static final Shares NONE = new Shares(Map.of(), Map.of());
  private static final long serialVersionUID = 1L;

  private final Map<String, Map<String, Origin>> byTable;
  private final Map<String, String> signatures;
  private final Map<String, List<String>> byBareName;

  /** Whose rows a table has, as one job sees it. */
  public enum Share {
    /** No run of ours has written it. */
    UNRECORDED,
    /** All that the job covers are its own. */
    OWN,
    /** It may have rows from elsewhere. */
    UNCLEAR,
    /** Another job writes rows that cannot be told from this one's. */
    SHARED
  }

  Shares(Map<String, Map<String, Origin>> byTable, Map<String, String> signatures) {
    this.signatures = signatures;
    this.byTable = byTable;
    this.byBareName = byTable.keySet().stream().collect(Collectors.groupingBy(Shares::bareName));
  }

  /** The names of all tables that have a record. */
  public Set<String> tables() {
    return byTable.keySet();
  }

  /** {@code own} are the job's sources of the table. */
  public Share of(String table, List<Origin> own) {
    List<String> names = namesOf(table);
    Map<String, Origin> recorded =
        Names.match(table, names, name -> name).map(byTable::get).orElse(Map.of());
    Set<String> others = others(table, own);
    if (names.isEmpty()) {
      return Share.UNRECORDED;
    } else if (own.stream().noneMatch(mine -> recorded.containsKey(mine.source()))
        || others.equals(Set.of(Origins.UNKNOWN.source()))) {
      return Share.UNCLEAR;
    }
    return others.isEmpty() ? Share.OWN : Share.SHARED;
  }

  /** The known sources of a table whose rows cannot be told from those of a job's own. */
  public Set<String> rivals(String table, List<Origin> own) {
    return Set.copyOf(Sets.difference(others(table, own), Set.of(Origins.UNKNOWN.source())));
  }

  /** Those of the last runs or repairs that have written a table, under any of its names. */
  public Set<String> signaturesOn(String table) {
    return Set.copyOf(Maps.filterKeys(signatures, name -> mayBeOneTable(name, table)).values());
  }

  /** A name without a schema can be in any, and a system can ignore letter case. */
  public static boolean mayBeOneTable(String one, String other) {
    return one.equalsIgnoreCase(other)
        || one.equalsIgnoreCase(bareName(other))
        || other.equalsIgnoreCase(bareName(one));
  }

  private Set<String> others(String table, List<Origin> own) {
    return namesOf(table).stream()
        .flatMap(name -> byTable.getOrDefault(name, Map.of()).values().stream())
        .filter(
            other ->
                own.stream().noneMatch(mine -> mine.source().equals(other.source()))
                    && !own.stream().allMatch(other::isApartFrom))
        .map(Origin::source)
        .collect(Collectors.toSet());
  }

  private List<String> namesOf(String table) {
    return byBareName.getOrDefault(bareName(table), List.of()).stream()
        .filter(name -> mayBeOneTable(name, table))
        .toList();
  }

  private static String bareName(String table) {
    return table.substring(table.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
  }
}
