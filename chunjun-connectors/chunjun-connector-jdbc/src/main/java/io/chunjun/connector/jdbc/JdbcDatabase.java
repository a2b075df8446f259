package io.chunjun.connector.jdbc;

import io.chunjun.connector.jdbc.catalog.JdbcCatalog;
import io.chunjun.connector.jdbc.catalog.JdbcLedger;
import io.chunjun.connector.jdbc.catalog.Sessions;
import io.chunjun.connector.jdbc.dialect.Endpoint;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.connector.jdbc.read.JdbcSource;
import io.chunjun.connector.jdbc.read.LogSource;
import io.chunjun.connector.jdbc.write.JdbcChangeWriters;
import io.chunjun.connector.jdbc.write.JdbcRepairs;
import io.chunjun.connector.jdbc.write.JdbcSink;
import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.Ledger;
import io.chunjun.core.connector.Portion;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.WriteMode;
import io.chunjun.core.follow.ChangeWriters;
import io.chunjun.core.follow.Repairs;
import io.chunjun.core.log.ChangeLog;
import io.chunjun.core.option.Options;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** One database of a JDBC connector. */
record JdbcDatabase(
    JdbcConnector connector,
    Sessions sessions,
    Endpoint endpoint,
    Options options,
    JobContext context)
    implements Database {
  @Override
  public Catalog catalog() {
    return new JdbcCatalog(sessions, endpoint, context);
  }

  @Override
  public Database withoutForeignKeys() {
    Sessions own = sessions.fresh();
    try (own) {
      String statement = own.of(endpoint).switchOffForeignKeys();
      return new JdbcDatabase(connector, own, endpoint.running(statement), options, context);
    } catch (SQLException e) {
      throw SqlErrors.refusal("Cannot switch off the foreign keys of " + endpoint, e);
    }
  }

  @Override
  public String identity() {
    return sessions.dialect().location(endpoint);
  }

  @Override
  public ChangeWriters changes() {
    return JdbcChangeWriters.of(sessions, endpoint, options, context);
  }

  @Override
  public Optional<Repairs> repairs() {
    return Optional.of(
        new JdbcRepairs(JdbcChangeWriters.withoutLedger(sessions.dialect(), endpoint, options)));
  }

  @Override
  public Optional<Ledger> ledgerToRead() {
    return JdbcLedger.toRead(catalog(), sessions.of(endpoint));
  }

  @Override
  public SourceSide sourceOf(List<Portion> portions) {
    return JdbcSource.ofPortions(sessions, endpoint, portions, options, context);
  }

  @Override
  public Optional<Ledger> ledger() {
    return JdbcLedger.existing(sessions.of(endpoint));
  }

  @Override
  public SourceSide source(List<Table> tables) {
    return JdbcSource.ofTables(sessions, endpoint, tables, options, context);
  }

  @Override
  public SinkSide sink(List<Table> tables, WriteMode mode) {
    return JdbcSink.ofTables(
        sessions,
        endpoint,
        tables,
        mode,
        options,
        context,
        connector.reopening(sessions.dialect(), options, context));
  }

  @Override
  public Optional<ChangeLog> log(String name) {
    return connector.log(new LogSource(sessions.dialect(), endpoint, name, options, context));
  }

  @Override
  public void close() {
    sessions.close();
  }
}
