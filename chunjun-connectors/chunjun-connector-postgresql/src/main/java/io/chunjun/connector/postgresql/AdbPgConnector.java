package io.chunjun.connector.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chunjun.connector.jdbc.option.ConnectionOptions;
import io.chunjun.connector.jdbc.option.WriterOptions;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** AnalyticDB for PostgreSQL 6 and 7. DataX's writer names its table without a connection list. */
public final class AdbPgConnector extends WarehouseConnector {
  private static final Option<String> HOST =
      Option.of("host", OptionType.TEXT, "In place of connection: the server.")
          .withExample("localhost");
  private static final Option<Long> PORT =
      Option.of("port", OptionType.wholeNumber(1, 65_535), "With host: its port.")
          .withDefault(5432L);
  private static final Option<String> DATABASE =
      Option.of("database", OptionType.TEXT, "With host: the database.").withExample("warehouse");
  private static final Option<String> SCHEMA =
      Option.of("schema", OptionType.TEXT, "With host: the table's schema.");
  private static final Option<String> TABLE =
      Option.of("table", OptionType.TEXT, "With host: the table.").withExample("orders");

  @Override
  public String name() {
    return "adbpg";
  }

  @Override
  public List<String> aliases() {
    return List.of("adbpostgresql");
  }

  @Override
  public String summary() {
    return "AnalyticDB for PostgreSQL (not run against a real server; PostgreSQL stands in)";
  }

  @Override
  protected OptionSet inPlaceOfConnection() {
    return OptionSet.of(HOST, PORT, DATABASE, SCHEMA, TABLE);
  }

  @Override
  protected Options withConnection(Options writer, Findings findings) {
    if (writer.isSet(WriterOptions.CONNECTION)) {
      // A SQL table's schema arrives in both places.
      boolean sameSchema =
          writer.list(WriterOptions.CONNECTION).stream()
              .allMatch(each -> each.find(ConnectionOptions.SCHEMA).equals(writer.find(SCHEMA)));
      Stream.of(HOST, PORT, DATABASE, SCHEMA, TABLE)
          .filter(option -> writer.isSet(option) && !(option.equals(SCHEMA) && sameSchema))
          .forEach(
              option ->
                  findings.problem(
                      writer.path(option), "cannot be combined with connection. Remove one."));
      return writer;
    }
    List<Option<String>> missing =
        Stream.of(HOST, DATABASE, TABLE).filter(option -> !writer.isSet(option)).toList();
    missing.forEach(
        option ->
            findings.problem(
                writer.path(option), "is missing. Give host, database and table, or connection."));
    if (!missing.isEmpty()) {
      return writer;
    }
    String host = writer.get(HOST);
    if (!host.matches("[\\w.-]+|\\[[\\p{XDigit}:.]+]")) {
      findings.problem(writer.path(HOST), "must be only a host's name or address, without a port.");
      return writer;
    }
    String database = URLEncoder.encode(writer.get(DATABASE), UTF_8);
    Map<String, Object> connection = new HashMap<>();
    connection.put(
        ConnectionOptions.JDBC_URL.key(),
        "jdbc:postgresql://" + host + ":" + writer.get(PORT) + "/" + database);
    connection.put(ConnectionOptions.TABLE.key(), writer.get(TABLE));
    writer.find(SCHEMA).ifPresent(name -> connection.put(ConnectionOptions.SCHEMA.key(), name));
    return writer.overriddenBy(
        OptionSet.of(WriterOptions.CONNECTION)
            .parse(Map.of(WriterOptions.CONNECTION.key(), connection), writer.path(), findings));
  }
}
