package io.chunjun.connector.postgresql.log;

import io.chunjun.connector.pgguard.Guard;
import io.chunjun.connector.postgresql.PostgresSession;
import io.chunjun.core.error.RefusedException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Checks the server's settings and the user's rights before a job follows the log. */
final class Preflight {
  private static final int OLDEST_VERSION = 13;
  private static final String PROBLEMS =
      """
      WITH job AS (SELECT ?::text AS slot, ?::text AS publication, ?::boolean AS creates),
      own AS (SELECT s.* FROM pg_replication_slots s JOIN job ON slot_name = slot),
      room AS (SELECT current_setting('max_replication_slots')::int AS slots,
        (SELECT count(*) FROM pg_replication_slots) AS used_slots,
        current_setting('max_wal_senders')::int AS senders,
        (SELECT count(*) FROM pg_stat_replication
          WHERE NOT EXISTS (SELECT FROM own WHERE active_pid = pid)) AS used_senders)
      SELECT problem FROM job, room, pg_catalog.unnest(ARRAY[
        CASE WHEN pg_is_in_recovery() THEN
          'The server is a standby. Connect to its primary, or run: SELECT pg_promote();' END,
        CASE WHEN current_setting('wal_level') <> 'logical' THEN
          pg_catalog.format('wal_level is %s. Run: ALTER SYSTEM SET wal_level = logical; and restart the '
            'server.', current_setting('wal_level')) END,
        CASE WHEN creates AND NOT EXISTS (TABLE own) AND slots - used_slots < 2 THEN
          pg_catalog.format('%s of %s replication slots are taken. The job needs one, and one more for a '
            'moment. Run: ALTER SYSTEM SET max_replication_slots = %s; and restart the server.',
            used_slots, slots, slots + 10) END,
        CASE WHEN senders <= used_senders THEN
          pg_catalog.format('No WAL sender is free. Run: ALTER SYSTEM SET max_wal_senders = %s; and restart '
            'the server.', senders + 10) END,
        CASE WHEN NOT EXISTS (SELECT FROM pg_roles
            WHERE rolname = session_user AND (rolreplication OR rolsuper)
              OR rolname = 'rds_replication' AND pg_has_role(oid, 'MEMBER')) THEN
          pg_catalog.format('%s may not read the log. Run: ALTER ROLE %1$I REPLICATION;', session_user) END,
        CASE WHEN NOT has_database_privilege(current_database(), 'CREATE')
            AND NOT EXISTS (SELECT FROM pg_publication WHERE pubname = publication) THEN
          pg_catalog.format('%s may not create a publication. Run: GRANT CREATE ON DATABASE %I TO %1$I;',
            current_user, current_database()) END,
        CASE WHEN current_setting('synchronous_standby_names') ~ '(^|[(,\\s])"?[*]' THEN
          'synchronous_standby_names has *, so commits could wait for this job. Name the standbys: '
            'ALTER SYSTEM SET synchronous_standby_names = ''...''; SELECT pg_reload_conf();' END,
        CASE WHEN NOT creates AND NOT EXISTS (TABLE own) THEN
          pg_catalog.format('The replication slot %s is missing, and allowCreateSlot is false. Run: SELECT '
            'pg_create_logical_replication_slot(%1$L, ''pgoutput'');', slot) END,
        CASE WHEN EXISTS (SELECT FROM own
            WHERE (database = current_database() AND plugin = 'pgoutput') IS NOT TRUE) THEN
          pg_catalog.format('The replication slot %s is not a pgoutput slot of this database. Name another '
            'in the option slotName.', slot) END]) problem
      WHERE problem IS NOT NULL
      """;

  private Preflight() {}

  static void check(
      PostgresSession session, LogAccess access, boolean createsSlot, Guard.Standing guard)
      throws SQLException {
    int version = session.connection().getMetaData().getDatabaseMajorVersion();
    List<String> problems = new ArrayList<>();
    if (version < OLDEST_VERSION) {
      problems.add(
          "The server is PostgreSQL "
              + version
              + ". Upgrade it to "
              + OLDEST_VERSION
              + " or later.");
    } else {
      problems.addAll(session.texts(PROBLEMS, access.slot(), access.publication(), createsSlot));
      // To refuse a job that has begun would leave its tables published and unwatched.
      if (guard == Guard.Standing.LACKING
          && access.protectsWrites()
          && !new Publication(session, access).exists()) {
        problems.add(Guard.lack("the source option protectWrites=false"));
      }
    }
    if (!problems.isEmpty()) {
      throw new RefusedException(
          "Cannot follow the log of " + access.endpoint() + ".\n" + String.join("\n", problems));
    }
  }
}
