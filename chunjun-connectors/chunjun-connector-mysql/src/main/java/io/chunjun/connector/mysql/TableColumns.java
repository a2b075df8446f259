package io.chunjun.connector.mysql;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ColumnDetails;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.RawType;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Reads the columns of one table or view. It needs the session's DDL mode. */
public final class TableColumns {
  private static final String QUERY =
      "SELECT column_name, data_type, column_type, COALESCE(character_maximum_length,"
          + " numeric_precision, 0), COALESCE(datetime_precision, numeric_scale),"
          + " character_set_name, collation_name, is_nullable, column_comment, table_name FROM"
          + " information_schema.columns WHERE table_schema = ? AND table_name = ? ORDER BY"
          + " ordinal_position";
  private static final Set<Integer> DENIED = Set.of(1142, 1143);

  private final MySqlSession session;
  private final TableName table;
  private final TableDdl ddl;

  private record Listed(String name, RawType raw, boolean nullable, String comment, String table) {}

  TableColumns(MySqlSession session, TableName table, TableDdl ddl) {
    this.session = session;
    this.table = table;
    this.ddl = ddl;
  }

  /** The names are as the catalog stores them. */
  List<Column> read(String schema, String name) throws SQLException {
    List<Column> columns = new ArrayList<>();
    for (Listed listed : session.query(QUERY, TableColumns::listed, schema, name)) {
      if (listed.table.equals(name)) {
        columns.add(column(listed));
      }
    }
    return columns;
  }

  private static Listed listed(ResultSet row) throws SQLException {
    String name = row.getString(2).toLowerCase(Locale.ROOT);
    String declaration = row.getString(3);
    boolean labelled = name.equals("enum") || name.equals("set");
    RawType raw =
        new RawType(
            MySqlTypes.ENGINE,
            name,
            declaration,
            row.getLong(4),
            row.getString(5) == null ? ValueType.ANY_SCALE : row.getInt(5),
            !labelled && declaration.contains(" unsigned"),
            row.getString(6),
            row.getString(7),
            labelled
                ? DdlText.items(declaration.substring(name.length())).stream()
                    .map(item -> DdlText.string(item.get(0)))
                    .toList()
                : List.of());
    return new Listed(
        row.getString(1),
        raw,
        row.getString(8).equals("YES"),
        requireNonNullElse(row.getString(9), ""),
        row.getString(10));
  }

  private Column column(Listed listed) throws SQLException {
    ColumnDdl clauses = ColumnDdl.parse(listed.name, ddl.column(listed.name));
    RawType raw = listed.raw;
    if (clauses.jsonCheck()) {
      raw = respelt(raw, "json", "json", List.of());
    } else if (session.version().mariaDb()
        && raw.labels().stream().anyMatch(label -> mayHaveLostCharacters(label, listed.raw))) {
      List<String> labels = exactLabels(listed);
      String list = labels.stream().map(MySqlSyntax::ddlText).collect(joining(",", "(", ")"));
      raw = respelt(raw, raw.name(), raw.name() + list, labels);
    }
    ValueType type = new MySqlTypes().toValueType(raw);
    if (session.refusesZeroDates() && type.has(Trait.ZERO_DATES)) {
      type = ValueType.of(type.kind()).scaled(type.scale()).between(type.min(), type.max());
    }
    String sql = clauses.defaultSql();
    ColumnDetails details =
        new ColumnDetails(
            sql == null ? null : ColumnDdl.meaning(exactDefault(sql, listed, type), type),
            clauses.numbered() ? ddl.nextNumber() : null,
            clauses.generatedAs(),
            clauses.nativeClause(),
            listed.comment.isEmpty() ? null : listed.comment);
    return new Column(listed.name, raw, type, listed.nullable, false, null, details);
  }

  /** Printed DDL has six digits of a FLOAT and no emoji. The default's value has it all. */
  private String exactDefault(String printed, Listed column, ValueType type) throws SQLException {
    String value = "DEFAULT(t." + session.syntax().quote(column.name) + ")";
    boolean string = printed.startsWith("'");
    String spelling;
    if (type.kind() == Kind.FLOAT && printed.matches("'?[-\\d.e]+'?")) {
      spelling = value + " + 0e0";
    } else if (string && type.kind() == Kind.BYTES && !printed.matches("[ -~&&[^?]]*")) {
      spelling = "CONCAT('0x', HEX(" + value + "))";
    } else if (string && mayHaveLostCharacters(printed, column.raw)) {
      spelling = "CONVERT(" + value + " USING utf8mb4)";
    } else {
      return printed;
    }
    // The join gives a row even if the table has none, though only a nullable column's default.
    String query =
        "SELECT "
            + spelling
            + " FROM (SELECT 1) one LEFT JOIN "
            + session.syntax().quote(table)
            + " t ON TRUE LIMIT 1";
    String exact;
    try {
      exact = session.texts(query).get(0);
    } catch (SQLException e) {
      if (!DENIED.contains(e.getErrorCode())) {
        throw e;
      }
      return printed;
    }
    if (exact == null) {
      return printed;
    } else if (type.kind() == Kind.FLOAT) {
      return ValueText.of((float) Double.parseDouble(exact));
    }
    return type.kind() == Kind.BYTES ? exact : MySqlSyntax.ddlText(exact);
  }

  /** A variable of the column's type gives each label by its number. */
  private List<String> exactLabels(Listed column) throws SQLException {
    List<String> labels = new ArrayList<>(column.raw.labels());
    for (int i = 0; i < labels.size(); i++) {
      if (mayHaveLostCharacters(labels.get(i), column.raw)) {
        String number =
            column.raw.name().equals("set")
                ? Long.toUnsignedString(1L << i)
                : Integer.toString(i + 1);
        String block =
            "BEGIN NOT ATOMIC DECLARE v TYPE OF "
                + session.syntax().quote(table)
                + "."
                + session.syntax().quote(column.name)
                + " DEFAULT "
                + number
                + "; SELECT v; END";
        labels.set(i, session.texts(block).get(0));
      }
    }
    return labels;
  }

  /** The catalog is in utf8mb3, which shows a character beyond it as a question mark. */
  public static boolean mayHaveLostCharacters(String text, RawType raw) {
    return text.contains("?")
        && String.valueOf(raw.charset()).matches("utf8mb4|utf16.*|utf32|gb18030");
  }

  private static RawType respelt(
      RawType raw, String name, String declaration, List<String> labels) {
    return new RawType(
        raw.engine(),
        name,
        declaration,
        raw.size(),
        raw.scale(),
        false,
        raw.charset(),
        raw.collation(),
        labels);
  }
}
