package io.chunjun.connector.sqlite;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.chunjun.connector.jdbc.dialect.Loader;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.connector.jdbc.dialect.Syntax;
import io.chunjun.connector.jdbc.dialect.WriteTarget;
import io.chunjun.connector.jdbc.dialect.Writing;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ColumnDefault;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.connector.WriteMode;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** How SQLite takes rows. */
final class SqliteWriting extends Writing {
  private static final Set<Integer> DATA_ERRORS =
      Set.of(
          SQLiteErrorCode.SQLITE_CONSTRAINT.code,
          SQLiteErrorCode.SQLITE_MISMATCH.code,
          SQLiteErrorCode.SQLITE_TOOBIG.code);
  private static final Pattern OWN_WORDS = Pattern.compile("(?s)\\[SQLITE_\\w+] [^(]*\\((.*)\\)");

  private final SqliteSession session;

  SqliteWriting(SqliteSession session) {
    super(session);
    this.session = session;
  }

  @Override
  public void begin() throws SQLException {
    session.lockUntilCommit();
  }

  @Override
  public Binder binder(Column column) {
    return new CellBinder(column, session.encoding());
  }

  @Override
  public Loader inserter(WriteTarget target) {
    return new InsertLoader(session, target, "");
  }

  /** INSERT OR REPLACE is never used: it also deletes rows that clash on another unique key. */
  @Override
  public Loader loader(WriteTarget target) throws SQLException {
    return target.mode() != WriteMode.INSERT && conflictClauseIsExact(target)
        ? new InsertLoader(session, target, onConflict(target))
        : super.loader(target);
  }

  /**
   * Overrules the table's own ON CONFLICT clauses, which would drop or replace rows. Only a table
   * that has any gets this, since it overrules those in the table's triggers too.
   */
  @Override
  public String respell(String sql, WriteTarget target) {
    boolean overrules =
        CreateText.of(target.table()).filter(CreateText::resolvesConflicts).isPresent();
    return overrules ? sql.replaceFirst("^(INSERT|UPDATE) ", "$1 OR ABORT ") : sql;
  }

  @Override
  public String deleteOne(String table, String condition) {
    return String.format(
        "DELETE FROM %s WHERE _rowid_ = (SELECT _rowid_ FROM %1$s WHERE %s LIMIT 1)",
        table, condition);
  }

  /** SQLite has no DEFAULT keyword in UPDATE. A bare word is text only in a column definition. */
  @Override
  public String defaultOf(Column column) {
    ColumnDefault given = column.details().defaultValue();
    if (given == null) {
      return "NULL";
    }
    String literal = given.literal();
    boolean bareText =
        literal != null && given.sql().matches("(?is)(?!true$|false$|x')[\\p{L}_\"].*");
    return bareText ? session.syntax().text(requireNonNull(literal)) : given.sql();
  }

  @Override
  public Optional<String> sameValue(Column column, String quotedName) {
    return Optional.ofNullable(column.raw().collation())
        .map(loose -> quotedName + " = ? COLLATE BINARY");
  }

  @Override
  public Optional<RowsRefusedException> refusal(SQLException error, WriteTarget target) {
    if (!(error instanceof SQLiteException) || !DATA_ERRORS.contains(error.getErrorCode())) {
      return Optional.empty();
    }
    Matcher words = OWN_WORDS.matcher(String.valueOf(error.getMessage()));
    String cause = words.matches() ? words.group(1) : SqlErrors.message(error);
    if (error.getErrorCode() == SQLiteErrorCode.SQLITE_MISMATCH.code) {
      Index key = target.table().primaryKey();
      return Optional.of(
          new RowsRefusedException(
              key == null ? List.of() : key.columns(),
              "an INTEGER PRIMARY KEY holds only integers"));
    }
    return Optional.of(new RowsRefusedException(columnsIn(cause, target), cause));
  }

  /** A check is reported by its name or else its expression; other errors list table.column. */
  private static List<String> columnsIn(String cause, WriteTarget target) {
    String check = "CHECK constraint failed: ";
    if (cause.startsWith(check)) {
      String reported = cause.substring(check.length());
      String expression =
          CreateText.of(target.table()).stream()
              .flatMap(text -> text.clauses("CHECK").stream())
              .filter(clause -> reported.equals(clause.name()))
              .map(CreateText.Clause::text)
              .findFirst()
              .orElse(reported);
      List<String> names = SqlTokens.flat(expression).stream().map(SqlTokens.Token::name).toList();
      return target.columnNames().stream()
          .filter(name -> names.stream().anyMatch(name::equalsIgnoreCase))
          .toList();
    }
    String table = " " + target.table().name().name() + ".";
    return target.columnNames().stream()
        .filter(name -> (cause + ",").contains(table + name + ","))
        .toList();
  }

  /**
   * ON CONFLICT needs a unique index that tells all values apart. And SQLite tests the row as if it
   * were new before it looks for the old one, which a row with columns left out may not pass.
   */
  private boolean conflictClauseIsExact(WriteTarget target) throws SQLException {
    Table table = target.table();
    boolean whole =
        table.columns().stream()
            .allMatch(c -> c.isGenerated() || target.columnNames().contains(c.name()));
    return target.keyIsUnique()
        && whole
        && !target.keepOnNull()
        && !session.inspector().hasLooseKey(table.name());
  }

  private String onConflict(WriteTarget target) {
    Syntax syntax = session.syntax();
    String clause = "ON CONFLICT (" + syntax.quoteAll(target.keyNames()) + ") DO ";
    if (target.mode() == WriteMode.IGNORE) {
      return clause + "NOTHING";
    }
    // Setting the key to itself makes a row that has nothing else count as written.
    List<Column> set = target.values().isEmpty() ? target.key() : target.values();
    return set.stream()
        .map(column -> syntax.quote(column.name()))
        .map(name -> name + " = excluded." + name)
        .collect(joining(", ", clause + "UPDATE SET ", ""));
  }
}
