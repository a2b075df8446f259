package io.chunjun.clients.cli;

import io.chunjun.clients.run.Host;
import io.chunjun.clients.run.OpenJob;
import io.chunjun.core.error.OutageException;
import io.chunjun.core.error.RefusedException;
import io.chunjun.restore.JobIdentity;
import io.chunjun.restore.LocalRun;
import io.chunjun.restore.RunDates;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Finds the dates with which a job's unfinished run began.
 *
 * <p>Invariant: earlier dates are taken only for a run that is there, and that either the user
 * vouches for, or is recent and is this very job's once it has those dates. A run of another day
 * must be this job's with today's dates too, as it would then go on anyway.
 *
 * @param open connects the job as it is at a time
 * @param isVouched whether the user has asked to resume
 */
record KeptDates(
    Host host, RunDates now, Function<LocalDateTime, OpenJob> open, boolean isVouched) {
  private record View(JobIdentity job, List<RunDates.Stored> runs) {}

  Optional<LocalDateTime> find() {
    return now.noted(host.state())
        .map(RunDates::clock)
        .filter(clock -> isInReach(clock) && hasRunAt(clock))
        .or(this::inLedger);
  }

  private Optional<LocalDateTime> inLedger() {
    View today = view(now.clock());
    return today.runs.stream()
        .filter(run -> isRelated(run, today.job))
        .filter(run -> isInReach(run.dates().clock()) || run.key().equals(today.job.key()))
        .map(run -> run.dates().clock())
        .sorted(Comparator.reverseOrder())
        .filter(this::hasRunAt)
        .findFirst();
  }

  private boolean isInReach(LocalDateTime clock) {
    return isVouched || clock.toLocalDate().equals(now.clock().toLocalDate());
  }

  private boolean isRelated(RunDates.Stored run, JobIdentity job) {
    return run.route().equals(job.route()) || run.dates().command().equals(now.command());
  }

  private boolean hasRunAt(LocalDateTime clock) {
    View then;
    try {
      then = view(clock);
    } catch (RefusedException e) {
      // Today's job could pass its run by, and an outage must not decide that.
      if (OutageException.isBehind(e)) {
        throw e;
      }
      return false;
    }
    return LocalRun.isFinishing(host.state(), then.job.key())
        || then.runs.stream()
            .filter(run -> run.dates().clock().equals(clock))
            .filter(run -> run.route().equals(then.job.route()))
            .anyMatch(run -> isVouched || (run.isRecent() && run.key().equals(then.job.key())));
  }

  private View view(LocalDateTime clock) {
    try (OpenJob job = open.apply(clock)) {
      return new View(job.work().identity(), job.book(host).datedRuns());
    }
  }
}
