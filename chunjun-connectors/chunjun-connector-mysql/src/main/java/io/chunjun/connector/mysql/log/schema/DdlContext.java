package io.chunjun.connector.mysql.log.schema;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import io.chunjun.core.catalog.TableName;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a statement's meaning depends on. */
record DdlContext(LoggedStatement statement, ServerFacts server) {
  boolean isMariaDb() {
    return server.version().mariaDb();
  }

  String database(TableName table) {
    return requireNonNullElse(table.schema(), server.defaultDatabase());
  }

  boolean hasExplicitTimestamps() {
    Boolean logged = statement.explicitTimestamps();
    return logged == null
        ? server.setting("explicit_defaults_for_timestamp").matches("1|ON")
        : logged;
  }

  /** The collation that a character set and a collation, of which either may be left out, mean. */
  String collation(@Nullable String charset, @Nullable String collation, String inherited) {
    if (collation != null) {
      String name = server.spelt(collation);
      String set = charset == null ? ServerFacts.charsetOf(inherited) : server.spelt(charset);
      if (name.equals("default")) {
        throw UnclearException.notUnderstood("COLLATE DEFAULT");
      }
      return name.startsWith("uca1400") ? set + "_" + name : name;
    } else if (charset == null) {
      return inherited;
    }
    String set = server.spelt(charset);
    return statement.preferredCollations().stream()
        .map(server::collation)
        .filter(preferred -> ServerFacts.charsetOf(preferred).equals(set))
        .findFirst()
        .orElseGet(() -> server.defaultCollation(set));
  }

  /** Whether a string of the statement reaches a column of this character set as it is. */
  boolean keeps(String text, @Nullable String charset) {
    if (CharMatcher.ascii().matchesAllOf(text)) {
      return true;
    } else if (text.indexOf(0xFFFD) >= 0) {
      return false;
    }
    String client = statement.clientCharset();
    String connection = statement.connectionCharset();
    if (charset == null) {
      return client.startsWith("utf8") && connection.equals(client);
    }
    return Stream.of(client, connection, charset)
        .allMatch(each -> !each.equals("binary") && server.canHold(each, text));
  }
}
