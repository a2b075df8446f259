package io.chunjun.server.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.statement.StatementContext;

/** The saved jobs. */
public record Jobs(Storage storage) {
  public List<SavedJob> all() {
    return storage.get(
        db -> db.createQuery("SELECT * FROM job ORDER BY name").map(this::job).list());
  }

  public Optional<SavedJob> find(String name) {
    return storage.get(
        db -> db.select("SELECT * FROM job WHERE name = ?", name).map(this::job).findOne());
  }

  /** Nothing if it was deleted, even if a later job has taken its name. */
  public Optional<SavedJob> of(RunRow run) {
    return storage.get(
        db ->
            db.select("SELECT * FROM job WHERE name = ? AND created <= ?", run.job(), run.started())
                .map(this::job)
                .findOne());
  }

  public void put(SavedJob job) {
    storage.change(
        db ->
            db.execute(
                "INSERT INTO job VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET schedule ="
                    + " excluded.schedule, zone = excluded.zone, sealed = excluded.sealed",
                job.name(),
                System.currentTimeMillis(),
                job.schedule(),
                job.zone(),
                storage.seal(job.script())));
  }

  /** Its runs stay in the history. */
  public void delete(String name) {
    storage.change(db -> db.execute("DELETE FROM job WHERE name = ?", name));
  }

  private SavedJob job(ResultSet row, StatementContext unused) throws SQLException {
    return new SavedJob(
        row.getString("name"),
        row.getString("schedule"),
        row.getString("zone"),
        storage.open(row.getBytes("sealed"), Script.class));
  }
}
