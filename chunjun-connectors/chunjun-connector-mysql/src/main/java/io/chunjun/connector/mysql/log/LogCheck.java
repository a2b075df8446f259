package io.chunjun.connector.mysql.log;

import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.connector.mysql.MySqlSession;
import io.chunjun.core.error.JobFailedException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the settings and missing grants that keep a server's log from being followed. */
final class LogCheck {
  private static final Set<Integer> DENIED = Set.of(1045, 1227);

  /** The log has a generated invisible primary key, even where the catalog hides it. */
  private static final String SHOWS_GENERATED_KEYS =
      "show_gipk_in_create_table_and_information_schema";

  private final LogAccess access;
  private final MySqlSession session;
  private final LogStatus status;
  private final Map<String, String> settings = new HashMap<>();
  private final List<String> problems = new ArrayList<>();

  LogCheck(LogAccess access, MySqlSession session) {
    this.access = access;
    this.session = session;
    this.status = new LogStatus(session);
  }

  static String filteredOut(String database) {
    return "binlog_do_db or binlog_ignore_db keeps the database "
        + database
        + " out of the log. Change that in the server's configuration file, and restart it";
  }

  /** One sentence or two for each. */
  List<String> problems(String database) throws SQLException {
    if (session.version().tiDb()) {
      return List.of("TiDB has no binary log to follow. Poll its tables instead.");
    }
    session
        .query(
            "SHOW GLOBAL VARIABLES WHERE variable_name IN ('log_bin', 'binlog_format',"
                + " 'binlog_row_image', 'binlog_row_value_options', 'log_slave_updates',"
                + " 'log_replica_updates', 'gtid_mode', 'wsrep_on', 'wsrep_provider', '"
                + SHOWS_GENERATED_KEYS
                + "')",
            row -> Map.entry(row.getString(1), row.getString(2)))
        .forEach(entry -> settings.put(entry.getKey(), entry.getValue()));
    boolean logs = is("log_bin", "ON");
    if (!logs) {
      problems.add(
          "log_bin is off. Put log_bin and server_id=1 under [mysqld] in the server's"
              + " configuration file, and restart it.");
    }
    require("binlog_format", "ROW");
    require("binlog_row_image", "FULL");
    require("binlog_row_value_options", "");
    require(SHOWS_GENERATED_KEYS, "ON");
    boolean withoutGtids = !status.isMariaDb() && !is("gtid_mode", "ON");
    if (withoutGtids && access.failsOver()) {
      problems.add(
          "The option gtid needs gtid_mode=ON. Put that and enforce_gtid_consistency=ON in the"
              + " server's configuration file and restart it, or leave the option out.");
    }
    boolean logsOthers = is("log_slave_updates", "ON") || is("log_replica_updates", "ON");
    if (!logsOthers && is("wsrep_on", "ON") && !is("wsrep_provider", "none")) {
      problems.add(
          "The server is a Galera node that does not log the writes of the other nodes. Put"
              + " log_slave_updates in its configuration file, and restart it.");
    } else if (!logsOthers && isReplica()) {
      problems.add(
          "The server is a replica that does not log what it replicates. Put log_slave_updates in"
              + " its configuration file and restart it, or follow its primary.");
    }
    checkGrants(logs, withoutGtids, database);
    return problems;
  }

  private void checkGrants(boolean logs, boolean withoutGtids, String database)
      throws SQLException {
    List<String> missing = new ArrayList<>();
    if (!isAllowed(() -> logs ? status.written() : session.texts("SHOW BINARY LOGS"))) {
      missing.add("REPLICATION CLIENT");
    } else if (logs && !status.logs(database)) {
      problems.add(filteredOut(database) + ".");
    }
    if (!isAllowed(this::askForLog)) {
      missing.add("REPLICATION SLAVE");
    }
    // Without GTIDs, only the list of sessions tells when a logged transaction has committed.
    if (withoutGtids
        && !isAllowed(() -> session.texts("SELECT 1 FROM information_schema.innodb_trx LIMIT 1"))) {
      missing.add("PROCESS");
    }
    if (!missing.isEmpty()) {
      String grants = String.join(", ", missing);
      problems.add(
          "The user lacks "
              + grants
              + ". Run: GRANT "
              + grants
              + " ON *.* TO "
              + user(session)
              + ";");
    }
  }

  /** The account as GRANT spells it. */
  static String user(MySqlSession session) throws SQLException {
    String account = session.texts("SELECT CURRENT_USER()").get(0);
    int at = account.lastIndexOf('@');
    return session.syntax().quote(account.substring(0, at))
        + "@"
        + session.syntax().quote(account.substring(at + 1));
  }

  /** The server checks the grant before it looks for the file. */
  private boolean askForLog() throws SQLException {
    Position nowhere = Position.inFile("", "none.000000", Position.FIRST_OFFSET);

    MySqlSession own = access.connect();
    Dump dump;
    try {
      dump = Dump.start(own, nowhere, access.aside().nextServerId());
    } catch (SQLException e) {
      own.close();
      throw e;
    }
    try (dump) {
      return dump.poll(Duration.ofMinutes(1).toMillis()) != null;
    } catch (JobFailedException e) {
      if (e.getCause() instanceof SQLException refusal && DENIED.contains(refusal.getErrorCode())) {
        throw refusal;
      }
      return false;
    }
  }

  private boolean isReplica() throws SQLException {
    if (status.isMariaDb()) {
      // Unlike the replica's status, these need no grant.
      return session.number("@@global.gtid_slave_pos <> '' AND @@read_only") != 0
          || session
              .query("SHOW GLOBAL STATUS LIKE 'Slaves_running'", row -> row.getLong(2))
              .stream()
              .anyMatch(running -> running > 0)
          || hasRows("SHOW ALL SLAVES STATUS");
    }
    return hasRows(
        session.version().number() >= 80_022 ? "SHOW REPLICA STATUS" : "SHOW SLAVE STATUS");
  }

  private boolean hasRows(String show) throws SQLException {
    List<String> rows = new ArrayList<>();
    return isAllowed(() -> rows.addAll(session.texts(show))) && !rows.isEmpty();
  }

  private void require(String setting, String value) {
    String found = settings.getOrDefault(setting, value);
    if (!found.equalsIgnoreCase(value)) {
      problems.add(
          String.format(
              "%1$s is %2$s. Run: SET GLOBAL %1$s = '%3$s'; put that in the server's configuration"
                  + " file too, and let the applications connect again.",
              setting, found, value));
    }
  }

  private boolean is(String setting, String value) {
    return value.equalsIgnoreCase(settings.get(setting));
  }

  /** Any other refusal by the server comes after its check of the grants. */
  private static boolean isAllowed(Session.Work<?> attempt) throws SQLException {
    try {
      attempt.run();
      return true;
    } catch (SQLException e) {
      if (SqlErrors.isOutage(e)) {
        throw e;
      }
      return !DENIED.contains(e.getErrorCode());
    }
  }
}
