package io.chunjun.clients.verify;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.follow.ChangeWriter;
import io.chunjun.core.follow.Repairs;
import io.chunjun.restore.Origins;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps a repair and the other jobs of its target out of each other's rows. It is asked after the
 * rows are read, as a job is in its ledger before its first row.
 *
 * <p>Invariant: no row is written into a table that a run has written since the comparison began,
 * and no run begins between that test and the commit. The repair's source is recorded with its
 * rows.
 */
final class Guard {
  private static final String OVERTAKEN =
      "another run has begun to write the table. Run this command again";

  private final Stakes stakes;
  private final Repairs.Site site;
  private final boolean signs;

  /** It must come before the writer, whose lock can keep the ledger from being made. */
  Guard(Stakes stakes, Repairs.Site site) {
    this.stakes = stakes;
    this.site = site;
    this.signs = site.createLedger();
  }

  boolean hasStranger(int comparison) {
    return strangerIn(comparison, new Strangers(site)).isPresent();
  }

  /** Has the repair write those differences that are safe, in the target's open transaction. */
  List<Difference> repair(List<Difference> differences, Repair repair, ChangeWriter target) {
    Set<Integer> written = comparisonsOf(differences.stream());
    if (written.isEmpty()) {
      return differences;
    }
    Strangers strangers = new Strangers(site);
    Map<Integer, Optional<String>> who =
        Maps.toMap(written, comparison -> strangerIn(comparison, strangers));

    Origins origins = Origins.inTransaction(target.ledger());
    if (signs) {
      origins.holdBackRuns();
    }
    Occupancy now =
        (signs ? Optional.of(target.ledger()) : site.ledgerToRead())
            .map(ledger -> Occupancy.in(ledger, stakes.ownRun()))
            .orElse(Occupancy.NONE);
    Map<Integer, String> obstacles =
        Maps.toMap(written, comparison -> obstacle(stake(comparison), now, strangers));
    List<Difference> outcome =
        repair.of(
            differences.stream()
                .map(each -> each.hindered(obstacles.getOrDefault(each.comparison(), "")))
                .map(each -> spared(each, who.getOrDefault(each.comparison(), Optional.empty())))
                .toList());
    if (signs) {
      sign(outcome, origins, comparison -> requireNonNull(who.get(comparison)).isPresent());
    }
    return outcome;
  }

  private Optional<String> strangerIn(int comparison, Strangers strangers) {
    return stakes.exclusive() ? Optional.empty() : strangers.in(stake(comparison).table());
  }

  private static Difference spared(Difference difference, Optional<String> stranger) {
    return stranger
        .filter(any -> difference.type() == Difference.Type.EXTRA)
        .map(who -> difference.hindered(Ownership.ofAnother(", as " + who)))
        .orElse(difference);
  }

  /** Empty if nobody is in the way. */
  private String obstacle(Stakes.Stake stake, Occupancy now, Strangers strangers) {
    Occupancy before = stakes.before();
    boolean isOvertaken =
        !before
            .shares()
            .rivals(stake.label(), stake.origins())
            .containsAll(now.shares().rivals(stake.label(), stake.origins()));
    for (TableName relative :
        Iterables.concat(List.of(stake.table().name()), strangers.relativesOf(stake.table()))) {
      String name = relative.toString();
      boolean isOwnFollowed = stake.isFollowed() && relative.equals(stake.table().name());
      if (before.isInUse(name) && !isOwnFollowed) {
        return Ownership.unfinished(name);
      } else if (!before.followersOf(name).isEmpty() && !stake.isFollowed()) {
        return "another job follows a log into " + name;
      }
      isOvertaken |=
          (now.isInUse(name) && !before.isInUse(name))
              || !before.followersOf(name).containsAll(now.followersOf(name))
              || !Sets.union(before.shares().signaturesOn(name), Set.of(stakes.signature()))
                  .containsAll(now.shares().signaturesOn(name));
    }
    return isOvertaken ? OVERTAKEN : "";
  }

  private void sign(List<Difference> outcome, Origins origins, IntPredicate hasStranger) {
    List<Origins.Arrival> arrivals = new ArrayList<>();
    for (int comparison :
        comparisonsOf(outcome.stream().filter(each -> each.type() != Difference.Type.EXTRA))) {
      Stakes.Stake stake = stake(comparison);
      BooleanSupplier hasOthers = () -> !stake.isAllOwn() || hasStranger.test(comparison);
      stake
          .origins()
          .forEach(
              origin -> arrivals.add(new Origins.Arrival(stake.label(), origin, false, hasOthers)));
    }
    origins.sign(
        stakes.signature(),
        comparisonsOf(outcome.stream()).stream().map(each -> stake(each).label()).toList(),
        arrivals);
  }

  private Stakes.Stake stake(int comparison) {
    return stakes.tables().get(comparison);
  }

  /** Those of the differences that nothing hinders. */
  private static Set<Integer> comparisonsOf(Stream<Difference> differences) {
    return differences
        .filter(each -> each.obstacle().isEmpty())
        .map(Difference::comparison)
        .collect(Collectors.toSet());
  }
}
