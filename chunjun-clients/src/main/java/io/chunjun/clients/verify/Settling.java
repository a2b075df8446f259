package io.chunjun.clients.verify;

import static java.util.Objects.requireNonNull;

import io.chunjun.core.follow.ChangeWriter;
import io.chunjun.core.follow.Repairs;
import io.chunjun.core.plugin.Packed;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The second job's last task. Once all suspects are read, it matches them, looks at the unequal
 * ones again, and reports and repairs those that are still unequal.
 *
 * <p>Invariant: beside a job that follows the log, a row is a difference only if the source had the
 * same version before and after that job had caught up, three times in a row. A repair writes the
 * version that it has read while that job was held back, so none that the job has applied is newer.
 */
final class Settling implements Gathering.Gatherer<Fetch.Rows, Findings> {
  private static final long serialVersionUID = 1L;
  private static final long MOST_WEIGHT = 24 << 20;

  /** A row that flips between two versions can look the same by chance, but hardly so often. */
  private static final int LOOKS_TO_CONFIRM = 3;

  private static final int MOST_LOOKS = 6;
  private static final String BEHIND = "the job that follows the log has not caught up";

  private final Task task;
  private final Findings findings = new Findings();
  private final Set<Integer> withStrangers = new HashSet<>();
  private transient @Nullable Matching matching;
  private transient @Nullable Guard guard;
  private boolean isStalled;

  /**
   * What is to be done.
   *
   * @param order the comparisons, parents before their children
   * @param target null if its rows cannot be changed
   * @param stakes null unless it repairs
   * @param following null if no job follows the log into any of the tables
   */
  record Task(
      Inputs inputs,
      List<Integer> order,
      @Nullable Packed<Repairs> target,
      @Nullable Stakes stakes,
      @Nullable Following following,
      Set<Integer> followed)
      implements Serializable {
    boolean repairs() {
      return stakes != null;
    }
  }

  /** A group, and how often in a row it has looked the same. */
  private record Suspect(Group group, int looks) {}

  Settling(Task task) {
    this.task = task;
  }

  @Override
  public void add(Fetch.Rows rows) {
    rows.unread()
        .forEach(rejection -> findings.addUnread(rows.comparison(), rows.areSources(), rejection));
    findings.of(rows.comparison()).countRead(rows.batch().size());
    matching().add(rows);
  }

  @Override
  public Findings finish(Consumer<String> tell) {
    Repairs access =
        task.repairs() || task.following != null ? requireNonNull(task.target).unpack() : null;
    try (Repairs.Site site = task.repairs() ? requireNonNull(access).openSite() : null) {
      guard = site == null ? null : new Guard(requireNonNull(task.stakes), site);
      settleAll(access);
    }
    if (isStalled) {
      tell.accept(
          "The job that follows the log stands still, so the differences can be changes that it has"
              + " yet to apply. Start it, or forget it with \"chunjun reset\".");
    }
    return findings;
  }

  @Override
  public void close() {
    matching().close();
  }

  private void settleAll(@Nullable Repairs access) {
    try (Readers readers = new Readers(task.inputs);
        ChangeWriter target = access == null ? null : access.openWriter()) {
      List<Group> waiting = new ArrayList<>();
      long[] weight = {0};
      for (int comparison : task.order) {
        noteStrangers(comparison, readers);
        matching()
            .match(
                comparison,
                new Fingerprints(task.inputs.comparisons().get(comparison)),
                group -> {
                  waiting.add(group);
                  weight[0] += group.weight();
                  if (weight[0] > MOST_WEIGHT) {
                    settle(waiting, readers, target);
                    waiting.clear();
                    weight[0] = 0;
                  }
                });
      }
      settle(waiting, readers, target);
    }
  }

  private Matching matching() {
    if (matching == null) {
      matching = new Matching();
    }
    return matching;
  }

  /** Without a key, a row that must stay can be another version of any missing one. */
  private void noteStrangers(int number, Readers readers) {
    Comparison comparison = task.inputs.comparisons().get(number);
    if (guard != null
        && comparison.key().isEmpty()
        && (comparison.extras() != Comparison.Extras.OWN
            || !comparison.doubt().isEmpty()
            || guard.hasStranger(number))) {
      Judge judge = new Judge(readers, number);
      matching()
          .match(
              number,
              new Fingerprints(comparison),
              group -> {
                if (!group.surplus(false).isEmpty() && judge.hasConstants(group.anyRow())) {
                  withStrangers.add(number);
                }
              });
    }
  }

  private void settle(List<Group> groups, Readers readers, @Nullable ChangeWriter target) {
    List<Group> still = new ArrayList<>();
    List<Group> gone = new ArrayList<>();
    List<Group> followed = new ArrayList<>();
    byComparison(groups)
        .forEach(
            (number, own) -> {
              if (task.followed.contains(number)) {
                followed.addAll(own);
              } else {
                lookAgain(own, readers, still, gone);
              }
            });
    conclude(gone, "it has changed while it was compared", readers, target);
    conclude(still, "", readers, target);
    if (!followed.isEmpty()) {
      settleFollowed(followed, readers, requireNonNull(target));
    }
  }

  /** A row that was read, and that its key does not find again, goes by what was read. */
  private void lookAgain(List<Group> groups, Readers readers, List<Group> still, List<Group> gone) {
    Comparison comparison = task.inputs.comparisons().get(groups.get(0).comparison());
    Rereading again = new Rereading(readers, groups.get(0).comparison());
    List<Group> sources = again.looksUp(true) ? again.read(true, groups) : groups;
    // The target may understand the source's filter in another way, and so have left rows out.
    List<Group> targets =
        again.looksUp(false)
                || (comparison.scoped() != comparison.whole() && !comparison.key().isEmpty())
            ? again.read(false, groups)
            : groups;
    for (int i = 0; i < groups.size(); i++) {
      Group first = groups.get(i);
      Group now = Group.of(sources.get(i), targets.get(i));
      if (Stream.of(true, false)
          .anyMatch(side -> now.of(side).isEmpty() && !first.of(side).isEmpty())) {
        gone.add(first);
      } else {
        still.add(now);
      }
    }
  }

  private void settleFollowed(List<Group> groups, Readers readers, ChangeWriter target) {
    Following following = requireNonNull(task.following);
    List<Suspect> suspects = groups.stream().map(group -> new Suspect(group, 0)).toList();
    for (int look = 0; look < MOST_LOOKS && !suspects.isEmpty(); look++) {
      List<Group> last = suspects.stream().map(Suspect::group).toList();
      List<Group> before = read(true, last, readers);
      isStalled = isStalled || !following.catchUp(target);
      if (isStalled) {
        conclude(last, BEHIND, readers, target);
        return;
      }
      boolean mayWrite =
          task.repairs() && suspects.stream().anyMatch(each -> each.looks == LOOKS_TO_CONFIRM - 1);
      boolean isSteady = !mayWrite || following.holdBack(target);
      List<Group> there = read(false, last, readers);
      List<Group> after = read(true, last, readers);
      List<Suspect> left = new ArrayList<>();
      List<Group> confirmed = new ArrayList<>();
      for (int i = 0; i < last.size(); i++) {
        Group now = Group.of(after.get(i), there.get(i));
        boolean stoodStill = isSteady && before.get(i).counts(true).equals(now.counts(true));
        boolean asBefore =
            now.counts(true).equals(last.get(i).counts(true))
                && now.counts(false).equals(last.get(i).counts(false));
        int looks = stoodStill ? 1 + (asBefore ? suspects.get(i).looks : 0) : 0;
        boolean differs = !now.isEqual() && !Group.of(before.get(i), there.get(i)).isEqual();
        if (differs && looks == LOOKS_TO_CONFIRM) {
          confirmed.add(now);
        } else if (differs) {
          left.add(new Suspect(now, looks));
        }
      }
      conclude(confirmed, "", readers, target);
      suspects = left;
    }
    suspects.forEach(each -> findings.of(each.group.comparison()).countUnsettled());
  }

  /** The groups stay in their order, in which those of a comparison are together. */
  private static List<Group> read(boolean source, List<Group> groups, Readers readers) {
    List<Group> fresh = new ArrayList<>();
    byComparison(groups)
        .forEach((number, own) -> fresh.addAll(new Rereading(readers, number).read(source, own)));
    return fresh;
  }

  /** It ends the target's transaction. */
  private void conclude(
      List<Group> groups, String obstacle, Readers readers, @Nullable ChangeWriter target) {
    List<Difference> differences = new ArrayList<>();
    byComparison(groups)
        .forEach(
            (number, own) -> {
              Judge.Verdict verdict = new Judge(readers, number).of(own);
              findings.of(number).countOfOthers(verdict.ofOthers());
              verdict
                  .differences()
                  .forEach(each -> differences.add(each.hindered(obstacle).hindered(doubt(each))));
            });
    List<Difference> outcome =
        guard != null && target != null
            ? guard.repair(differences, new Repair(task.inputs.comparisons(), target), target)
            : differences;
    if (target != null) {
      target.commit();
    }
    outcome.forEach(
        each ->
            findings.add(
                task.inputs.comparisons().get(each.comparison()),
                each,
                task.repairs() && each.obstacle().isEmpty()));
  }

  private String doubt(Difference difference) {
    if (difference.type() == Difference.Type.EXTRA) {
      return findings.of(difference.comparison()).hasUnread()
          ? "it may be one of the rows that cannot be read"
          : "";
    }
    return withStrangers.contains(difference.comparison())
        ? "there is no key, and it may be one of the rows that only the target has"
        : "";
  }

  private static Map<Integer, List<Group>> byComparison(List<Group> groups) {
    return groups.stream()
        .collect(Collectors.groupingBy(Group::comparison, LinkedHashMap::new, Collectors.toList()));
  }
}
