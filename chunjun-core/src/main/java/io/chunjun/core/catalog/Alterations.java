package io.chunjun.core.catalog;

import java.util.List;

/**
 * Changes to a database's existing tables. A {@code table} is as its catalog has just described it.
 * A {@code model} has been through {@link #plain}, and has the target's names. Each change happens
 * whole or not at all, even if the process dies, and throws {@code JobFailedException}.
 */
public interface Alterations {
  /**
   * A source's table without what would refuse its later rows, or hide its names in native text:
   * foreign keys, checks, partitions, and indexes that are not portable. These are listed as
   * omissions. The result can be created and indexed under any names.
   */
  Table plain(Table source);

  /** Whether a table created after this model would compute its computed columns itself. */
  boolean computes(Table model);

  /** Whether the database keeps a name whole. */
  boolean fitsAsName(String name);

  /** Adds the model's column, allowing NULL. If its default is a literal, the old rows get that. */
  void addColumn(Table table, NewTable model, String column);

  /**
   * Gives a column the type that {@code Catalog.create} would give the model's. Either that holds
   * all of the column's values, which stay as they are, or the table is empty.
   */
  void retypeColumn(Table table, NewTable model, String column);

  /** Gives a column the model's default, or none. No row changes. */
  void setDefault(Table table, NewTable model, String column);

  void setNullable(Table table, String column);

  /** No row has NULL in it. */
  void setRequired(Table table, String column);

  void renameColumn(Table table, String column, String name);

  /** The column's indexes go with it. It is in no primary key. */
  void dropColumn(Table table, String column);

  /** Replaces the primary key of an empty table; with no columns it only takes the old one off. */
  void setPrimaryKey(Table table, List<String> columns);

  /** Drops an index, or the constraint that it stands for. */
  void dropIndex(Table table, Index index);

  /** The old name is then free for a new table like it. */
  void renameTable(Table table, String name);

  /**
   * The statements that make copies of these tables fit for an application: their foreign keys, and
   * numbering that is past their rows. Each ends in a semicolon.
   */
  List<String> cutOverScript(List<Table> models);
}
