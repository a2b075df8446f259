package io.chunjun.connector.postgresql.log;

import io.chunjun.connector.jdbc.catalog.Sessions;
import io.chunjun.connector.jdbc.dialect.Purpose;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.connector.jdbc.read.LogSource;
import io.chunjun.connector.jdbc.read.SnapshotSource;
import io.chunjun.connector.pgguard.Guard;
import io.chunjun.connector.postgresql.PostgresSession;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.log.ChangeLog;
import io.chunjun.core.log.Layout;
import io.chunjun.core.log.LogReaders;
import io.chunjun.core.log.LogStart;
import io.chunjun.core.log.TableFilter;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL's log, through a slot and a publication. The publication is made first, as the server
 * cannot decode a change that is older than it. Only {@link #start} and {@link #drop} drop a slot.
 */
public final class PostgresLog implements ChangeLog {
  /** Something to do on the catalog's session. */
  @FunctionalInterface
  private interface Work<T> {
    T on(PostgresSession session) throws SQLException;
  }

  private final LogSource source;
  private final LogAccess access;
  private @Nullable PostgresSession open;
  private @Nullable Sentry sentry;

  /** The first position, if nothing could be published before it. */
  private String blankStart = "";

  public PostgresLog(LogSource source) {
    this.source = source;
    this.access = LogAccess.of(source);
  }

  @Override
  public String defaultSchema() {
    return run("read the catalog", session -> new LogCatalog(session, access).defaultSchema());
  }

  @Override
  public Optional<String> database() {
    return Optional.of(run("read the catalog", session -> session.connection().getCatalog()));
  }

  @Override
  public Optional<String> hold() {
    return Optional.of("the slot " + access.slot());
  }

  @Override
  public List<TableName> tables(TableFilter filter) {
    return run("list the tables", session -> new LogCatalog(session, access).tables())
        .keySet()
        .stream()
        .filter(filter::matches)
        .toList();
  }

  @Override
  public void check() {
    run(
        "check the settings",
        session -> {
          Guard guard = new Guard(session.connection(), source.context()::note);
          Guard.Standing standing = guard.standing();
          Preflight.check(
              session, access, source.options().get(LogOptions.ALLOW_CREATE_SLOT), standing);
          if (standing != Guard.Standing.PROTECTED && new Publication(session, access).isOurs()) {
            guard.warn();
          }
          return true;
        });
  }

  @Override
  public void watch() {
    sentry = sentry == null ? Sentry.start(access) : sentry;
  }

  @Override
  public Optional<String> obstacle(TableName table) {
    return run("check the table " + table, session -> new Obstacles(session, access).of(table));
  }

  @Override
  public boolean logsCascades() {
    return true;
  }

  @Override
  public String start(LogStart from) {
    if (from instanceof LogStart.Since) {
      throw new RefusedException(
          "PostgreSQL's log cannot be entered at a time. Start from a snapshot, from now, or at an"
              + " LSN.");
    }
    check();
    return run(
        "start the log",
        session -> from instanceof LogStart.At at ? startAt(session, at) : startAnew(session));
  }

  @Override
  public List<Layout> capture(List<TableName> tables, Map<TableName, Layout> previous) {
    return run(
        "publish the tables",
        session -> {
          if (!new Publication(session, access).exists()) {
            throw Slot.gap("the publication " + access.publication() + " does not exist");
          }
          return new Capture(session, access, source.context()).now(tables, previous);
        });
  }

  @Override
  public List<Layout> captureAsOf(List<TableName> tables, String position) {
    if (position.equals(blankStart)) {
      return capture(tables, Map.of());
    }
    return run(
        "describe the tables",
        session -> {
          LogPosition at = LogPosition.parse(position);
          long horizon = requireLog(session, at).horizon();
          return new Capture(session, access, source.context()).asOf(tables, at, horizon);
        });
  }

  @Override
  public void release(List<TableName> tables) {
    run(
        "take tables out of the publication",
        session -> {
          Publication publication = new Publication(session, access);
          for (TableName table : publication.isOurs() ? tables : List.<TableName>of()) {
            Optional<Long> oid = new LogCatalog(session, access).oidOf(table);
            if (oid.isPresent()) {
              publication.remove(oid.get());
            }
          }
          return true;
        });
  }

  @Override
  public String end() {
    return LogPosition.text(run("mark the log", session -> new LogCatalog(session, access).mark()));
  }

  @Override
  public SourceSide snapshot(List<Table> tables, Set<TableName> exact) {
    Sessions sessions = new Sessions(source.dialect(), Purpose.READ);
    try {
      return new SnapshotSource(sessions, source, tables, exact, new SlotCuts(access));
    } catch (RuntimeException e) {
      sessions.close();
      throw e;
    }
  }

  @Override
  public LogReaders readers() {
    return new WalReaders(access);
  }

  @Override
  public boolean drop() {
    return run(
        "drop the slot and the publication",
        session -> {
          Slot slot = new Slot(session, access);
          Publication publication = new Publication(session, access);
          boolean hasSlot = slot.state().filter(Slot.State::fits).isPresent();
          boolean dropsSlot = hasSlot && publication.ownsSlot();
          boolean dropsPublication = publication.exists() && publication.isOurs();
          int holder = hasSlot && (dropsSlot || dropsPublication) ? slot.lastingHolder() : 0;
          if (holder != 0) {
            throw new RefusedException(slot.inUse(holder));
          } else if (dropsSlot) {
            slot.drop();
          } else if (hasSlot) {
            source
                .context()
                .note(
                    "The replication slot "
                        + access.slot()
                        + " stays, and keeps the server's log. To drop it,"
                        + " run: SELECT pg_drop_replication_slot('"
                        + access.slot()
                        + "');");
          }
          if (dropsPublication) {
            publication.drop();
          }
          return new Guard(session.connection(), source.context()::note).dropIfIdle()
              || dropsSlot
              || dropsPublication;
        });
  }

  @Override
  public void close() {
    Optional.ofNullable(sentry).ifPresent(Sentry::close);
    disconnect();
  }

  private void disconnect() {
    if (open != null) {
      open.close();
      open = null;
    }
  }

  private String startAt(PostgresSession session, LogStart.At at) throws SQLException {
    LogPosition position = LogPosition.parse(at.position());
    requireLog(session, position);
    if (!new Publication(session, access).exists()) {
      throw new RefusedException(
          "Cannot start at "
              + position
              + ": the publication "
              + access.publication()
              + " does not exist. Name one that was there then, in the option publication.");
    }
    return position.toString();
  }

  private String startAnew(PostgresSession session) throws SQLException {
    Slot slot = new Slot(session, access);
    Publication publication = new Publication(session, access);
    Optional<Slot.State> found = slot.state();
    if (found.isPresent()
        && !(publication.ownsSlot() && source.options().get(LogOptions.ALLOW_CREATE_SLOT))) {
      LogPosition position = LogPosition.between(found.get().confirmed());
      requireLog(session, position);
      if (publication.exists()) {
        return position.toString();
      }
      publication.create(false);
      source
          .context()
          .note(
              "The slot "
                  + access.slot()
                  + " is older than the publication "
                  + access.publication()
                  + ", so its changes until now cannot be read.");
      blankStart = afterOpenTransactions(session);
      return blankStart;
    }
    if (found.isPresent()) {
      slot.drop();
    }
    if (publication.isOurs()) {
      publication.drop();
      publication.create(true);
    }
    blankStart = LogPosition.text(slot.create());
    return blankStart;
  }

  /** Making a slot waits for them, and says where they have all ended. */
  private static String afterOpenTransactions(PostgresSession session) throws SQLException {
    String name = "'chunjun_start_' || pg_backend_pid()";
    session.execute("SET lock_timeout = 0");
    String lsn =
        session
            .texts(
                "SELECT lsn::text FROM pg_create_logical_replication_slot("
                    + name
                    + ", 'pgoutput', true)")
            .get(0);
    session.execute("SELECT pg_drop_replication_slot(" + name + "); " + LogAccess.BRIEF_LOCKS);
    return lsn;
  }

  private Slot.State requireLog(PostgresSession session, LogPosition position) throws SQLException {
    Slot slot = new Slot(session, access);
    Optional<String> lack = slot.lack(position);
    if (lack.isPresent()) {
      throw new RefusedException(
          "Cannot start at "
              + position
              + ": "
              + lack.get()
              + ".\n"
              + "The server keeps its log only from the position of a slot that is named in"
              + " slotName.");
    }
    return slot.state().orElseThrow();
  }

  /** The session may have idled through a long copy, or through a restart of the server. */
  private <T> T run(String what, Work<T> work) {
    try {
      if (open != null && !open.connection().isValid(source.endpoint().connectSeconds())) {
        disconnect();
      }
      return work.on(session());
    } catch (SQLException e) {
      disconnect();
      throw SqlErrors.refusal("Cannot " + what + " of " + source.endpoint(), e);
    }
  }

  private PostgresSession session() {
    try {
      open = open == null ? access.administer() : open;
      return open;
    } catch (SQLException e) {
      throw new RefusedException(
          SqlErrors.cannotConnect(source.endpoint(), e), SqlErrors.failure("Connecting", e));
    }
  }
}
