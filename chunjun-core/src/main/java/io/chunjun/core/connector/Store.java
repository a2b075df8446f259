package io.chunjun.core.connector;

import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Table;
import java.util.List;
import java.util.Optional;

/**
 * The system that a reader or writer points to, apart from its rows. A table is whatever holds rows
 * there: a topic, a queue, an address. A connector overrides the methods of its {@link Capability
 * capabilities}, and each throws {@code RefusedException} with the cause and the remedy.
 */
public interface Store extends AutoCloseable {
  /** The connector's name. */
  String connector();

  /** The tables that the options name. */
  List<String> chosen();

  /** Reaches the server, logs in and finds the chosen tables. Returns a phrase for each step. */
  List<String> test();

  /** Where the system has no schema, from a sample of the rows, which stay where they are. */
  List<Column> describe(String table);

  default List<String> tables() {
    throw Capability.TABLE_LISTING.lackedBy(connector());
  }

  /** The tables that the options name, and that are not there. */
  default List<String> missing() {
    List<String> there = tables();
    return chosen().stream().filter(table -> !there.contains(table)).toList();
  }

  /** The names in a table's primary key; none if it has none. */
  default List<String> key(String table) {
    return List.of();
  }

  /** The model's columns and key under the names that a writer's options give them. */
  default Table asWritten(Table model) {
    return model;
  }

  default long count(String table) {
    throw Capability.COUNT.lackedBy(connector());
  }

  /** Creates a table for the model's rows, under the model's name. */
  default void create(Table model) {
    throw Capability.CREATE_TABLE.lackedBy(connector());
  }

  /** Where and as what {@link #create} would make the table, if this is a database. */
  default Optional<Blueprint> blueprint(Table model) {
    return Optional.empty();
  }

  /** A table as it is to be created, and its catalog, which lives as long as the store. */
  record Blueprint(Catalog catalog, Table table) {}

  /** Adds a column that allows NULL. */
  default void addColumn(String table, Column column) {
    throw Capability.SCHEMA_CHANGES.lackedBy(connector());
  }

  default void clear(String table) {
    throw Capability.CLEAR_TABLE.lackedBy(connector());
  }

  default void drop(String table) {
    throw Capability.DROP_TABLE.lackedBy(connector());
  }

  @Override
  default void close() {}
}
