package io.chunjun.clients.verify;

import io.chunjun.clients.terminal.Figures;
import io.chunjun.core.connector.WriteMode;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.OutageException;
import io.chunjun.restore.FollowView;
import io.chunjun.restore.Origins;
import io.chunjun.restore.Shares;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Tells from a target's ledger whose rows its tables have. */
final class Ownership {
  private final Pairing pairing;
  private final Request request;
  private final Set<String> followedByOthers = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  private final Set<String> sharedWithFollower = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final String signature = Origins.newSignature();
  private Occupancy before = Occupancy.NONE;
  private String unreadable = "";

  Ownership(Pairing pairing, Request request, Consumer<String> notes) {
    this.pairing = pairing;
    this.request = request;
    Following own = pairing.following();
    try {
      pairing
          .target()
          .ledgerToRead()
          .ifPresent(
              ledger -> {
                before = pairing.earlier().orElseGet(() -> Occupancy.in(ledger, pairing.ownRun()));
                for (FollowView job : FollowView.in(ledger)) {
                  boolean isOwn = own != null && own.key().equals(job.key());
                  job.tables().stream()
                      .filter(table -> !isOwn || table.shared())
                      .forEach(
                          table ->
                              (isOwn ? sharedWithFollower : followedByOthers).add(table.target()));
                }
              });
    } catch (OutageException e) {
      throw e;
    } catch (JobFailedException e) {

      unreadable =
          "this user may not read the target's ledger, which says who else writes the table";
      notes.accept("Nothing is known of other jobs, as " + unreadable + ".");
    }
    List<String> live =
        pairing.pairs().stream()
            .filter(this::isFollowedOnlyByOthers)
            .map(Pairing.Pair::name)
            .toList();
    if (!live.isEmpty()) {
      notes.accept(
          "A job with another name or source address follows a log into "
              + Figures.firstOf(live, ", ")
              + ". Its latest changes can show as differences.");
    }
    List<String> unfinished =
        pairing.pairs().stream().filter(this::isInUse).map(Pairing.Pair::name).toList();
    if (!unfinished.isEmpty()) {
      notes.accept(
          "An unfinished run writes "
              + Figures.firstOf(unfinished, ", ")
              + ". What it is yet to write shows as differences.");
    }
  }

  Comparison.Extras extras(Pairing.Pair pair) {
    boolean claimsTable = pair.claim() != Pairing.Claim.OWN_ROWS;
    boolean isClear =
        pair.sources().stream()
            .map(pairing::coverage)
            .allMatch(
                coverage ->
                    coverage.opaque().isEmpty()
                        && coverage.filtered().stream()
                            .noneMatch(
                                column -> pair.written().listed().get(column).isGenerated()));
    Shares.Share share =
        unreadable.isEmpty()
            ? before.shares().of(pair.label(), pair.origins())
            : Shares.Share.UNCLEAR;
    if (pair.written().mode() == WriteMode.UPDATE_ONLY) {
      return Comparison.Extras.OF_OTHERS;
    } else if (request.exclusive()) {
      return Comparison.Extras.OWN;
    } else if (share == Shares.Share.SHARED
        || (pairing.isFollowed(pair) && followedByOthers.contains(pair.name()))) {
      return Comparison.Extras.OF_OTHERS;
    }
    boolean isOwn =
        share == Shares.Share.OWN
            ? claimsTable || isClear
            : share == Shares.Share.UNRECORDED && claimsTable && !request.followsLoad();
    if (isOwn
        && !followedByOthers.contains(pair.name())
        && !sharedWithFollower.contains(pair.name())) {
      return Comparison.Extras.OWN;
    }
    return request.followsLoad() ? Comparison.Extras.OF_OTHERS : Comparison.Extras.UNCLEAR;
  }

  /** Why a repair leaves the extra rows; empty if it deletes them. */
  String doubt(Pairing.Pair pair, Cover cover) {

    if (cover.isLost()) {
      return "it may be outside the job's filter or constants, whose columns the transformers can"
          + " change";
    } else if (request.exclusive()) {
      return cover.isBlind() && hasRivals(pair)
          ? "the table has rows of other sources too, and nothing tells which the job covers"
          : "";
    }
    return extras(pair) == Comparison.Extras.OWN ? "" : ofAnother("");
  }

  /** Why an extra row stays. {@code cause} starts with a comma, or is empty. */
  static String ofAnother(String cause) {
    return "it may be another job's or program's" + cause + ". If not, pass --exclusive";
  }

  static String unfinished(String table) {
    return "an unfinished run writes "
        + table
        + ". Let it finish, or forget it with \"chunjun reset\"";
  }

  Stakes stakes() {
    return new Stakes(
        signature,
        pairing.ownRun(),
        request.exclusive(),
        before,
        pairing.pairs().stream()
            .map(
                pair ->
                    new Stakes.Stake(
                        pair.written().table(),
                        pair.origins(),
                        pairing.isFollowed(pair),
                        pair.claim() != Pairing.Claim.OWN_ROWS
                            && doubt(pair, Cover.WHOLE).isEmpty()))
            .toList());
  }

  /** Whether the job's rows are all that the table should have, whatever its filter. */
  boolean coversAll(Pairing.Pair pair) {
    return pair.claim() == Pairing.Claim.CLEARED && extras(pair) == Comparison.Extras.OWN;
  }

  Comparison.Replaces replaces(Pairing.Pair pair) {
    if (request.exclusive()
        || pair.written().mode() != WriteMode.INSERT
        || pairing.isFollowed(pair)
        || coversAll(pair)) {
      return Comparison.Replaces.ANY_ROW;
    }
    return hasRivals(pair) || extras(pair) == Comparison.Extras.OF_OTHERS
        ? Comparison.Replaces.NO_ROW
        : Comparison.Replaces.ROW_WITH_CONSTANTS;
  }

  /** Why no row of the table may be repaired; empty if they may. */
  String obstacle(Pairing.Pair pair) {
    if (isFollowedOnlyByOthers(pair)) {
      return "another job follows a log into the table. Verify with that job's source and --name";
    } else if (isInUse(pair)) {
      return unfinished("the table");
    }
    return pair.obstacle().isEmpty() ? unreadable : pair.obstacle();
  }

  private boolean hasRivals(Pairing.Pair pair) {
    return !before.shares().rivals(pair.label(), pair.origins()).isEmpty();
  }

  private boolean isFollowedOnlyByOthers(Pairing.Pair pair) {
    return followedByOthers.contains(pair.name()) && !pairing.isFollowed(pair);
  }

  private boolean isInUse(Pairing.Pair pair) {
    return !request.followsLoad() && !pairing.isFollowed(pair) && before.isInUse(pair.label());
  }
}
