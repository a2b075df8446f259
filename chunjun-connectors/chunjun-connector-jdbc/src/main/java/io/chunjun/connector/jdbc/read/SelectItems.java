package io.chunjun.connector.jdbc.read;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What can be told from the text of a job's SQL, without asking the database. */
final class SelectItems {
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)'(?:[^'\\\\]++|\\\\.)*+'|\"[^\"]*+\"|`[^`]*+`|--[^\\n]*+|/\\*.*?\\*/|[(\\[,\\])]");
  private static final Pattern UNREPEATABLE =
      Pattern.compile(
          "(?i)\\b(limit|offset|fetch|top|tablesample|over|distinct\\s+on|rand(om)?|rownum|nextval|clock_timestamp)\\b|uuid\\w*\\s*\\(|:=");
  private static final Pattern VARYING =
      Pattern.compile(
          "(?i)\\b(now|sysdate|curtime|getdate|timeofday|rand(om)?|nextval|\\w*uuid\\w*|(clock|statement|transaction)_timestamp)\\s*\\("
              + "|\\b(current_time|localtime|utc_time)(stamp)?\\b|\\bunix_timestamp\\s*\\(\\s*\\)|\\(.*'now'");
  private static final Pattern DISTINCT = Pattern.compile("(?i)\\s*(distinct(row)?|unique)\\b");

  private SelectItems() {}

  /** Cuts an entry such as {@code "id, max(a, b)"} at its outermost commas. */
  static List<String> split(String entry) {
    List<String> items = new ArrayList<>();
    Matcher token = TOKEN.matcher(entry);
    int depth = 0;
    int start = 0;
    while (token.find()) {
      switch (token.group()) {
        case "(", "[" -> depth++;
        case ")", "]" -> depth--;
        case "," -> {
          if (depth == 0) {
            items.add(entry.substring(start, token.start()).strip());
            start = token.end();
          }
        }
        default -> {}
      }
    }
    items.add(entry.substring(start).strip());
    return items;
  }

  /**
   * Whether reading in parts surely gives the rows that reading whole would. It errs towards no.
   */
  static boolean isRepeatable(String sql) {
    return !UNREPEATABLE.matcher(sql).find();
  }

  /** Whether an item is known to give another value at each read. */
  static boolean varies(String item) {
    return VARYING.matcher(item).find();
  }

  static boolean isDistinct(String item) {
    return DISTINCT.matcher(item).lookingAt();
  }
}
