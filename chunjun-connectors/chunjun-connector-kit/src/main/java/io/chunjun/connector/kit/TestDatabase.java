package io.chunjun.connector.kit;

/** An empty database of a test's own. It is read and written with the database's own client. */
public interface TestDatabase {
  String USER = "etl";
  String PASSWORD = "Tr0ub4dorMarker";

  /** The name of its connector. */
  String connector();

  String name();

  String jdbcUrl();

  /** The URL for sync, with the login. */
  String url();

  /** Runs statements as an administrator, in UTC, stopping at the first error. */
  Programs.Result attempt(String sql);

  /** The rows of a result as lines, with | between columns and NULL for null. */
  default String sql(String sql) {
    return attempt(sql).orThrow().replaceFirst("\n\\z", "");
  }

  default long count(String table) {
    return Long.parseLong(sql("select count(*) from " + table));
  }
}
