package io.chunjun.connector.jdbc.catalog;

import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.connector.jdbc.dialect.TableAlterer;
import io.chunjun.core.catalog.Alterations;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.NewTable;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.error.JobFailedException;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A dialect's {@link TableAlterer}, with errors put into words. */
final class JdbcAlterations implements Alterations {
  private final Supplier<Session> sessions;
  private final JobContext context;
  private @Nullable Session session;
  private @Nullable TableAlterer alterer;

  @FunctionalInterface
  private interface Change {
    void with(TableAlterer alterer) throws SQLException;
  }

  JdbcAlterations(Supplier<Session> sessions, JobContext context) {
    this.sessions = sessions;
    this.context = context;
  }

  @Override
  public Table plain(Table source) {
    return alterer().plain(source);
  }

  @Override
  public boolean computes(Table model) {
    try {
      return alterer().computes(model);
    } catch (SQLException e) {
      throw SqlErrors.failure("Cannot try the formulas of " + model.name(), e);
    }
  }

  @Override
  public boolean fitsAsName(String name) {
    return alterer().fitsAsName(name);
  }

  @Override
  public void addColumn(Table table, NewTable model, String column) {
    requireFit(column);
    change("add " + label(table, column), each -> each.addColumn(table, model, column));
  }

  @Override
  public void retypeColumn(Table table, NewTable model, String column) {
    change(
        "change the type of " + label(table, column),
        each -> each.retypeColumn(table, model, column));
  }

  @Override
  public void setDefault(Table table, NewTable model, String column) {
    change(
        "change the default of " + label(table, column),
        each -> each.setDefault(table, model, column));
  }

  @Override
  public void setNullable(Table table, String column) {
    change("allow NULL in " + label(table, column), each -> each.setNullable(table, column));
  }

  @Override
  public void setRequired(Table table, String column) {
    change("forbid NULL in " + label(table, column), each -> each.setRequired(table, column));
  }

  @Override
  public void renameColumn(Table table, String column, String name) {
    requireFit(name);
    change("rename " + label(table, column), each -> each.renameColumn(table, column, name));
  }

  @Override
  public void dropColumn(Table table, String column) {
    change("drop " + label(table, column), each -> each.dropColumn(table, column));
  }

  @Override
  public void setPrimaryKey(Table table, List<String> columns) {
    change("change the primary key of " + table.name(), each -> each.setPrimaryKey(table, columns));
  }

  @Override
  public void dropIndex(Table table, Index index) {
    change(
        "drop index " + index.name() + " of " + table.name(), each -> each.dropIndex(table, index));
  }

  @Override
  public void renameTable(Table table, String name) {
    requireFit(name);
    change("rename table " + table.name(), each -> each.renameTable(table, name));
  }

  @Override
  public List<String> cutOverScript(List<Table> models) {
    try {
      return alterer().cutOverScript(models).stream().map(statement -> statement + ";").toList();
    } catch (SQLException e) {
      throw SqlErrors.failure("Cannot write the script for the cut-over", e);
    }
  }

  /** Some servers would cut the name silently. */
  private void requireFit(String name) {
    if (!fitsAsName(name)) {
      throw new JobFailedException(
          "The name \"" + name + "\" is too long for the target. Rename it, or map it to another.");
    }
  }

  private static String label(Table table, String column) {
    return "column " + column + " of " + table.name();
  }

  private void change(String what, Change change) {
    try {
      change.with(alterer());
    } catch (SQLException e) {
      throw SqlErrors.failure("Cannot " + what, e);
    }
  }

  /** Making one can take queries, so it lives as long as its connection. */
  private TableAlterer alterer() {
    Session current = sessions.get();
    if (alterer == null || !current.equals(session)) {
      alterer = current.editor(context).alterer();
      session = current;
    }
    return alterer;
  }
}
