package io.chunjun.connector.mysql.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.chunjun.connector.mysql.log.schema.LoggedStatement;
import io.chunjun.connector.mysql.log.schema.ServerFacts;
import java.text.Normalizer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An event with the text of a statement and the settings of its session. */
final class QueryEvent {
  private static final int LOAD_HEADER_BYTES = 13;
  private static final long MARIADB_EXPLICIT_TIMESTAMPS = 1L << 24;

  /** Under binlog_alter_two_phase, marks the copies that begin and that cancel an ALTER. */
  private static final int STARTS_OR_CANCELS = 2 | 8;

  private static final int ENDS_TWO_PHASES = 4 | 8;
  private static final int TOO_MANY_DATABASES = 254;

  private final LogEvent event;
  private final int error;
  private final Input settings;
  private final Input database;
  private final Input text;

  private long flags;
  private long sqlMode;
  private int clientCollation;
  private int connectionCollation;
  private int micros = -1;
  private int phase;
  private @Nullable String zone;
  private @Nullable Boolean explicitTimestamps;

  QueryEvent(LogEvent event) {
    this.event = event;
    Input in = event.body();
    in.skip(8);
    int databaseLength = in.oneByte();
    error = in.twoBytes();
    int settingsLength = in.twoBytes();
    in.skip(event.type() == LogEvent.LOAD_QUERY ? LOAD_HEADER_BYTES : 0);
    settings = in.slice(settingsLength);
    database = in.slice(databaseLength);
    in.skip(1);
    text = event.type() == LogEvent.COMPRESSED_QUERY ? in.inflated() : in;
  }

  boolean is(String statement) {
    return text.remaining() == statement.length() && startsWith(statement);
  }

  boolean startsWith(String words) {
    if (text.remaining() < words.length()) {
      return false;
    }
    for (int i = 0; i < words.length(); i++) {
      if (text.bytes[text.at + i] != words.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** The rest of a statement that the server has spelt, without quotes, case and accents. */
  String nameAfter(String words) {
    String name =
        new String(text.bytes, text.at + words.length(), text.remaining() - words.length(), UTF_8);
    if (name.startsWith("`") || name.startsWith("\"")) {
      String quote = name.substring(0, 1);
      name = name.substring(1, name.length() - 1).replace(quote + quote, quote);
    }
    return Normalizer.normalize(name, Normalizer.Form.NFD)
        .replaceAll("\\p{Mn}", "")
        .toLowerCase(Locale.ROOT);
  }

  /**
   * The statement, unless it has no effect at this place. It can be asked for once.
   *
   * @param alone whether it is a transaction by itself
   */
  Optional<LoggedStatement> statement(ServerFacts server, boolean alone) {
    List<Integer> preferredCollations = new ArrayList<>();
    boolean known = true;
    while (known && settings.remaining() > 0) {
      known = readSetting(preferredCollations);
    }
    if ((phase & STARTS_OR_CANCELS) != 0) {
      return Optional.empty();
    }
    if (server.version().mariaDb() && server.version().number() >= 101_000) {
      explicitTimestamps = (flags & MARIADB_EXPLICIT_TIMESTAMPS) != 0;
    }
    byte[] bytes = text.copy(text.remaining());
    String sql = new String(bytes, UTF_8);
    // The server spells the head of CREATE TABLE AS SELECT in UTF-8, whatever the event says.
    boolean generated = !alone && sql.startsWith("CREATE ") && sql.indexOf(0xFFFD) < 0;
    String client = "utf8mb4";
    String connection = client;
    if (!generated && clientCollation != 0 && !CharMatcher.ascii().matchesAllOf(sql)) {
      client = server.charsetOf(clientCollation);
      connection = server.charsetOf(connectionCollation);
      sql = server.transcoder(client).text(bytes);
    }
    return Optional.of(
        new LoggedStatement(
            sql,
            database.text(database.remaining()),
            sqlMode,
            client,
            connection,
            preferredCollations,
            Instant.ofEpochSecond(event.seconds(), Math.max(0, micros) * 1000L),
            micros >= 0,
            zone,
            explicitTimestamps,
            error != 0,
            event.usesTemporaryTable()));
  }

  /** Returns false for an unknown one, whose length is unknown too. Newer ones come last. */
  private boolean readSetting(List<Integer> preferredCollations) {
    Input in = settings;
    switch (in.oneByte()) {
      case 0 -> flags = in.little(4);
      case 1 -> sqlMode = in.little(8);
      case 3, 10 -> in.skip(4);
      case 4 -> {
        clientCollation = in.twoBytes();
        connectionCollation = in.twoBytes();
        in.skip(2);
      }
      case 5 -> zone = in.text(in.oneByte());
      case 6 -> in.skip(in.oneByte());
      case 7, 8 -> in.skip(2);
      case 9, 17, 129 -> in.skip(8);
      case 11 -> {
        in.skip(in.oneByte());
        in.skip(in.oneByte());
      }
      case 12 -> {
        int names = in.oneByte();
        for (int left = names == TOO_MANY_DATABASES ? 0 : names; left > 0; ) {
          left -= in.oneByte() == 0 ? 1 : 0;
        }
      }
      case 13, 128 -> micros = (int) in.little(3);
      case 16 -> explicitTimestamps = in.oneByte() != 0;
      case 18 -> preferredCollations.add(in.twoBytes());
      case 19, 20 -> in.skip(1);
      case 130 -> {
        phase = in.oneByte();
        in.skip((phase & ENDS_TWO_PHASES) == 0 ? 0 : 8);
      }
      case 131 -> {
        for (int left = in.oneByte(); left > 0; left--) {
          in.skip(2);
          preferredCollations.add(in.twoBytes());
        }
      }
      default -> {
        return false;
      }
    }
    return true;
  }
}
