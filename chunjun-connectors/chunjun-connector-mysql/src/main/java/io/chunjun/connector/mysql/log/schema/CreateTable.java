package io.chunjun.connector.mysql.log.schema;

import io.chunjun.core.catalog.TableName;
import io.chunjun.core.log.Layout;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.ColumnCreateTableContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.CreateDefinitionContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.CreateDefinitionsContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.TableOptionContext;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Makes the layout of a new table. */
final class CreateTable {
  private CreateTable() {}

  /** The table that it copies the definition of, if it does. */
  static Optional<TableName> model(Command.Create create, DdlContext context) {
    Words words = new Words(create.body);
    return words.accept("LIKE", "( LIKE")
        ? Optional.of(context.server().ownName(words.table(context.statement().database())))
        : Optional.empty();
  }

  static Layout like(Layout model, TableName name, DdlContext context) {
    Draft draft = new Draft(model, context);
    draft.copyTo(name);
    Layout copy = draft.layout();
    return Layout.matchedByName(copy.table(), null, copy.key(), "", copy.own());
  }

  /** {@code now} gives the position at which the log ends. */
  static Layout layout(Command.Create create, DdlContext context, Supplier<String> now) {
    if (create.body.stream().anyMatch(token -> token.is("SELECT"))) {
      throw new UnclearException("it was filled by a query under binlog_format=STATEMENT or MIXED");
    }
    Words partitioning = new Words(create.body);
    int end = create.body.size();
    if (partitioning.skipPast("PARTITION BY")) {
      end -= partitioning.rest().size() + 2;
    }
    Grammar.Node statement = Grammar.createTable(create.body.subList(0, end));
    if (!statement.is(ColumnCreateTableContext.class)) {
      throw UnclearException.notUnderstood("a query");
    }
    Draft draft = new Draft(create.table, context);
    Supplier<String> collation =
        () -> {
          if (draft.collation().isEmpty()) {
            draft.assumeCollation(now.get());
          }
          return draft.collation().orElseThrow();
        };
    draft.setOptions(statement.children(TableOptionContext.class), collation);
    String inherited = collation.get();
    if (draft.engine().isEmpty()) {
      draft.setEngine(context.server().setting("default_storage_engine"));
    }
    Definitions definitions = new Definitions(create.table, context);
    statement
        .child(CreateDefinitionsContext.class)
        .children(CreateDefinitionContext.class)
        .forEach(definitions::add);
    List<String> names = definitions.columns().stream().map(DeclaredColumn::name).toList();
    for (DeclaredColumn column : definitions.columns()) {
      draft.slots.add(draft.newSlot(column.column(() -> inherited, names)));
    }
    draft.addKeys(definitions.keys(), 0);
    definitions.checks().forEach(draft::addCheck);
    draft.setPartitioning(create.body.subList(end, create.body.size()));
    return draft.layout();
  }
}
