package io.chunjun.connector.mysql.log.schema;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import io.chunjun.connector.mysql.MySqlSyntax;
import io.chunjun.connector.mysql.MySqlTypes;
import io.chunjun.core.type.RawType;
import io.chunjun.core.type.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a type as DDL writes it into the type that the catalog would show. */
final class DeclaredType {
  private static final int ANY = ValueType.ANY_SCALE;
  private static final long LONGEST_VARCHAR_BYTES = 65_532;
  private static final int MOST_FLOAT_BITS = 24;
  private static final List<String> SIZES = List.of("tiny", "", "medium", "long");
  private static final List<String> INTEGERS =
      List.of("tinyint", "smallint", "mediumint", "int", "bigint");
  private static final int[] DIGITS = {3, 5, 7, 10, 19};
  private static final int[] WIDTHS = {4, 6, 9, 11, 20};

  /** Each line has a type's name and then its other names, the longer ones first. */
  private static final String SYNONYMS =
      """
      varchar,char varying,character varying,varcharacter
      nvarchar,national varchar,national char varying,national character varying,nchar varchar,nchar varying
      nchar,national char,national character
      char,character
      mediumblob,long varbinary
      mediumtext,long varchar,long char varying,long
      double,double precision,float8
      float,float4
      decimal,dec,numeric,fixed
      tinyint,int1
      smallint,int2
      mediumint,int3,middleint
      int,integer,int4
      bigint,int8
      bool,boolean
      """;

  private final DdlContext context;
  private final String name;
  private final List<Long> sizes = new ArrayList<>();
  private final List<String> labels = new ArrayList<>();
  private boolean unsigned;
  private boolean zerofill;
  private boolean binary;
  private boolean compressed;
  private @Nullable String charset;
  private @Nullable String collation;
  private @Nullable String srid;

  DeclaredType(Words words, DdlContext context) {
    this.context = context;
    String written = name(words);
    this.name = written.matches("n(var)?char") ? written.substring(1) : written;
    charset = name.equals(written) ? null : "utf8mb3";
    if (words.sees("(")) {
      for (Words item : words.group().items()) {
        if (name.equals("enum") || name.equals("set")) {
          labels.add(label(item));
        } else {
          sizes.add(item.number());
        }
        item.expectEnd();
      }
    }
    while (!words.isOver()) {
      attribute(words);
    }
  }

  boolean isSerial() {
    return name.equals("serial");
  }

  Optional<String> srid() {
    return Optional.ofNullable(srid);
  }

  /** Reads one of the words that can follow a type, also after the column's other clauses. */
  void attribute(Words words) {
    if (words.accept("UNSIGNED")) {
      unsigned = true;
    } else if (words.accept("ZEROFILL")) {
      zerofill = true;
      unsigned = true;
    } else if (words.accept("BINARY")) {
      binary = true;
    } else if (words.accept("CHARACTER SET", "CHAR SET", "CHARSET")) {
      charset = words.value();
    } else if (words.accept("COLLATE")) {
      collation = words.value();
    } else if (words.seesAny("ASCII", "UNICODE", "BYTE")) {
      charset = words.sees("ASCII") ? "latin1" : words.sees("BYTE") ? "binary" : "ucs2";
      words.next();
    } else if (words.accept("COMPRESSED = zlib", "COMPRESSED")) {
      compressed = true;
    } else if (words.accept("SRID")) {
      srid = words.value();
    } else {
      words.expect("SIGNED");
    }
  }

  /** Under the table's collation, which is only asked for if the column needs it. */
  RawType resolve(Supplier<String> tableCollation) {
    long first = sizes.isEmpty() ? 0 : sizes.get(0);
    return switch (name) {
      case "tinyint", "smallint", "mediumint", "int", "bigint" -> integer(name, first);
      case "bool" -> integer("tinyint", 1);
      case "serial" -> {
        unsigned = true;
        yield integer("bigint", 0);
      }
      case "decimal" -> {
        long digits = first == 0 ? 10 : first;
        int scale = sizes.size() > 1 ? sizes.get(1).intValue() : 0;
        yield number(name, "(" + digits + "," + scale + ")", digits, scale);
      }
      case "float", "double", "real" -> floating();
      case "bit" -> plain(name, "(" + Math.max(1, first) + ")", Math.max(1, first), ANY);
      case "time", "datetime", "timestamp" ->
          plain(name, first == 0 ? "" : "(" + first + ")", 0, (int) first);
      case "year" -> plain(name, first == 2 ? "(2)" : showsWidths() ? "(4)" : "", 0, ANY);
      case "json" -> context.isMariaDb() ? json("utf8mb4_bin") : plain(name, "", 0, ANY);
      case "geometrycollection", "geomcollection" ->
          plain(
              context.isMariaDb() || context.server().version().number() < 80_000
                  ? "geometrycollection"
                  : "geomcollection",
              "",
              0,
              ANY);
      case "date",
          "uuid",
          "inet4",
          "inet6",
          "geometry",
          "point",
          "linestring",
          "polygon",
          "multipoint",
          "multilinestring",
          "multipolygon" ->
          plain(name, "", 0, ANY);
      default -> string(tableCollation);
    };
  }

  /** As CONVERT TO CHARACTER SET leaves a type: it holds as many characters as before. */
  static RawType converted(RawType raw, String collation, DdlContext context) {
    String old = raw.charset();
    if (old == null) {
      return raw;
    } else if (collation.equals("binary")
        || !raw.labels().stream().allMatch(CharMatcher.ascii()::matchesAllOf)) {
      throw UnclearException.notUnderstood("a conversion that reads bytes in a new way");
    } else if (raw.name().equals("json")) {
      return json(collation);
    }
    String note = raw.declaration().replaceFirst("(?s).*?( /\\*M!\\d+ COMPRESSED\\*/)?$", "$1");
    if (!raw.name().endsWith("text")) {
      requireFits(raw.name(), raw.size(), collation, context);
      return collated(raw.name(), raw.declaration(), raw.size(), collation, raw.labels());
    }
    long characters =
        capacity(SIZES.indexOf(raw.name().replace("text", "")))
            / context.server().widestCharacter(old);
    return large(sizeHolding(characters * widest(collation, context)), collation, note);
  }

  /** What MariaDB makes of JSON. */
  static RawType json(String collation) {
    return collated("json", "json", longText(collation).size(), collation, List.of());
  }

  static RawType longText(String collation) {
    return large(SIZES.indexOf("long"), collation, "");
  }

  private RawType integer(String type, long width) {
    int rank = INTEGERS.indexOf(type);
    boolean big = type.equals("bigint");
    long shown = width > 0 ? width : WIDTHS[rank] - (unsigned && !big ? 1 : 0);
    boolean longer = unsigned && (big || (rank == 2 && context.isMariaDb()));
    boolean showsWidth = showsWidths() || zerofill || (rank == 0 && shown == 1 && !unsigned);
    return number(type, showsWidth ? "(" + shown + ")" : "", DIGITS[rank] + (longer ? 1 : 0), 0);
  }

  private RawType floating() {
    boolean single =
        name.equals("real")
            ? context.statement().has(LoggedStatement.Mode.REAL_AS_FLOAT)
            : name.equals("float") && (sizes.size() != 1 || sizes.get(0) <= MOST_FLOAT_BITS);
    String type = single ? "float" : "double";
    return sizes.size() == 2
        ? number(
            type,
            "(" + sizes.get(0) + "," + sizes.get(1) + ")",
            sizes.get(0),
            sizes.get(1).intValue())
        : number(type, "", single ? 12 : 22, ANY);
  }

  private RawType string(Supplier<String> tableCollation) {
    String resolved = name.matches(".*(blob|binary)") ? "binary" : collation(tableCollation);
    boolean bytes = resolved.equals("binary");
    String note = compressed ? " /*M!100301 COMPRESSED*/" : "";
    if (name.matches("(var)?(char|binary)")) {
      String type = name.replaceFirst("char|binary", bytes ? "binary" : "char");
      long size = sizes.isEmpty() ? 1 : sizes.get(0);
      requireFits(type, size, resolved, context);
      return collated(type, type + "(" + size + ")" + note, size, resolved, List.of());
    } else if (name.matches("(tiny|medium|long)?(text|blob)")) {
      int rank =
          sizes.isEmpty() || sizes.get(0) == 0
              ? SIZES.indexOf(name.replaceFirst("text|blob", ""))
              : sizeHolding(sizes.get(0) * widest(resolved, context));
      return large(rank, resolved, note);
    } else if (labels.isEmpty() || bytes) {
      throw UnclearException.notUnderstood("the type " + name);
    } else if (!labels.stream()
        .allMatch(each -> context.keeps(each, ServerFacts.charsetOf(resolved)))) {
      throw UnclearException.notUnderstood("a label that its character set may have changed");
    }
    IntSummaryStatistics lengths =
        labels.stream().mapToInt(each -> each.codePointCount(0, each.length())).summaryStatistics();
    return collated(
        name,
        labels.stream().map(MySqlSyntax::ddlText).collect(joining(",", name + "(", ")")),
        name.equals("enum") ? lengths.getMax() : lengths.getSum() + labels.size() - 1,
        resolved,
        List.copyOf(labels));
  }

  private String collation(Supplier<String> tableCollation) {
    boolean inherits = charset == null && (collation == null || collation.matches("(?i)uca.*"));
    String resolved = context.collation(charset, collation, inherits ? tableCollation.get() : "");
    return binary && collation == null && !resolved.equals("binary")
        ? ServerFacts.charsetOf(resolved) + "_bin"
        : resolved;
  }

  private boolean showsWidths() {
    return context.isMariaDb() || context.server().version().number() < 80_019;
  }

  private RawType number(String type, String size, long digits, int scale) {
    String declaration =
        type + size + (unsigned ? " unsigned" : "") + (zerofill ? " zerofill" : "");
    return new RawType(
        MySqlTypes.ENGINE, type, declaration, digits, scale, unsigned, null, null, List.of());
  }

  private static RawType plain(String type, String arguments, long size, int scale) {
    return RawType.sized(MySqlTypes.ENGINE, type, type + arguments, size, scale);
  }

  private static RawType large(int rank, String collation, String note) {
    String type = SIZES.get(rank) + (collation.equals("binary") ? "blob" : "text");
    int narrowest = collation.startsWith("utf32") ? 4 : collation.matches("(ucs2|utf16).*") ? 2 : 1;
    return collated(type, type + note, capacity(rank) / narrowest, collation, List.of());
  }

  private static RawType collated(
      String type, String declaration, long size, String collation, List<String> labels) {
    boolean bytes = collation.equals("binary");
    return new RawType(
        MySqlTypes.ENGINE,
        type,
        declaration,
        size,
        ANY,
        false,
        bytes ? null : ServerFacts.charsetOf(collation),
        bytes ? null : collation,
        labels);
  }

  /** A lenient server makes a TEXT of a VARCHAR that is too long. */
  private static void requireFits(String type, long size, String collation, DdlContext context) {
    if (type.startsWith("var") && size * widest(collation, context) > LONGEST_VARCHAR_BYTES) {
      throw UnclearException.notUnderstood("a " + type + " that is too long");
    }
  }

  private static int widest(String collation, DdlContext context) {
    return context.server().widestCharacter(ServerFacts.charsetOf(collation));
  }

  private static long capacity(int rank) {
    return (1L << (8 * (rank + 1))) - 1;
  }

  private static int sizeHolding(long bytes) {
    return IntStream.range(0, 3).filter(rank -> bytes <= capacity(rank)).findFirst().orElse(3);
  }

  private static String name(Words words) {
    for (String line : SYNONYMS.lines().toList()) {
      String[] names = line.split(",", -1);
      if (words.accept(Arrays.copyOfRange(names, 1, names.length))) {
        return names[0];
      }
    }
    return words.name().toLowerCase(Locale.ROOT);
  }

  private static String label(Words item) {
    if (!item.sees(Token.Type.STRING)) {
      throw item.unexpected();
    }
    return CharMatcher.is(' ').trimTrailingFrom(item.next().text());
  }
}
