package io.chunjun.connector.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chunjun.connector.jdbc.dialect.Endpoint;
import io.chunjun.connector.jdbc.dialect.Grants;
import io.chunjun.connector.jdbc.dialect.Purpose;
import io.chunjun.connector.jdbc.dialect.Reading;
import io.chunjun.connector.jdbc.dialect.SchemaEditor;
import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.connector.jdbc.dialect.Syntax;
import io.chunjun.connector.jdbc.dialect.Writing;
import io.chunjun.core.connector.JobContext;
import java.nio.charset.Charset;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;

/** One connection to an SQLite file. */
final class SqliteSession extends Session {
  /**
   * The files that this process has opened as a target. A sink is planned before any row is read.
   */
  private static final Set<String> TARGETS = ConcurrentHashMap.newKeySet();

  private static final int STEPS_BETWEEN_LOOKS = 100_000;
  private static final Syntax SYNTAX = new SqliteSyntax();

  private final SQLiteConnection sqlite;
  private final Purpose purpose;
  private final String identity;
  private final SqliteReading reading = new SqliteReading(this);
  private final SqliteWriting writing = new SqliteWriting(this);
  private Charset encoding = UTF_8;
  private boolean enforcesForeignKeys;
  private volatile boolean aborted;

  private SqliteSession(
      SQLiteConnection connection, Endpoint endpoint, Purpose purpose, String identity) {
    super(connection, endpoint);
    this.sqlite = connection;
    this.purpose = purpose;
    this.identity = identity;
  }

  static SqliteSession of(
      SQLiteConnection connection, Endpoint endpoint, Purpose purpose, String identity)
      throws SQLException {
    SqliteSession session = new SqliteSession(connection, endpoint, purpose, identity);
    // SQLite opens lazily; this finds out whether the file is a database.
    session.texts("SELECT 1 FROM sqlite_schema LIMIT 1");
    if (purpose == Purpose.READ) {
      session.execute("PRAGMA query_only = ON");
      session.watchForAbort();
    } else {
      TARGETS.add(identity);
    }
    return session;
  }

  @Override
  public Syntax syntax() {
    return SYNTAX;
  }

  @Override
  public SqliteInspector inspector() {
    return new SqliteInspector(this);
  }

  @Override
  public SchemaEditor editor(JobContext context) {
    return new SqliteEditor(this, context);
  }

  @Override
  public Reading reading() {
    return reading;
  }

  @Override
  public Writing writing() {
    return writing;
  }

  @Override
  public Grants grants() {
    return Grants.ALL;
  }

  @Override
  public String switchOffForeignKeys() throws SQLException {
    String statement = "PRAGMA foreign_keys = OFF";
    execute(statement);
    enforcesForeignKeys = false;
    return statement;
  }

  /** The driver's own execute would run the first statement and drop the rest. */
  @Override
  public void runScript(String script) throws SQLException {
    sqlite.getDatabase()._exec(script);
  }

  @Override
  public void abort() {
    aborted = true;
    close();
  }

  @Override
  public void close() {
    super.close();
    reading.close();
  }

  @Override
  protected void secure(Purpose use) throws SQLException {
    encoding = Charset.forName(pragma("encoding"));
    enforcesForeignKeys = pragma("foreign_keys").equals("1");
    if (use == Purpose.READ) {
      execute("PRAGMA query_only = ON");
    } else if (pragma("journal_mode").equals("off")) {
      throw new SQLException("with journal_mode OFF, a refused row could not be rolled back");
    }
  }

  /**
   * Swaps the empty transaction for one with the write lock. The driver begins the next as it
   * commits, and that one must take no lock, or an idle job would shut out every other writer.
   */
  void lockUntilCommit() throws SQLException {
    sqlite.getConnectionConfig().setTransactionMode(SQLiteConfig.TransactionMode.DEFERRED);
    runScript("COMMIT; BEGIN IMMEDIATE");
  }

  String identity() {
    return identity;
  }

  boolean isSource() {
    return purpose == Purpose.READ;
  }

  Charset encoding() {
    return encoding;
  }

  boolean enforcesForeignKeys() {
    return enforcesForeignKeys;
  }

  /** Whether an open query here would keep a writer of this process from committing. */
  boolean blocksOwnWriter() throws SQLException {
    return TARGETS.contains(identity) && !pragma("journal_mode").equals("wal");
  }

  private String pragma(String name) throws SQLException {
    return texts("PRAGMA " + name).get(0);
  }

  /** Unlike an interrupt, a flag also stops a query that starts just after the abort. */
  private void watchForAbort() throws SQLException {
    ProgressHandler.setHandler(
        sqlite,
        STEPS_BETWEEN_LOOKS,
        new ProgressHandler() {
          @Override
          protected int progress() {
            return aborted ? 1 : 0;
          }
        });
  }
}
