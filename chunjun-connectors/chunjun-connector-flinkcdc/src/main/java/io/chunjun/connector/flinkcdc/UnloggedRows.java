package io.chunjun.connector.flinkcdc;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Pattern;

/** Tells the MySQL statements that change a table's rows without logging them. */
final class UnloggedRows {
  private static final Pattern NOISE =
      Pattern.compile("(?s)'(?:[^'\\\\]++|\\\\.)*+'|/\\*(?!!).*?\\*/|(?:#|-- )[^\\n]*+");
  private static final Pattern TRUNCATE = Pattern.compile("(?is)TRUNCATE\\b.*");
  private static final Pattern WHOLE_TABLE =
      Pattern.compile("(?is)(TRUNCATE|DROP\\s+TABLES?|RENAME\\s+TABLES?)\\b.*");
  private static final Pattern PART =
      Pattern.compile(
          "(?i)\\b((DROP|TRUNCATE|EXCHANGE|DISCARD|IMPORT)\\s+(PARTITION|TABLESPACE)\\b"
              + "|RENAME\\s++(?!(COLUMN|INDEX|KEY)\\b)"
              + "|ON\\s+(DELETE|UPDATE)\\s+(CASCADE|SET\\s+NULL))");

  private UnloggedRows() {}

  static boolean truncates(String statement) {
    return TRUNCATE.matcher(bare(statement)).matches();
  }

  /** A column that is dropped or renamed can be replaced by another of its name. */
  static boolean changedBy(String statement, List<String> columns) {
    String sql = bare(statement);
    String names = columns.stream().map(Pattern::quote).collect(joining("|", "(?:", ")"));
    Pattern column =
        Pattern.compile(
            "(?iu)\\b(?:(?:DROP(?:\\s+COLUMN)?|RENAME\\s+COLUMN)[\\s`]+"
                + names
                + "(?:[\\s`,;]|$)|CHANGE(?:\\s+COLUMN)?[\\s`]+("
                + names
                + ")[\\s`]++(?!\\1[\\s`]))");
    return WHOLE_TABLE.matcher(sql).matches()
        || PART.matcher(sql).find()
        || column.matcher(sql).find();
  }

  private static String bare(String statement) {
    return NOISE.matcher(statement).replaceAll(" ").strip();
  }
}
