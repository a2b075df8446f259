package io.chunjun.server.store;

import com.fasterxml.jackson.databind.JsonNode;
import io.chunjun.server.Refusal;
import io.chunjun.server.Wire;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jspecify.annotations.Nullable;

/** The history of runs, with their figures over time. */
public record Runs(Storage storage) {
  /** What all submitted jobs' names begin with, and no saved one's. */
  public static final String SUBMITTED = "_";

  private static final Duration SAMPLES_KEPT = Duration.ofHours(1);
  private static final int FINGERPRINT_DIGITS = 16;
  private static final String SELECT =
      "SELECT number, id, name, job, kind, origin, intent, status, stopping, attempts, pid,"
          + " started, ended, read, written, dirty, result, error FROM run ";

  /** A run's counts at one time. Only one that follows its source has a lag, in seconds. */
  public record Sample(long at, long read, long written, @Nullable Double lag) {}

  /** What a run is started with. */
  public record Start(
      String name,
      String job,
      RunRow.Kind kind,
      RunRow.Origin origin,
      RunRow.Intent intent,
      Script script) {}

  /** How a run has ended. The report is that of its command. */
  public record End(RunRow.Status status, String result, String error, JsonNode report) {}

  /** Stands for a submitted job's name. */
  public String jobOf(Script script) {
    return SUBMITTED
        + storage
            .fingerprint(List.of(script.text(), script.parameters()))
            .substring(0, FINGERPRINT_DIGITS);
  }

  public RunRow add(Start start) {
    String id = UUID.randomUUID().toString();
    storage.change(
        db ->
            db.execute(
                "INSERT INTO run (id, name, job, kind, origin, intent, status, started, sealed)"
                    + " VALUES (?, ?, ?, ?, ?, ?, 'RUNNING', ?, ?)",
                id,
                start.name,
                start.job,
                start.kind,
                start.origin,
                start.intent,
                System.currentTimeMillis(),
                storage.seal(start.script)));
    return get(id);
  }

  public RunRow get(String id) {
    return select("WHERE id = ?", id).stream()
        .findFirst()
        .orElseThrow(() -> Refusal.missing("run"));
  }

  /** From the newest. An empty job or status stands for all. */
  public List<RunRow> page(String job, String status, long before, int most) {
    return select(
        "WHERE ? IN ('', job) AND ? IN ('', status) AND number < ? ORDER BY number DESC LIMIT ?",
        job,
        status,
        before,
        most);
  }

  public List<RunRow> running() {
    return select("WHERE status = 'RUNNING' ORDER BY number");
  }

  public Optional<RunRow> lastCopyOf(String job) {
    return select("WHERE job = ? AND kind = 'COPY' ORDER BY number DESC LIMIT 1", job).stream()
        .findFirst();
  }

  /** The last copy of each saved job that meets the status. */
  public List<RunRow> lastOfSavedJobs(RunRow.Status status) {
    return select(
        "WHERE number IN (SELECT max(number) FROM run WHERE kind = 'COPY' AND status = ? AND job IN"
            + " (SELECT name FROM job) GROUP BY job)",
        status);
  }

  public Script script(String id) {
    return storage.open(
        storage.get(
            db -> db.select("SELECT sealed FROM run WHERE id = ?", id).mapTo(byte[].class).one()),
        Script.class);
  }

  public JsonNode report(String id) {
    return Wire.read(
        storage.get(
            db -> db.select("SELECT report FROM run WHERE id = ?", id).mapTo(String.class).one()),
        JsonNode.class);
  }

  public void reopen(String id, RunRow.Intent intent, Script script) {
    storage.change(
        db ->
            db.execute(
                "UPDATE run SET status = 'RUNNING', stopping = 0, pid = 0, ended = 0, result = '',"
                    + " error = '', attempts = attempts + 1, intent = ?, sealed = ? WHERE id = ?",
                intent,
                storage.seal(script),
                id));
  }

  public void setProcess(String id, long pid) {
    storage.change(db -> db.execute("UPDATE run SET pid = ? WHERE id = ?", pid, id));
  }

  public void markStopping(String id) {
    storage.change(db -> db.execute("UPDATE run SET stopping = 1 WHERE id = ?", id));
  }

  /** Takes the progress files of some runs, by their ids. */
  public void record(Map<String, JsonNode> progress) {
    storage.change(db -> progress.forEach((id, counts) -> record(db, id, counts)));
  }

  public void end(String id, End end) {
    storage.change(
        db -> {
          if (end.report.has("written")) {
            record(db, id, end.report);
          }
          db.execute(
              "UPDATE run SET status = ?, result = ?, error = ?, report = ?, ended = ? WHERE id ="
                  + " ?",
              end.status,
              end.result,
              end.error,
              Wire.write(end.report),
              System.currentTimeMillis(),
              id);
        });
  }

  public List<Sample> samples(String id, long after) {
    return storage.get(
        db ->
            db.select(
                    "SELECT at, read, written, lag FROM sample WHERE run = ? AND at > ? ORDER BY"
                        + " at",
                    id,
                    after)
                .map(ConstructorMapper.of(Sample.class))
                .list());
  }

  public Optional<Sample> lastSample(String id) {
    return storage.get(
        db ->
            db.select(
                    "SELECT at, read, written, lag FROM sample WHERE run = ? ORDER BY at DESC LIMIT"
                        + " 1",
                    id)
                .map(ConstructorMapper.of(Sample.class))
                .findOne());
  }

  /** Forgets the oldest runs that have ended, but no saved job's last copy. Returns their ids. */
  public List<String> prune(int kept) {
    return storage.get(
        db ->
            db.select(
                    "DELETE FROM run WHERE status <> 'RUNNING' AND number <= (SELECT number FROM"
                        + " run WHERE status <> 'RUNNING' ORDER BY number DESC LIMIT 1 OFFSET ?)"
                        + " AND number NOT IN (SELECT max(number) FROM run WHERE kind = 'COPY' AND"
                        + " job IN (SELECT name FROM job) GROUP BY job) RETURNING id",
                    kept)
                .mapTo(String.class)
                .list());
  }

  private static void record(Handle db, String id, JsonNode counts) {
    long now = System.currentTimeMillis();
    long read = counts.path("read").asLong();
    long written = counts.path("written").asLong();
    JsonNode lag = counts.path("lagSeconds");
    db.execute(
        "UPDATE run SET read = ?, written = ?, dirty = ? WHERE id = ?",
        read,
        written,
        counts.path("dirty").asLong(),
        id);
    db.execute(
        "REPLACE INTO sample VALUES (?, ?, ?, ?, ?)",
        id,
        now,
        read,
        written,
        lag.isNumber() ? lag.asDouble() : null);
    db.execute("DELETE FROM sample WHERE run = ? AND at < ?", id, now - SAMPLES_KEPT.toMillis());
  }

  private List<RunRow> select(String rest, Object... arguments) {
    return storage.get(
        db -> db.select(SELECT + rest, arguments).map(ConstructorMapper.of(RunRow.class)).list());
  }
}
