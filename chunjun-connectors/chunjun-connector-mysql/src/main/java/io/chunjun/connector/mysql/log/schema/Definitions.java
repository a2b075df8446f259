package io.chunjun.connector.mysql.log.schema;

import io.chunjun.core.catalog.TableName;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.ColumnDeclarationContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.ColumnDefinitionContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.PeriodDeclarationContext;
import java.util.ArrayList;
import java.util.List;

/** The columns, keys and checks that one statement declares, each in its order. */
final class Definitions {
  private final TableName table;
  private final DdlContext context;
  private final List<DeclaredColumn> columns = new ArrayList<>();
  private final List<DeclaredKey> keys = new ArrayList<>();
  private final List<Words> checks = new ArrayList<>();

  Definitions(TableName table, DdlContext context) {
    this.table = table;
    this.context = context;
  }

  /** An element of a table's list. */
  void add(Grammar.Node element) {
    if (element.is(ColumnDeclarationContext.class)) {
      Grammar.Node definition = element.child(ColumnDefinitionContext.class);
      Words name = element.before(definition);
      addColumn(name.name(), definition);
      name.expectEnd();
    } else if (element.is(PeriodDeclarationContext.class)) {
      throw element.words().unexpected();
    } else {
      addConstraint(element.words());
    }
  }

  DeclaredColumn addColumn(String name, Grammar.Node definition) {
    DeclaredColumn column = new DeclaredColumn(name, definition, table, context);
    columns.add(column);
    keys.addAll(column.keys());
    return column;
  }

  void addConstraint(Words words) {
    if (new Words(words.rest()).skipPast("CHECK")) {
      checks.add(words);
    } else {
      keys.add(DeclaredKey.read(words, table, context));
    }
  }

  List<DeclaredColumn> columns() {
    return columns;
  }

  List<DeclaredKey> keys() {
    return keys;
  }

  List<Words> checks() {
    return checks;
  }
}
