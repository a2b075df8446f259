package io.chunjun.core.catalog;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The tables of one database or schema. Reading and {@link #create} throw {@code RefusedException};
 * the other changes throw {@code JobFailedException}.
 */
public interface Catalog {
  /** Tables whose names start with this are the product's own, and are never copied. */
  String OWN_TABLE_PREFIX = "_chunjun";

  /** Equal for two catalogs exactly when they hold the same tables, however they are reached. */
  String identity();

  /** The schema, or else the database, that its tables are in. */
  String defaultSchema();

  /** The base tables, without the product's own. */
  List<String> tableNames();

  Optional<Table> describe(String name);

  /** The same for a table of any schema. */
  Optional<Table> describe(TableName name);

  /**
   * Views, triggers, routines and the like, each as a phrase such as "view sales". One that belongs
   * to a table ends in "on" and the table's name.
   */
  List<String> otherObjects();

  boolean hasRows(Table table);

  long count(Table table);

  /** The tables whose rows a query of this one shows too, although they are copied apart. */
  List<TableName> heirs(Table table);

  /** The tables, in any schema, that have a foreign key to this one. */
  List<TableName> referrers(Table table);

  /** Whether a load must put parent rows in before their children. */
  boolean enforcesForeignKeys();

  Alterations alterations();

  /** Creates all the tables or none, each with its primary key but no other index. */
  void create(List<NewTable> tables);

  /** What {@link #create} and the steps after the load would do. It changes nothing. */
  default Rehearsal rehearse(List<NewTable> tables) {
    return new Rehearsal(List.of(), tables.stream().map(NewTable::model).toList());
  }

  /** Why this user may not create tables, with the statement that grants it; nothing if it may. */
  default Optional<String> obstacleToCreating() {
    return Optional.empty();
  }

  /** The same for some rights on these columns of a table. */
  default Optional<String> obstacleToWriting(Table table, List<Column> columns, Set<Right> rights) {
    return Optional.empty();
  }

  /** Why this user could keep no ledger in the same transactions as these tables' rows. */
  default Optional<String> obstacleToLedger(List<Table> tables) {
    return Optional.empty();
  }

  /**
   * The partitions, partitioned tables and views through which rows can get into a table, with
   * their schemas.
   */
  default List<TableName> relatives(Table table) {
    return List.of();
  }

  /**
   * Why the table could have rows of jobs that cannot keep this connection's ledger. Its name has a
   * schema.
   */
  default Optional<String> unrecordedWriter(TableName table) {
    return Optional.empty();
  }

  /** Whether policies choose which of the table's rows this user may see or write. */
  default boolean hasRowSecurity(Table table) {
    return false;
  }

  /** Whether an existing table takes all rows that its model can hold, as far as is known. */
  boolean isReadyFor(Table table, Table model);

  /**
   * Makes it so, by adding partitions or taking off what {@link #complete} and the model's foreign
   * keys put back.
   */
  void makeReady(Table table, Table model);

  void drop(List<TableName> tables);

  /** Deletes every row of these tables, and none of any other. */
  void clear(List<Table> tables);

  /**
   * In one transaction, replaces the rows of each table with those of its stage, which has some of
   * its columns. Parents come before their children.
   */
  void publish(List<Table> tables, List<Table> stages);

  /** Builds one of the model's indexes on the table of the same name. */
  void addIndex(Table model, Index index);

  /** Adds one of the model's foreign keys, checking the rows that are there. */
  void addForeignKey(Table model, ForeignKey key);

  void dropForeignKey(Table table, ForeignKey key);

  /** Gives a created and loaded table the rest of its model's features. */
  void complete(Table model);

  /** Moves the table's numbering past its rows and past its model's, and never back. */
  void advanceNumbering(Table table, Table model);

  /** The marks that outlive a failed sync, so that the next one finishes its work. */
  Map<String, Unfinished> unfinished();

  void markUnfinished(Map<String, Unfinished> marks);

  void markFinished(Collection<String> tables);
}
