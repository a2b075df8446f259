package io.chunjun.restore;

import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.Ledger;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.OutageException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A job that follows a log, as others see it in its target's ledger. */
public record FollowView(Ledger ledger, String key) {
  public static List<FollowView> in(Ledger ledger) {
    return FollowBook.jobsIn(ledger).stream().map(key -> new FollowView(ledger, key)).toList();
  }

  public static Optional<FollowView> find(Database target, String key) {
    return readable(target, FollowView::in).stream()
        .flatMap(List::stream)
        .filter(job -> job.key.equals(key))
        .findFirst();
  }

  /** Nothing if the target has no ledger, or this user may not read it. */
  public static <T> Optional<T> readable(Database target, Function<Ledger, T> reading) {
    try {
      return target.ledgerToRead().map(reading);
    } catch (OutageException e) {
      throw e;
    } catch (JobFailedException e) {
      return Optional.empty();
    }
  }

  public FollowRecord job() {
    return FollowRecord.parse(entry(FollowBook.JOB));
  }

  public List<FollowedTable> tables() {
    return ledger.read(path(FollowBook.TABLES)).values().stream()
        .map(entry -> FollowedTable.parse(entry.text()))
        .toList();
  }

  public LogRecord log() {
    return ledger
        .get(path(FollowBook.LOG))
        .map(entry -> LogRecord.parse(entry.text()))
        .orElse(LogRecord.at(""));
  }

  /** Waits for the job's open transaction, and makes its next one wait for the end of this one. */
  public void holdBack() {
    entry(FollowBook.LOG);
    ledger.add(path(FollowBook.LOG), 0);
  }

  private String entry(String name) {
    return ledger
        .get(path(name))
        .orElseThrow(
            () ->
                new JobFailedException(
                    "The job that followed the log has been reset. Run this command again."))
        .text();
  }

  private String path(String name) {
    return FollowBook.ALL + key + "/" + name;
  }
}
