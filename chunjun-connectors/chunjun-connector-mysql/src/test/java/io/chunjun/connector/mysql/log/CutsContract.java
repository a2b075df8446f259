package io.chunjun.connector.mysql.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.connector.jdbc.read.Cuts;
import io.chunjun.connector.kit.Server;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.connector.mysql.MySqlSession;
import io.chunjun.core.log.Layout;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A cut is exact while other sessions write, on either kind of server. */
abstract class CutsContract {
  private static final int WRITERS = 3;
  private static final String FAMILY =
      """
      create table grand (id int primary key);
      create table parent (id int primary key, g int,
        foreign key (g) references grand (id) on delete cascade);
      create table t (id int primary key, p int,
        foreign key (p) references parent (id) on delete cascade);
      """;

  /** The statements of a writer's nth turn. No two turns of any writers have the same n. */
  @FunctionalInterface
  interface Turn {
    List<String> statements(int n);
  }

  abstract Server server();

  /** How many cuts each test takes. */
  abstract int cuts();

  /** The user has what following needs, and these rights on the database. */
  static Following as(TestDatabase db, String rights) {
    String account = db.name() + "@'127.0.0.1'";
    db.sql(
        """
        create user %1$s identified by '%2$s'; grant %3$s on %4$s.* to %1$s;
        grant replication slave, replication client on *.* to %1$s;
        """
            .formatted(account, TestDatabase.PASSWORD, rights, db.name()));
    if (db.sql("show variables like 'gtid_mode'").endsWith("OFF")) {
      db.sql("grant process on *.* to " + account);
    }
    return new Following(db, db.jdbcUrl(), db.name(), Map.of());
  }

  static List<String> inXa(int n, String statement) {
    return Stream.of("xa start '%d'", statement, "xa end '%d'", "xa prepare '%d'", "xa commit '%d'")
        .map(each -> each.formatted(n))
        .toList();
  }

  @Test
  void aBusyTableWithAKeyNeedsNoLock() throws Exception {
    assertCuts(
        "create table t (id varchar(9) charset latin1, at datetime(3), n int, primary key (id,"
            + " at))",
        "select",
        n ->
            List.of(
                "insert into t values ('é%d', '2024-01-01 00:00:00.5', %d) on duplicate key update n = %2$d"
                    .formatted(n % 7, n),
                n % 5 == 0
                    ? "delete from t where id = 'é%d'".formatted(n % 7)
                    : "update t set id = upper(id) where id = 'é%d'".formatted(n % 7)));
  }

  @Test
  void cascadesThroughItsParentsNeedNoLock() throws Exception {
    assertCuts(
        FAMILY,
        "select",
        n ->
            List.of(
                "insert into grand values (%d)".formatted(n),
                "insert into parent values (%d, %1$d)".formatted(n),
                "insert into t values (%d, %1$d)".formatted(n),
                "delete from %s where id = %d"
                    .formatted(n % 2 == 0 ? "grand" : "parent", n - WRITERS * (n % 4))));
  }

  @Test
  void aQuietTableWithoutAKeyNeedsNoLock() throws Exception {
    assertCuts(
        "create table t (a int); create table other (a int)",
        "select",
        n -> List.of("insert into other values (1)"));
  }

  @Test
  void aBusyTableWithoutAKeyMayBeLocked() throws Exception {
    assertCuts(
        "create table t (a int)",
        "select, lock tables",
        n -> List.of("insert into t values (" + n + ")"));
  }

  @Test
  void anXaCommitIsOnOneSideOfACut() throws Exception {
    assertCuts(
        "create table t (id int primary key)", "select", n -> inXa(n, "insert into t values (%d)"));
  }

  @Test
  void aReadSeesTheXaCommitsBeforeAStart() throws Exception {
    assertStarts(n -> inXa(n, "insert into t values (%d)"));
  }

  /** Each position of a captured table is one whose rows a later read has. */
  void assertStarts(Turn turn) throws Exception {
    TestDatabase db = server().newDatabase();
    db.sql("create table t (id int primary key)");
    try (Following following = as(db, "select").start();
        MySqlSession session = following.connect()) {
      Map<String, Long> seen = new HashMap<>();
      whileWriting(
          db,
          turn,
          () -> {
            String position = new LogStatus(session).visible().stored();
            return seen.putIfAbsent(position, session.number("COUNT(*) FROM t"));
          });
      Tally tally = new Tally();
      long rows = db.count("t");
      tally.poll(following.reader(), () -> tally.changes == rows);
      // No more transactions lie before a start than its read has rows.
      seen.forEach(
          (start, count) ->
              assertThat(
                      count < rows
                          && following
                              .log
                              .readers()
                              .isAtOrBefore(tally.begins.get(count.intValue()), start))
                  .as("a row is lost at " + start)
                  .isFalse());
    }
  }

  /** At each cut, the rows of t that were read are those to which the log has led. */
  void assertCuts(String tables, String rights, Turn turn) throws Exception {
    TestDatabase db = server().newDatabase();
    db.sql(tables);
    try (Following following = as(db, rights).start();
        MySqlSession session = following.connect()) {
      Layout layout = following.layout("t");
      LogAccess access = (LogAccess) following.log.readers();
      List<Map.Entry<String, List<String>>> reads = new ArrayList<>();
      whileWriting(
          db,
          turn,
          () -> {
            String cut =
                new BinlogCuts(access)
                    .begin(session, layout.table(), Cuts.Need.REQUIRED, Map.of())
                    .orElseThrow();
            if (tables.equals(FAMILY)) {
              // The look-ups have let go of the parents, or DDL would wait for the whole copy.
              db.sql("set lock_wait_timeout = 20; lock tables grand write");
            }
            return reads.add(
                Map.entry(cut, Following.lines(layout, Following.bulk(session, layout))));
          });
      Transcript transcript = new Transcript(following);
      assertThat(reads.stream().map(Map.Entry::getKey).distinct()).hasSizeGreaterThan(1);
      for (Map.Entry<String, List<String>> read : reads) {
        Multiset<String> found = HashMultiset.create(read.getValue());
        Multiset<String> logged = transcript.rowsAt(read.getKey());
        assertThat(Multisets.difference(logged, found)).as("lost at " + read.getKey()).isEmpty();
        assertThat(Multisets.difference(found, logged)).as("early at " + read.getKey()).isEmpty();
      }
    }
  }

  private void whileWriting(TestDatabase db, Turn turn, Session.Work<?> read) throws Exception {
    AtomicBoolean over = new AtomicBoolean();
    AtomicInteger turns = new AtomicInteger();
    ExecutorService threads = Executors.newFixedThreadPool(WRITERS);
    List<Future<?>> writers = new ArrayList<>();
    for (int i = 0; i < WRITERS; i++) {
      int first = i;
      writers.add(
          threads.submit(
              () -> {
                try (Connection connection = connect(db);
                    Statement statement = connection.createStatement()) {
                  connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
                  for (int n = first; !over.get(); n += WRITERS) {
                    for (String sql : turn.statements(n)) {
                      execute(statement, sql);
                    }
                    turns.incrementAndGet();
                  }
                }
                return null;
              }));
    }
    try {
      await().atMost(Duration.ofMinutes(1)).until(() -> turns.get() >= WRITERS);
      for (int i = 0; i < cuts(); i++) {
        read.run();
      }
    } finally {
      over.set(true);
      threads.shutdown();
      for (Future<?> writer : writers) {
        writer.get();
      }
    }
  }

  private static void execute(Statement statement, String sql) throws SQLException {
    try {
      statement.execute(sql);
    } catch (SQLTransactionRollbackException deadlock) {
      execute(statement, sql);
    }
  }

  static Connection connect(TestDatabase db) throws SQLException {
    Properties login = new Properties();
    login.setProperty("user", TestDatabase.USER);
    login.setProperty("password", TestDatabase.PASSWORD);
    login.setProperty("allowPublicKeyRetrieval", "true");
    return new org.mariadb.jdbc.Driver().connect(db.jdbcUrl().replace("mysql", "mariadb"), login);
  }
}
