package io.chunjun.connector.mysql.log.schema;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.connector.mysql.MySqlSession;
import io.chunjun.connector.mysql.ServerVersion;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.row.ValueText;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the log leaves out, and the server is asked for. It connects when it is first needed. */
public final class ServerFacts implements AutoCloseable {
  private static final Set<String> SYSTEM_DATABASES =
      Set.of("mysql", "sys", "information_schema", "performance_schema");
  private static final String BASE_TABLES =
      "SELECT table_schema, table_name FROM information_schema.tables WHERE table_type IN ('BASE"
          + " TABLE', 'SYSTEM VERSIONED')";
  private static final String INDIRECT =
      "SELECT table_name FROM information_schema.views WHERE table_schema = ? UNION ALL SELECT"
          + " event_object_table FROM information_schema.triggers WHERE event_object_schema = ?"
          + " UNION ALL SELECT routine_name FROM information_schema.routines WHERE routine_schema"
          + " = ?";

  /** A look-up. */
  @FunctionalInterface
  public interface Question<T> {
    T in(MySqlSession session) throws SQLException;
  }

  private record Basics(ServerVersion version, String database, long nameCase) {}

  private record Charset(String defaultCollation, int widest) {}

  private final Supplier<MySqlSession> connector;
  private final Supplier<Basics> basics = Suppliers.memoize(this::readBasics);
  private final Supplier<Map<String, Charset>> charsets = Suppliers.memoize(this::readCharsets);
  private final Map<Integer, String> collations = new HashMap<>();
  private final Map<String, Transcoder> transcoders = new HashMap<>();
  private @Nullable MySqlSession session;

  public ServerFacts(Supplier<MySqlSession> connector) {
    this.connector = connector;
  }

  /** A connection that was lost while it idled is replaced once. */
  public <T> T ask(Question<T> question) {
    boolean fresh = session == null;
    MySqlSession open = session == null ? connector.get() : session;
    session = open;
    try {

      return question.in(open);
    } catch (SQLException e) {
      close();
      if (!fresh && SqlErrors.isOutage(e)) {
        return ask(question);
      }
      throw SqlErrors.failure("Cannot query " + open.endpoint(), e);
    }
  }

  public ServerVersion version() {
    return basics.get().version;
  }

  public String defaultDatabase() {
    return basics.get().database;
  }

  /** As layouts name a table: without the default database, and in the case that is stored. */
  public TableName ownName(TableName table) {
    String database = stored(requireNonNullElse(table.schema(), defaultDatabase()));
    return new TableName(
        folded(database).equals(folded(defaultDatabase())) ? null : database, stored(table.name()));
  }

  /** All but the server's own. */
  public List<TableName> tables() {
    return ask(
            open ->
                open.query(BASE_TABLES, row -> new TableName(row.getString(1), row.getString(2))))
        .stream()
        .map(this::ownName)
        .filter(table -> !isSystem(table))
        .sorted(Comparator.comparing(TableName::toString))
        .toList();
  }

  /** A base table as it is now. */
  public Optional<Table> describe(TableName name) {
    String database = requireNonNullElse(name.schema(), defaultDatabase());
    String query = BASE_TABLES + " AND table_schema = ? AND table_name = ?";
    Optional<Table> table =
        ask(
            open -> {
              try {
                return open.texts(query, database, name.name()).isEmpty()
                    ? Optional.empty()
                    : open.inspector().describe(name);
              } catch (SQLException e) {
                // It was dropped between two look-ups.
                if (!SqlErrors.state(e).equals("42S02")) {
                  throw e;
                }
                return Optional.empty();
              }
            });
    return table.map(
        found ->
            found.withForeignKeys(
                found.foreignKeys().stream()
                    .map(key -> Keys.withParent(key, ownName(key.parent()), key.parentColumns()))
                    .toList()));
  }

  public String charsetOf(int collationId) {
    return charsetOf(collation(collationId));
  }

  /** The most bytes of one character. */
  public int widestCharacter(String charset) {
    return charset(charset).widest;
  }

  public Transcoder transcoder(String charset) {
    return transcoders.computeIfAbsent(charset, absent -> Transcoder.of(charset, this));
  }

  @Override
  public void close() {
    if (session != null) {
      session.close();
      session = null;
    }
  }

  static boolean isSystem(TableName table) {
    return table.schema() != null && SYSTEM_DATABASES.contains(table.schema());
  }

  static String charsetOf(String collation) {
    return collation.split("_", 2)[0];
  }

  /** A name as the server compares those of tables and databases. */
  String folded(String name) {
    return basics.get().nameCase == 0 ? name : name.toLowerCase(Locale.ROOT);
  }

  TableName folded(TableName table) {
    String database = table.schema();
    return new TableName(database == null ? null : folded(database), folded(table.name()));
  }

  /** The name of a character set or collation as the catalog has it. */
  String spelt(String name) {
    String utf8 = charsets.get().containsKey("utf8mb3") ? "utf8mb3" : "utf8";
    return name.toLowerCase(Locale.ROOT).replaceFirst("^utf8(mb3)?(?=_|$)", utf8);
  }

  String defaultCollation(String charset) {
    return charset(charset).defaultCollation;
  }

  String collation(int id) {
    return collations.computeIfAbsent(id, absent -> ask(open -> readCollation(open, id)));
  }

  /** The default that a database has now, or the server's if the database is gone. */
  String collationOf(String database) {
    String query =
        "SELECT COALESCE((SELECT default_collation_name FROM information_schema.schemata WHERE"
            + " schema_name = ? LIMIT 1), @@global.collation_server)";
    return spelt(ask(open -> open.texts(query, database).get(0)));
  }

  /** The value that new sessions get now. */
  String setting(String name) {
    return ask(open -> open.texts("SELECT @@global." + name).get(0));
  }

  /** The zone that the catalog's descriptions give to TIMESTAMP columns. */
  Optional<ZoneId> zone() {
    return ask(open -> Optional.ofNullable(open.zone().known()));
  }

  /** By the server's own rules, which also know the zone SYSTEM. */
  LocalDateTime converted(LocalDateTime time, String from, String to) {
    String query = "SELECT CAST(CAST(CONVERT_TZ(?, ?, ?) AS DATETIME(6)) AS CHAR)";
    return ask(open -> Optional.ofNullable(open.texts(query, ValueText.of(time), from, to).get(0)))
        .map(text -> LocalDateTime.parse(text.replace(' ', 'T')))
        .orElseThrow(() -> UnclearException.notUnderstood("the time zone " + from + " or " + to));
  }

  /** Whether the character set has all of a text's characters. */
  boolean canHold(String charset, String text) {
    if (CharMatcher.ascii().matchesAllOf(text) || charset.equals("utf8mb4")) {
      return true;
    }
    String query = "SELECT CONVERT(CONVERT(? USING " + known(charset) + ") USING utf8mb4)";
    return text.equals(ask(open -> open.texts(query, text)).get(0));
  }

  /** In lower case, the views, routines and tables with triggers that this user sees. */
  Set<String> indirectWriters(String database) {
    return ask(open -> open.texts(INDIRECT, database, database, database)).stream()
        .map(name -> name.toLowerCase(Locale.ROOT))
        .collect(Collectors.toSet());
  }

  /** The name, which is then safe to put into a statement. */
  String known(String charset) {
    charset(charset);
    return charset;
  }

  private Charset charset(String name) {
    Charset charset = charsets.get().get(spelt(name));
    if (charset == null) {
      throw UnclearException.notUnderstood("the character set " + name);
    }
    return charset;
  }

  private String stored(String name) {
    return basics.get().nameCase == 1 ? name.toLowerCase(Locale.ROOT) : name;
  }

  private Basics readBasics() {
    return ask(
        open -> {
          String database = open.texts("SELECT DATABASE()").get(0);
          return new Basics(
              open.version(),
              requireNonNullElse(database, ""),
              open.number("@@lower_case_table_names"));
        });
  }

  private Map<String, Charset> readCharsets() {
    String query =
        "SELECT character_set_name, default_collate_name, maxlen FROM"
            + " information_schema.character_sets";
    return ask(
            open ->
                open.query(
                    query,
                    row ->
                        Map.entry(row.getString(1), new Charset(row.getString(2), row.getInt(3)))))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private static String readCollation(MySqlSession open, int id) throws SQLException {
    // Since 10.10 MariaDB has collations that serve several character sets.
    String list =
        open.version().mariaDb() && open.version().number() >= 101_001
            ? "full_collation_name FROM information_schema.collation_character_set_applicability"
            : "collation_name FROM information_schema.collations";
    return open.texts("SELECT " + list + " WHERE id = ?", id).stream()
        .findFirst()
        .orElseThrow(() -> new SQLException("the log names the unknown collation " + id));
  }
}
