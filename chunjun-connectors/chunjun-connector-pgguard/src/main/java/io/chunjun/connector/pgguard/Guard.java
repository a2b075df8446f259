package io.chunjun.connector.pgguard;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Consumer;

/**
 * Two event triggers that take a table out of the jobs' publications in the very statement that
 * would make the server refuse its updates. They serve all jobs of a database, also stopped ones.
 *
 * <p>No change goes missing by that, as each reader notices when a table's entry is gone.
 */
public final class Guard {
  /** Whether a job has the triggers' protection. */
  public enum Standing {
    /** They are there, or the job can make them. */
    PROTECTED,
    /** An administrator has switched one off, and it stays so. */
    DISABLED,
    /** They are missing, and this user may not make them. */
    LACKING
  }

  private static final String NOT_ALLOWED = "42501";

  /** Jobs that begin and end take turns. */
  private static final String BEGIN =
      "BEGIN; SET LOCAL lock_timeout = '10s';"
          + " SELECT pg_advisory_xact_lock(hashtextextended('chunjun_guard', 0))";

  private static final String DROP =
      "DROP FUNCTION IF EXISTS chunjun_guard.unpublish() CASCADE; DROP SCHEMA IF EXISTS"
          + " chunjun_guard;";

  /**
   * The function runs as a superuser, so nothing is taken over that another role could have made.
   * Only a partition's parent is not locked already, and the wait for it ends before
   * deadlock_timeout. The whole publication then goes, which takes no table's lock.
   */
  private static final String CREATE =
      """
      CREATE SCHEMA chunjun_guard;
      CREATE FUNCTION chunjun_guard.unpublish() RETURNS event_trigger LANGUAGE plpgsql
      SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = '500ms' SET jit = off
      AS $$
      DECLARE entry record;
      BEGIN
        IF tg_event = 'sql_drop' THEN
          PERFORM FROM pg_event_trigger_dropped_objects()
          WHERE object_type = 'index' AND NOT is_temporary;
        ELSE
          PERFORM FROM pg_event_trigger_ddl_commands() WHERE schema_name <> 'pg_temp';
        END IF;
        IF NOT FOUND THEN RETURN; END IF;
        FOR entry IN SELECT * FROM ({members}) listed WHERE NOT fit LOOP
          BEGIN
            EXECUTE pg_catalog.format('ALTER PUBLICATION %I DROP TABLE ONLY %s', entry.pubname, entry.root::regclass);
          EXCEPTION WHEN lock_not_available THEN
            EXECUTE pg_catalog.format('DROP PUBLICATION IF EXISTS %I', entry.pubname);
          WHEN OTHERS THEN RAISE LOG 'chunjun_guard: %', SQLERRM;
          END;
        END LOOP;
      EXCEPTION WHEN OTHERS THEN RAISE LOG 'chunjun_guard: %', SQLERRM;
      END $$;
      CREATE EVENT TRIGGER chunjun_guard_drop ON sql_drop EXECUTE FUNCTION chunjun_guard.unpublish();
      CREATE EVENT TRIGGER chunjun_guard_alter ON ddl_command_end
      WHEN TAG IN ('ALTER TABLE', 'CREATE TABLE') EXECUTE FUNCTION chunjun_guard.unpublish();
      ALTER EVENT TRIGGER chunjun_guard_drop ENABLE ALWAYS;
      ALTER EVENT TRIGGER chunjun_guard_alter ENABLE ALWAYS;
      """
          .replace("{members}", Published.members(Published.OF_ANY_JOB))
          .replaceAll("\\s+", " ")
          .strip();

  private static final String TRIGGERS =
      " FROM pg_event_trigger WHERE evtname IN ('chunjun_guard_drop', 'chunjun_guard_alter')";

  private static final String IS_INSTALLED = "SELECT count(*) = 2" + TRIGGERS;
  private static final String IS_DISABLED =
      "SELECT count(*) > 0" + TRIGGERS + " AND evtenabled = 'D'";

  private static final String IS_IDLE =
      "SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'chunjun_guard')"
          + " AND NOT EXISTS (SELECT FROM pg_publication WHERE "
          + Published.OF_ANY_JOB
          + ")";

  /** Hosted servers let the members of such a role make event triggers. */
  private static final String MAY_CREATE =
      """
      SELECT EXISTS (SELECT FROM pg_roles WHERE rolname = current_user AND rolsuper
        OR rolname IN ('rds_superuser', 'cloudsqlsuperuser') AND pg_has_role(oid, 'USAGE'))
      """;

  private static final String RISK =
      "If a followed table loses its key or replica identity while this job is down, the server"
          + " refuses the table's updates and deletes.";

  private final Connection connection;
  private final Consumer<String> notes;

  /** The connection must commit each statement by itself. */
  public Guard(Connection connection, Consumer<String> notes) {
    this.connection = connection;
    this.notes = notes;
  }

  /** The problem of a job that is {@code LACKING}. {@code waiver} says how to do without. */
  public static String lack(String waiver) {
    return RISK
        + " If none ever loses it, set "
        + waiver
        + ". Else connect to this database as a superuser. Run: "
        + DROP
        + " "
        + CREATE;
  }

  /** It changes nothing. */
  public Standing standing() throws SQLException {
    if (!holds(IS_INSTALLED) && !holds(MAY_CREATE)) {
      return Standing.LACKING;
    }
    return holds(IS_DISABLED) ? Standing.DISABLED : Standing.PROTECTED;
  }

  /** Tells the user that the job does without. */
  public void warn() {
    notes.accept(
        RISK + " To prevent that, have a superuser run in this database: " + DROP + " " + CREATE);
  }

  public void install() throws SQLException {
    if (holds(MAY_CREATE) && !inTurn("SELECT NOT (" + IS_INSTALLED + ")", DROP + CREATE)) {
      warn();
    }
  }

  /** Drops it unless a job still needs it, and returns whether it did. */
  public boolean dropIfIdle() throws SQLException {
    if (!holds(IS_IDLE)) {
      return false;
    }
    boolean allowed = inTurn(IS_IDLE, DROP);
    if (!allowed) {
      notes.accept(
          "No job needs the event triggers now. To drop them, have a superuser run: " + DROP);
    }
    return allowed;
  }

  /** Runs the statements if the condition holds once it is our turn. False if the user may not. */
  private boolean inTurn(String condition, String statements) throws SQLException {
    boolean done = false;
    try {
      execute(BEGIN);
      if (holds(condition)) {
        execute(statements);
      }
      done = true;
    } catch (SQLException e) {
      if (!NOT_ALLOWED.equals(e.getSQLState())) {
        throw e;
      }
    } finally {
      execute(done ? "COMMIT" : "ROLLBACK");
    }
    return done;
  }

  private boolean holds(String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      return result.next() && result.getBoolean(1);
    }
  }

  private void execute(String statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(statements);
    }
  }
}
