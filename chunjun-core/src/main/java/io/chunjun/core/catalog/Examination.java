package io.chunjun.core.catalog;

import static java.util.stream.Collectors.joining;

import io.chunjun.core.connector.Finding;
import io.chunjun.core.connector.WriteMode;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.follow.Cascade;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a check says of the tables that a job is to write, from their catalog. It changes nothing.
 */
public record Examination(Catalog catalog) {
  private static final int MOST_NAMED = 8;

  /** A table that is there, and what the job does to its rows. No columns stand for any. */
  public record Use(Table table, List<Column> columns, Set<Right> rights) {}

  public static Set<Right> rightsFor(WriteMode mode) {
    return switch (mode) {
      case INSERT, IGNORE -> EnumSet.of(Right.INSERT);
      case UPDATE_ONLY -> EnumSet.of(Right.SELECT, Right.UPDATE);
      case UPSERT, REPLACE -> EnumSet.of(Right.SELECT, Right.INSERT, Right.UPDATE);
    };
  }

  /** Refuses what {@link #of} would fail. */
  public void checkRights(List<Use> uses) {
    List<String> obstacles = obstacles(uses);
    if (!obstacles.isEmpty()) {
      throw new RefusedException(
          obstacles.stream()
              .limit(MOST_NAMED)
              .map(why -> "In the target, " + why)
              .collect(joining("\n")));
    }
  }

  public List<Finding> of(List<Use> uses) {
    List<Finding> findings = new ArrayList<>();
    obstacles(uses)
        .forEach(
            why -> findings.add(Finding.failed(Finding.Topic.GRANTS, "in the target, " + why)));
    if (findings.isEmpty() && !uses.isEmpty()) {
      findings.add(
          Finding.passed(Finding.Topic.GRANTS, "no right is found lacking on the target's tables"));
    }
    for (Use use : uses) {
      TableName name = use.table.name();
      if (catalog.hasRowSecurity(use.table)) {
        findings.add(
            Finding.warned(
                Finding.Topic.ROW_SECURITY,
                "policies can refuse rows of "
                    + name
                    + " to this user, and hide them from verify"));
      }
      boolean changesRows = use.rights.contains(Right.UPDATE) || use.rights.contains(Right.DELETE);
      for (Table child : changesRows ? children(use.table) : List.<Table>of()) {
        child.foreignKeys().stream()
            .filter(key -> key.parent().name().equalsIgnoreCase(name.name()) && Cascade.acts(key))
            .forEach(
                key ->
                    findings.add(
                        Finding.warned(
                            Finding.Topic.CASCADES,
                            "in the target, updating or deleting rows of "
                                + name
                                + " can change "
                                + child.name()
                                + ", by "
                                + key.name())));
      }
    }
    return findings;
  }

  /** The table itself, and those with a foreign key to it. */
  public List<Table> children(Table table) {
    return Stream.concat(
            Stream.of(table),
            catalog.referrers(table).stream()
                .filter(name -> !name.equals(table.name()))
                .flatMap(name -> catalog.describe(name).stream()))
        .toList();
  }

  private List<String> obstacles(List<Use> uses) {
    return uses.stream()
        .flatMap(use -> catalog.obstacleToWriting(use.table, use.columns, use.rights).stream())
        .distinct()
        .toList();
  }
}
