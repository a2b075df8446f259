package io.chunjun.connector.mysql.log.schema;

import static java.util.Objects.requireNonNull;

import io.chunjun.connector.mysql.MySqlSyntax;
import io.chunjun.connector.mysql.MySqlTypes;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ColumnDetails;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.RawType;
import io.chunjun.core.type.ValueType;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.ColumnConstraintContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.DataTypeContext;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.ReferenceColumnConstraintContext;
import java.math.BigInteger;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A column's definition as DDL writes it, with the keys that are written into it. */
final class DeclaredColumn {
  private final String name;
  private final DdlContext context;
  private final DeclaredType type;
  private final List<DeclaredKey> keys = new ArrayList<>();
  private @Nullable Boolean nullable;
  private boolean numbered;
  private boolean invisible;
  private boolean stored;
  private @Nullable List<Token> initial;
  private @Nullable List<Token> onUpdate;
  private @Nullable List<Token> formula;
  private @Nullable List<Token> check;
  private @Nullable String comment;

  DeclaredColumn(String name, Grammar.Node definition, TableName table, DdlContext context) {
    this.name = name;
    this.context = context;
    this.type = new DeclaredType(definition.child(DataTypeContext.class).words(), context);
    if (type.isSerial()) {
      serial();
    }
    for (Grammar.Node clause : definition.children(ColumnConstraintContext.class)) {
      Words words = clause.words();
      if (clause.is(ReferenceColumnConstraintContext.class)) {
        // MySQL before 9 reads the clause and drops it.
        if (context.server().version().number() >= (context.isMariaDb() ? 100_500 : 90_000)) {
          keys.add(DeclaredKey.reference(name, words, table, context));
        }
      } else {
        read(words);
      }
    }
  }

  String name() {
    return name;
  }

  List<DeclaredKey> keys() {
    return keys;
  }

  /** The column, among columns of these names. */
  Column column(Supplier<String> tableCollation, List<String> names) {
    RawType raw = type.resolve(tableCollation);
    String condition = check == null ? null : Words.sql(check, names);
    if (raw.name().equals("json") && context.isMariaDb() && condition != null) {
      // A check of its own takes the place of the one that makes it JSON.
      raw = DeclaredType.longText(requireNonNull(raw.collation()));
    }
    if (raw.name().equals("longtext")
        && context.isMariaDb()
        && ("json_valid(" + MySqlSyntax.backticked(name) + ")").equalsIgnoreCase(condition)) {
      raw = DeclaredType.json(requireNonNull(raw.collation()));
      condition = null;
    }
    boolean allowsNull = !numbered && !Boolean.FALSE.equals(nullable);
    if (raw.name().equals("timestamp") && formula == null && !context.hasExplicitTimestamps()) {
      allowsNull = Boolean.TRUE.equals(nullable);
      if (!allowsNull && initial == null) {
        throw UnclearException.notUnderstood("a TIMESTAMP whose default depends on its place");
      }
    }
    ValueType values = new MySqlTypes().toValueType(raw);
    ZoneId zone = values.kind() == Kind.INSTANT ? context.server().zone().orElse(null) : null;
    Column bare = new Column(name, raw, values, allowsNull, false, zone, ColumnDetails.NONE);
    List<String> clauses = new ArrayList<>();
    type.srid().ifPresent(srid -> clauses.add("/*!80003 SRID " + srid + " */"));
    if (invisible && context.isMariaDb()) {
      clauses.add("INVISIBLE");
    }
    if (onUpdate != null) {
      Words now = new Words(onUpdate);
      clauses.add(
          "ON UPDATE " + DeclaredDefault.now(now, bare, context).orElseThrow(now::unexpected));
    }
    if (invisible && !context.isMariaDb()) {
      clauses.add("/*!80023 INVISIBLE */");
    }
    if (condition != null && context.isMariaDb()) {
      clauses.add("CHECK (" + condition + ")");
    }
    return bare.with(
        new ColumnDetails(
            initial(bare).described(),
            numbered ? BigInteger.ONE : null,
            formula == null
                ? null
                : "GENERATED ALWAYS AS ("
                    + Words.sql(formula, names)
                    + (stored ? ") STORED" : ") VIRTUAL"),
            clauses.isEmpty() ? null : String.join(" ", clauses),
            comment == null || comment.isEmpty() ? null : comment));
  }

  DeclaredDefault initial(Column column) {
    if (initial == null
        && !column.nullable()
        && column.raw().declaration().endsWith(" COMPRESSED*/")) {
      // MariaDB gives such a column a default by itself.
      return DeclaredDefault.of(List.of(new Token(Token.Type.STRING, "")), column, context);
    }
    return initial == null ? DeclaredDefault.NONE : DeclaredDefault.of(initial, column, context);
  }

  private void read(Words words) {
    if (words.accept("DEFAULT")) {
      List<Token> rest = words.rest();
      boolean updates = words.skipPast("ON UPDATE");
      initial = updates ? rest.subList(0, rest.size() - words.rest().size() - 2) : rest;
      onUpdate = updates ? words.rest() : onUpdate;
      return;
    } else if (words.accept("ON UPDATE")) {
      onUpdate = words.rest();
      return;
    } else if (words.seesAny("NULL", "NOT NULL")) {
      nullable = words.sees("NULL");
      words.accept("NULL", "NOT NULL");
    } else if (words.accept("AUTO_INCREMENT")) {
      numbered = true;
    } else if (words.accept("SERIAL DEFAULT VALUE")) {
      serial();
    } else if (words.accept("PRIMARY KEY", "KEY")) {
      keys.add(DeclaredKey.on(name, DeclaredKey.Type.PRIMARY));
    } else if (words.accept("UNIQUE KEY", "UNIQUE")) {
      unique();
    } else if (words.accept("COMMENT")) {
      comment = words.value();
    } else if (words.seesAny("VISIBLE", "INVISIBLE")) {
      invisible = words.next().is("INVISIBLE");
    } else if (words.accept("COLUMN_FORMAT", "STORAGE")) {
      words.next();
    } else if (words.skipPast("AS")) {
      formula = words.group().rest();
      stored = words.accept("STORED", "PERSISTENT");
      words.accept("VIRTUAL");
    } else if (words.skipPast("CHECK")) {
      check = words.group().rest();
      words.accept("NOT ENFORCED", "ENFORCED");
    }
    while (!words.isOver()) {
      type.attribute(words);
    }
  }

  private void serial() {
    numbered = true;
    unique();
  }

  private void unique() {
    if (keys.stream().noneMatch(key -> key.type() == DeclaredKey.Type.UNIQUE)) {
      keys.add(DeclaredKey.on(name, DeclaredKey.Type.UNIQUE));
    }
  }
}
