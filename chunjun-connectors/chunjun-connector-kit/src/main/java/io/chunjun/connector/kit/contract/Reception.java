package io.chunjun.connector.kit.contract;

import io.chunjun.core.connector.Capability;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** A job that reads one of the subject's tables into a local one, whatever kind of read it is. */
final class Reception {
  private static final Duration BETWEEN_KNOCKS = Duration.ofMillis(200);

  private final Trial trial;
  private final TestTable source;
  private final TestTable target;
  private final TrialJob job;
  private final boolean endless;
  private long knocks;
  private Instant nextKnock = Instant.MIN;

  Reception(Trial trial, JobForm form, TestTable source, Capability read, JobOptions more) {
    this(trial, form, source, read, more, JobOptions.NONE);
  }

  Reception(
      Trial trial,
      JobForm form,
      TestTable source,
      Capability read,
      JobOptions more,
      JobOptions writing) {
    this.trial = trial;
    this.source = source;
    this.target = trial.localTarget();
    this.job =
        trial.job(
            form, trial.reader(source, read).and(more), trial.localWriter(target).and(writing));
    this.endless = read == Capability.STREAM_READ;
  }

  TrialJob job() {
    return job;
  }

  /** Has the job read these rows. An endless one is stopped when it has the awaited ones. */
  String receive(List<TestRow> rows, List<TestRow> awaited) {
    if (!endless) {
      source.put(rows);
      return job.run();
    } else if (trial.subject().retention() == Subject.Retention.ALL) {
      // The second half shows that it does not end at the rows that it found.
      List<TestRow> early = rows.subList(0, rows.size() / 2);
      source.put(early);
      job.start(null);
      awaitRows(early.stream().filter(awaited::contains).toList());
      source.put(rows.subList(early.size(), rows.size()));
    } else {
      long before = knocks;
      job.start(null);
      job.until(
          "a first row",
          () -> {
            knock();
            return target.rows().stream().anyMatch(row -> row.id() < -before);
          });
      source.put(rows);
    }
    awaitRows(awaited);
    return job.stop();
  }

  /** The same for rows that the source has already. */
  String drain(List<TestRow> awaited) {
    if (!endless) {
      return job.run();
    }
    job.start(null);
    awaitRows(awaited);
    return job.stop();
  }

  /** Sends a row that does not count, to find out whether a reader is there. */
  void knock() {
    if (Instant.now().isAfter(nextKnock)) {
      knocks++;
      // Even, so that it passes the filter of FILTERED_QUERY.
      knocks += knocks % 2;
      nextKnock = Instant.now().plus(BETWEEN_KNOCKS);
      offer(source, trial.rows(-knocks, -knocks, "knock"));
    }
  }

  List<TestRow> rows() {
    return target.rows().stream().filter(row -> row.id() > 0).toList();
  }

  /** Returns false if the rows found no reader. */
  static boolean offer(TestTable table, List<TestRow> rows) {
    try {
      table.put(rows);
      return true;
    } catch (RuntimeException noReader) {
      return false;
    }
  }

  private void awaitRows(List<TestRow> awaited) {
    List<Long> ids = Trial.ids(awaited);
    job.until("the rows " + ids, () -> Trial.ids(rows()).containsAll(ids));
  }
}
