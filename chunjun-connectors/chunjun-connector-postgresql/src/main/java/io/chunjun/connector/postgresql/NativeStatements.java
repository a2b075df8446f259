package io.chunjun.connector.postgresql;

import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.core.catalog.NativeFeature;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.JobContext;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Runs the statements of native features. What exists already stays as it is, and what needs a
 * routine or table that was not copied is listed instead.
 */
final class NativeStatements {
  static final String CREATE_SCHEMA = "CREATE SCHEMA ";
  static final String NO_SUCH_ROUTINE = "42883";
  static final String NO_SUCH_TABLE = "42P01";
  static final String NO_SUCH_OBJECT = "42704";

  private static final Set<String> EXISTS_ALREADY = Set.of("42710", "42P07");
  private static final Pattern NEW_DOMAIN = Pattern.compile("CREATE DOMAIN (.*?) AS ");

  /** Definitions name an extension's objects without a schema, wherever the target keeps them. */
  private static final String SEE_EXTENSIONS =
      """
      SELECT set_config('search_path', concat_ws(', ', current_setting('search_path'),
                        string_agg(DISTINCT quote_ident(nspname), ', ')), false)
      FROM pg_extension JOIN pg_namespace n ON n.oid = extnamespace
      WHERE nspname <> ALL (current_schemas(true)) AND current_schema() IS NOT NULL AND extname = ?
      """;

  private static final Pattern EXTENSION =
      Pattern.compile("CREATE EXTENSION IF NOT EXISTS \"?([\\w-]+)");

  private final PostgresSession session;
  private final JobContext context;

  /** Other tables may use these, so they get no further constraint or default. */
  private final Set<String> existingDomains = new HashSet<>();

  NativeStatements(PostgresSession session, JobContext context) {
    this.session = session;
    this.context = context;
  }

  void run(String sql) throws SQLException {
    // Even IF NOT EXISTS needs the right to create a schema.
    boolean schemaExists =
        sql.startsWith(CREATE_SCHEMA)
            && session.holds(
                "SELECT to_regnamespace(?) IS NOT NULL", sql.substring(CREATE_SCHEMA.length()));
    if (schemaExists
        || existingDomains.stream()
            .anyMatch(domain -> sql.startsWith("ALTER DOMAIN " + domain + " "))) {
      return;
    }
    try {
      session.execute(sql);
      seeExtension(sql);
    } catch (SQLException e) {
      String state = SqlErrors.state(e);
      Matcher domain = NEW_DOMAIN.matcher(sql);
      if (state.equals(NO_SUCH_ROUTINE)
          || state.equals(NO_SUCH_TABLE)
          || (state.equals(NO_SUCH_OBJECT) && sql.contains(" INDEX "))) {
        context.omit(sql + ", as it needs something that is not copied");
      } else if (!EXISTS_ALREADY.contains(state) || TableFeatures.createsPartition(sql)) {
        throw e;
      } else if (domain.lookingAt()) {
        existingDomains.add(domain.group(1));
      }
    }
  }

  /** Puts the extensions that a table needs on this connection's search path. */
  void seeExtensions(Table model) throws SQLException {
    for (NativeFeature feature : model.featuresAt(NativeFeature.Place.BEFORE_CREATE)) {
      seeExtension(feature.sql());
    }
  }

  private void seeExtension(String sql) throws SQLException {
    Matcher extension = EXTENSION.matcher(sql);
    if (extension.lookingAt()) {
      session.texts(SEE_EXTENSIONS, extension.group(1));
    }
  }
}
