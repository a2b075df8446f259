package io.chunjun.connector.rdbms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chunjun.connector.jdbc.dialect.Endpoint;
import io.chunjun.connector.jdbc.dialect.Purpose;
import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RdbmsSessionTest {
  @TempDir Path folder;

  @Test
  void aMissingDriverIsRefusedByName() {
    Drivers none = new Drivers(List.of(folder.resolve("drivers").toString()), false);
    assertThatThrownBy(() -> none.find(endpoint("jdbc:h2:mem:"), null))
        .hasMessageContainingAll("jdbc:h2:mem:", "Put its jar into " + folder, "driverJar");
    assertThatThrownBy(() -> none.find(endpoint("jdbc:h2:mem:"), "org.h2.Driver"))
        .hasMessageContaining("org.h2.Driver is missing");
  }

  @Test
  void oneSetOfJarsHasOneLoader() throws Exception {
    Class<?> found = h2().find(endpoint("jdbc:h2:mem:"), null).getClass();
    assertThat(found)
        .isSameAs(h2().find(endpoint("jdbc:h2:mem:"), "org.h2.Driver").getClass())
        .isNotSameAs(org.h2.Driver.class);
  }

  @Test
  void aSilentServerIsGivenUpOn() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String url = "jdbc:h2:tcp://127.0.0.1:" + silent.getLocalPort() + "/x";
      Endpoint endpoint = new Endpoint(url, null, null, Map.of(), null, List.of(), 1, 0);
      assertThatThrownBy(() -> new RdbmsDialect(h2(), null).connect(endpoint, Purpose.READ))
          .hasMessageContaining("no answer within 1 s");
    }
  }

  @Test
  void anUnderscoreInANameIsNoPattern() throws Exception {
    try (Session session = open("jdbc:h2:mem:")) {
      session.runScript(
          "create table a_b (x int); create table axb (y int); create schema s; create table s.a_b"
              + " (z int)");
      assertThat(session.inspector().describe(TableName.of("A_B")).orElseThrow().columnNames())
          .containsExactly("X");
      assertThat(
              session.inspector().describe(new TableName("S", "A_B")).orElseThrow().columnNames())
          .containsExactly("Z");
      assertThat(session.inspector().tableNames(null)).containsExactlyInAnyOrder("A_B", "AXB");
    }
  }

  @Test
  void pagingIsProbed() throws Exception {
    try (Session session = open("jdbc:h2:mem:;MODE=STRICT")) {
      String query = session.syntax().oneRow("select x from system_range(1, 9) order by x", 4);
      assertThat(query).contains("FETCH");
      assertThat(session.texts(query)).containsExactly("5");
    }
  }

  @Test
  void aWarningOfTruncationIsARefusal() throws Exception {
    PreparedStatement warned =
        (PreparedStatement)
            java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {PreparedStatement.class},
                (proxy, method, arguments) ->
                    method.getName().equals("getWarnings")
                        ? new java.sql.DataTruncation(1, true, false, 6, 3)
                        : null);
    try (Session session = open("jdbc:h2:mem:")) {
      assertThatThrownBy(() -> session.writing().checkWarnings(warned))
          .isInstanceOf(RowsRefusedException.class);
    }
  }

  @Test
  void anUnknownDriverGetsNoJulianDate() {
    Column column = Column.of("born", ValueType.of(Kind.DATE));
    ColumnVector dates = new ColumnVector(column.type(), 1, 0);
    dates.add(LocalDate.of(1582, 10, 10));
    assertThatThrownBy(() -> Binders.of(column, Family.STANDARD).bind(null, 1, dates, 0))
        .hasMessageContaining("before 1583");
  }

  private static Session open(String url) throws SQLException, URISyntaxException {
    return Session.open(new RdbmsDialect(h2(), null), endpoint(url), Purpose.ADMINISTER);
  }

  private static Drivers h2() throws URISyntaxException {
    Path jar =
        Path.of(org.h2.Driver.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    return new Drivers(List.of(jar.toString()), true);
  }

  private static Endpoint endpoint(String url) {
    return new Endpoint(url, null, null, Map.of(), null, List.of(), 60, 0);
  }
}
