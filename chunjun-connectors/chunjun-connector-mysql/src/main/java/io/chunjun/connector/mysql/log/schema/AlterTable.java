package io.chunjun.connector.mysql.log.schema;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.log.Layout;
import io.chunjun.core.log.TableEvent;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.AlterByAddColumnContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.AlterByAddColumnsContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.AlterByAddDefinitionsContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.AlterByAlterIndexIgnoreContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.AlterByAlterIndexVisibilityContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.AlterByChangeColumnContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.AlterByDisableKeysContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.AlterByEnableKeysContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.AlterByForceContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.AlterByLockContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.AlterByModifyColumnContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.AlterByOrderContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.AlterByRenameContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.AlterBySetAlgorithmContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.AlterByTableOptionContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.AlterByValidateContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.AlterPartitionContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.AlterSpecificationContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.ColumnDefinitionContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.CreateDefinitionContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.TableOptionContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.UidContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.antlr.v4.runtime.ParserRuleContext;

/** Applies an ALTER TABLE to a layout. A clause that it does not know throws UnclearException. */
final class AlterTable {
  /** Clauses that change neither rows nor anything that a layout has. */
  private static final List<Class<? extends ParserRuleContext>> WITHOUT_EFFECT =
      List.of(
          AlterBySetAlgorithmContext.class,
          AlterByLockContext.class,
          AlterByForceContext.class,
          AlterByOrderContext.class,
          AlterByValidateContext.class,
          AlterByEnableKeysContext.class,
          AlterByDisableKeysContext.class,
          AlterByAlterIndexIgnoreContext.class,
          AlterByAlterIndexVisibilityContext.class,
          AlterByRenameContext.class);

  private static final String[] KEEPING_ROWS =
      ("ADD PARTITION,REORGANIZE PARTITION,COALESCE PARTITION,REBUILD PARTITION,OPTIMIZE PARTITION,"
              + "ANALYZE PARTITION,CHECK PARTITION,UPGRADE PARTITIONING")
          .split(",");

  private final Layout before;
  private final DdlContext context;
  private final Draft draft;
  private final Keys oldKeys;
  private final ColumnChanges columns;
  private final Definitions definitions;
  private final List<Grammar.Node> options = new ArrayList<>();
  private final Map<String, String> indexNames = new HashMap<>();
  private boolean converts;

  private AlterTable(Layout before, DdlContext context) {
    this.before = before;
    this.context = context;
    this.draft = new Draft(before, context);
    this.oldKeys = new Keys(before.table(), Set.of());
    this.columns = new ColumnChanges(draft, context);
    this.definitions = new Definitions(before.name(), context);
  }

  /** The table keeps its name. */
  static TableEvent.Altered apply(Command.Alter alter, Layout layout, DdlContext context) {
    if (alter.ignores()) {
      throw new UnclearException("ALTER IGNORE drops rows without logging them");
    }
    return new AlterTable(layout, context).apply(alter.body());
  }

  /** The new names of the columns that a statement renames, by their old ones in lower case. */
  static Map<String, String> renamedColumns(Command.Alter alter) {
    Map<String, String> names = new HashMap<>();
    for (Words clause : new Words(alter.body()).items()) {
      if (clause.accept("CHANGE COLUMN", "CHANGE", "RENAME COLUMN")) {
        clause.accept("IF EXISTS");
        String old = clause.column();
        clause.accept("TO");
        names.put(old.toLowerCase(Locale.ROOT), clause.column());
      }
    }
    return names;
  }

  private TableEvent.Altered apply(List<Token> body) {
    Words tail = new Words(body);
    boolean partitions = tail.skipPast("PARTITION BY");
    boolean unpartitions = !partitions && tail.skipPast("REMOVE PARTITIONING");
    int end = partitions || unpartitions ? body.size() - tail.rest().size() - 2 : body.size();
    if (end > 0) {
      Grammar.alterTable(body.subList(0, end))
          .children(AlterSpecificationContext.class)
          .forEach(this::read);
    }
    draft.setOptions(options, () -> draft.collation().orElse(""));
    draft.keys.renameIndexes(indexNames);
    columns.apply(converts);
    List<DeclaredKey> keys = definitions.keys().stream().filter(this::isWanted).toList();
    if (context.isMariaDb() && !draft.engine().equals("MEMORY")) {
      draft.keys.forgetHashes();
    }
    draft.addKeys(keys, oldKeys.lastNumber(before.name().name()));
    definitions.checks().forEach(draft::addCheck);
    if (end < body.size()) {
      draft.setPartitioning(partitions ? body.subList(end, body.size()) : List.of());
    }
    Layout after = draft.layout();
    if (Layouts.keepsHistory(after.table()) != Layouts.keepsHistory(before.table())) {
      throw UnclearException.notUnderstood("SYSTEM VERSIONING");
    }
    for (int id : before.ids()) {
      after
          .column(id)
          .ifPresent(column -> requireSameValues(before.column(id).orElseThrow(), column));
    }
    return new TableEvent.Altered(before.name(), after, columns.fills(after));
  }

  private void read(Grammar.Node clause) {
    Words words = clause.words();
    if (WITHOUT_EFFECT.stream().anyMatch(clause::is) || words.seesAny(KEEPING_ROWS)) {
      return;
    } else if (clause.is(AlterPartitionContext.class) || words.seesAny("IMPORT", "DISCARD")) {
      throw new UnclearException(
          Words.sql(words.rest().subList(0, 2), List.of()).toUpperCase(Locale.ROOT)
              + " changes rows without logging them");
    } else if (clause.is(AlterByTableOptionContext.class)) {
      options.addAll(clause.children(TableOptionContext.class));
    } else if (clause.is(AlterByAddColumnContext.class)
        || clause.is(AlterByChangeColumnContext.class)
        || clause.is(AlterByModifyColumnContext.class)) {
      declare(clause);
    } else if (clause.is(AlterByAddColumnsContext.class)
        || clause.is(AlterByAddDefinitionsContext.class)) {
      addSeveral(clause);
    } else if (words.accept("ADD")) {
      definitions.addConstraint(words);
    } else {
      if (words.accept("DROP")) {
        drop(words);
      } else if (words.accept("RENAME")) {
        rename(words);
      } else if (words.accept("ALTER COLUMN", "ALTER")) {
        alterColumn(words);
      } else {
        recollate(words);
      }
      words.expectEnd();
    }
  }

  private void declare(Grammar.Node clause) {
    Grammar.Node definition = clause.child(ColumnDefinitionContext.class);
    Words head = clause.before(definition);
    boolean adds = head.next().is("ADD");
    head.accept("COLUMN");
    boolean conditional = head.accept("IF NOT EXISTS", "IF EXISTS");
    String old = head.name();
    String name = head.isOver() ? old : head.name();
    head.expectEnd();
    if (conditional && (adds ? columns.has(old) : draft.find(old) < 0)) {
      if (!new DeclaredColumn(name, definition, before.name(), context).keys().isEmpty()) {
        throw UnclearException.notUnderstood("a key on a column that is passed over");
      }
      return;
    }
    Words place = clause.after(definition);
    String after =
        place.accept("FIRST") ? ColumnChanges.FIRST : place.accept("AFTER") ? place.name() : null;
    place.expectEnd();
    DeclaredColumn column = definitions.addColumn(name, definition);
    if (adds) {
      columns.add(column, after);
    } else {
      columns.change(old, column, after);
    }
  }

  private void addSeveral(Grammar.Node clause) {
    if (clause.words().seesAny("ADD IF", "ADD COLUMN IF")) {
      throw UnclearException.notUnderstood("IF NOT EXISTS before a list");
    }
    int known = definitions.columns().size();
    clause.children(CreateDefinitionContext.class).forEach(definitions::add);
    List<Grammar.Node> names = clause.children(UidContext.class);
    List<Grammar.Node> declared = clause.children(ColumnDefinitionContext.class);
    for (int i = 0; i < declared.size(); i++) {
      definitions.addColumn(names.get(i).words().name(), declared.get(i));
    }
    definitions.columns().stream().skip(known).forEach(column -> columns.add(column, null));
  }

  private void drop(Words words) {
    Keys keys = draft.keys;
    if (words.accept("PRIMARY KEY")) {
      dropNamed(new Words(List.of(new Token(Token.Type.WORD, "PRIMARY"))), keys::dropIndex);
    } else if (words.accept("INDEX", "KEY")) {
      dropNamed(words, keys::dropIndex);
    } else if (words.accept("FOREIGN KEY")) {
      dropNamed(words, keys::dropForeignKey);
    } else if (words.accept("CHECK")) {
      draft.dropCheck(words.name());
    } else if (words.accept("CONSTRAINT")) {
      dropNamed(
          words,
          name -> draft.dropCheck(name) || keys.dropForeignKey(name) || keys.dropUniqueKey(name));
    } else {
      words.accept("COLUMN");
      boolean conditional = words.accept("IF EXISTS");
      String name = words.name();
      words.accept("RESTRICT", "CASCADE");
      if (!conditional || draft.find(name) >= 0) {
        columns.drop(name);
      }
    }
  }

  private static void dropNamed(Words words, Predicate<String> dropping) {
    boolean conditional = words.accept("IF EXISTS");
    String name = words.name();
    if (!dropping.test(name) && !conditional) {
      throw new UnclearException("its DDL drops the key " + name + ", which was not known");
    }
  }

  private void rename(Words words) {
    boolean column = words.next().is("COLUMN");
    boolean conditional = words.accept("IF EXISTS");
    String old = words.name();
    words.expect("TO");
    String name = words.name();
    if (column && (!conditional || draft.find(old) >= 0)) {
      columns.rename(old, name);
    } else if (!column && oldKeys.hasIndex(old)) {
      indexNames.put(old.toLowerCase(Locale.ROOT), name);
    } else if (!conditional) {
      throw new UnclearException("its DDL renames the key " + old + ", which was not known");
    }
  }

  private void alterColumn(Words words) {
    boolean conditional = words.accept("IF EXISTS");
    String name = words.name();
    if (words.accept("SET VISIBLE", "SET INVISIBLE")) {
      return;
    } else if (!words.accept("DROP DEFAULT")) {
      words.expect("SET DEFAULT");
    }
    if (!conditional || draft.find(name) >= 0) {
      columns.setDefault(name, words.rest());
    }
    words.items();
  }

  private void recollate(Words words) {
    converts |= words.accept("CONVERT TO");
    words.accept("DEFAULT");
    if (!words.accept("CHARACTER SET", "CHAR SET", "CHARSET")) {
      throw words.unexpected();
    }
    String charset = words.value();
    draft.setCollation(
        context.collation(charset, words.accept("COLLATE") ? words.value() : null, ""));
  }

  /** IF NOT EXISTS goes by the name, which is that of the first column unless it is given. */
  private boolean isWanted(DeclaredKey key) {
    if (!key.ifNotExists()) {
      return true;
    }
    String name =
        key.type() == DeclaredKey.Type.PRIMARY
            ? "PRIMARY"
            : key.name().isEmpty() ? key.parts().get(0).column() : key.name();
    return !(key.reference() == null ? oldKeys.hasIndex(name) : oldKeys.hasForeignKey(name));
  }

  /** Refuses the changes of values that the two definitions do not show. */
  private void requireSameValues(Column old, Column column) {
    boolean keepsZeros = context.statement().has(LoggedStatement.Mode.NO_AUTO_VALUE_ON_ZERO);
    if (old.details().nextNumber() == null
        && column.details().nextNumber() != null
        && (old.nullable() || !keepsZeros)) {
      throw new UnclearException(
          "AUTO_INCREMENT may have numbered rows in " + column.name() + " without logging them");
    } else if (column.isGenerated() ? columns.restates(column.name()) : isVirtual(old)) {
      throw new UnclearException(
          "the server has computed " + column.name() + " anew without logging it");
    }
  }

  private static boolean isVirtual(Column column) {
    return String.valueOf(column.details().generatedAs()).endsWith("VIRTUAL");
  }
}
