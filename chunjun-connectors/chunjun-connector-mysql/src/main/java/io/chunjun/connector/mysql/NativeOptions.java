package io.chunjun.connector.mysql;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.NativeFeature;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.type.RawType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Decides what a server can keep of the definition of a table from another MySQL or MariaDB. */
final class NativeOptions {
  static final String COLLATE = "COLLATE=";
  static final String INNODB = "ENGINE=InnoDB";
  private static final String ENGINE = "ENGINE=";

  /** Engines that keep rows themselves. A copy in any other would point at the source's rows. */
  private static final Set<String> STORING =
      Set.of("INNODB", "MYISAM", "ARIA", "MEMORY", "ARCHIVE", "CSV", "ROCKSDB");

  private static final Pattern EVERYWHERE =
      Pattern.compile(
          "(ROW_FORMAT(?!=PAGE)|KEY_BLOCK_SIZE|STATS_\\w+|M.._ROWS|AVG_ROW_LENGTH|PACK_KEYS|CHECKSUM|DELAY_KEY_WRITE)=\\w+");
  private static final Pattern MARIADB_ONLY =
      Pattern.compile(
          "(?i)(ROW_FORMAT|PAGE_CHECKSUM|TRANSACTIONAL|`PAGE_COMPRESS\\w+`)=.*|WITH SYSTEM"
              + " VERSIONING");

  private final MySqlSession session;
  private final Table model;
  private final Consumer<String> omit;

  NativeOptions(MySqlSession session, Table model, Consumer<String> omit) {
    this.session = session;
    this.model = model;
    this.omit = omit;
  }

  /** The collation under which all different texts stay different, as far as the server has one. */
  static String exactCollation(MySqlSession session) throws SQLException {
    for (String name : List.of("utf8mb4_nopad_bin", "utf8mb4_0900_bin")) {
      if (session.hasCollation(name)) {
        return name;
      }
    }
    return "utf8mb4_bin";
  }

  /** The clauses after the column list. */
  List<String> tableOptions() throws SQLException {
    List<String> options = new ArrayList<>();
    for (NativeFeature feature : model.featuresAt(NativeFeature.Place.AFTER_COLUMNS)) {
      String sql = feature.sql();
      if (sql.startsWith(COLLATE)) {
        options.add(COLLATE + collation(sql.substring(COLLATE.length()), "the table"));
      } else if (sql.startsWith(ENGINE)) {
        options.add(ENGINE + engine(sql.substring(ENGINE.length())));
      } else if (feature.description().equals(TableDdl.PARTITIONING)) {
        if (sql.contains(" DIRECTORY")) {
          omit.accept(TableDdl.PARTITIONING);
        } else {
          options.add(sql);
        }
      } else if (EVERYWHERE.matcher(sql).matches()
          || (session.version().mariaDb() && MARIADB_ONLY.matcher(sql).matches())) {
        options.add(sql);
        if (sql.endsWith("VERSIONING")) {
          omit.accept("the history of its rows");
        }
      } else {
        // The value can be a path or another server's password.
        omit.accept("the table option " + sql.split("=", 2)[0].replaceAll("/\\*!\\d+ | \\*/", ""));
      }
    }
    return options;
  }

  /** The column's own type, or the nearest that this server has. */
  String type(Column column) throws SQLException {
    RawType raw = column.raw();
    boolean inherited =
        model.features().stream()
            .anyMatch(feature -> feature.sql().equals(COLLATE + raw.collation()));
    return inherited && !raw.name().equals("json") ? raw.declaration() : collatedType(column);
  }

  /** The same with its collation, even if that is the table's. */
  String collatedType(Column column) throws SQLException {
    RawType raw = column.raw();
    String collation = raw.collation();
    if (raw.name().equals("json")) {
      // Only MariaDB's JSON has a collation. It is text, which MySQL's type would rewrite.
      if (collation == null || session.version().mariaDb()) {
        return "json";
      }
      omit.accept("the JSON check of column " + column.name());
      return "longtext COLLATE utf8mb4_bin";
    } else if (!session.version().hasType(raw.name())) {
      omit.accept("the type " + raw.name() + " of column " + column.name() + " (it is text)");
      return "varchar(45)";
    }
    return collation == null
        ? raw.declaration()
        : raw.declaration() + " COLLATE " + collation(collation, "column " + column.name());
  }

  private String collation(String name, String owner) throws SQLException {
    for (String spelling :
        List.of(
            name,
            name.replace("utf8mb3_", "utf8_"),
            name.replace("_0900_bin", "_nopad_bin"),
            name.replace("4_nopad_bin", "4_0900_bin"))) {
      if (session.hasCollation(spelling)) {
        return spelling;
      }
    }
    // A key that the substitute takes for a duplicate is rejected, so nothing merges.
    List<String> alike =
        name.endsWith("_ci")
            ? List.of("utf8mb4_uca1400_nopad_ai_ci", "utf8mb4_0900_ai_ci", "utf8mb4_unicode_520_ci")
            : List.of();
    String substitute = exactCollation(session);
    for (String candidate : alike) {
      if (session.hasCollation(candidate)) {
        substitute = candidate;
        break;
      }
    }
    omit.accept("the collation " + name + " of " + owner + " (it has " + substitute + ")");
    return substitute;
  }

  private String engine(String name) throws SQLException {
    String query =
        "SELECT engine FROM information_schema.engines WHERE support IN ('YES', 'DEFAULT')";
    if (name.equals("InnoDB")
        || (STORING.contains(name.toUpperCase(Locale.ROOT))
            && session.texts(query).stream().anyMatch(name::equalsIgnoreCase))) {
      return name;
    }
    omit.accept("the engine " + name + " (it has InnoDB)");
    return "InnoDB";
  }
}
