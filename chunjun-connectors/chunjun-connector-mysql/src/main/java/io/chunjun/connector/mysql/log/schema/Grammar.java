package io.chunjun.connector.mysql.log.schema;

import io.debezium.ddl.parser.mariadb.generated.MariaDBLexer;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/**
 * Parses the body of a CREATE TABLE or an ALTER TABLE with Debezium's MariaDB grammar. The grammar
 * knows no sql_mode and lacks some words, so it gets a stand-in for the text, and each node of its
 * tree leads back to the real tokens.
 */
final class Grammar {
  private static final Pattern PLAIN_WORD = Pattern.compile("[A-Za-z_]\\w*");
  private static final Pattern STRING_TYPE =
      Pattern.compile("(?i)\\)|(tiny|medium|long)?(text|blob)");

  /** Words that the grammar lacks, and others that stand where they can. */
  private static final Map<String, String> STAND_INS =
      Map.of(
          "INET4",
          "UUID",
          "INET6",
          "UUID",
          "VECTOR",
          "BLOB",
          "GEOMCOLLECTION",
          "POINT",
          "GEOMETRY",
          "POINT");

  /** Words that the grammar reserves, though the servers take them as names. */
  private static final Pattern NAME_ONLY =
      Pattern.compile("ARRAY|AUTO|FOLLOWING|HISTOGRAM|PRECEDING|RETAIN");

  private final List<Token> tokens;
  private final StringBuilder text;

  /** By where it starts in the text, the position of each token that the grammar gets. */
  private final NavigableMap<Integer, Integer> positions = new TreeMap<>();

  private Grammar(String head, List<Token> tokens) {
    this.tokens = tokens;
    this.text = new StringBuilder(head);
    Words words = new Words(tokens);
    while (!words.isOver()) {
      standIn(words);
    }
    positions.put(text.length() + 1, tokens.size());
  }

  /** A part of the statement. */
  final class Node {
    private final ParserRuleContext rule;

    private Node(ParserRuleContext rule) {
      this.rule = rule;
    }

    boolean is(Class<? extends ParserRuleContext> kind) {
      return kind.isInstance(rule);
    }

    List<Node> children(Class<? extends ParserRuleContext> kind) {
      return rule.getRuleContexts(kind).stream().map(Node::new).toList();
    }

    Node child(Class<? extends ParserRuleContext> kind) {
      return children(kind).stream().findFirst().orElseThrow(() -> words().unexpected());
    }

    Words words() {
      return new Words(tokens.subList(first(), end()));
    }

    /** Its words before a part of it. */
    Words before(Node part) {
      return new Words(tokens.subList(first(), part.first()));
    }

    /** Its words after a part of it. */
    Words after(Node part) {
      return new Words(tokens.subList(part.end(), end()));
    }

    private int first() {
      return positions.ceilingEntry(rule.getStart().getStartIndex()).getValue();
    }

    /** Tokens that the grammar did not get belong to what comes before them. */
    private int end() {
      return positions.higherEntry(rule.getStop().getStopIndex()).getValue();
    }
  }

  static Node createTable(List<Token> body) {
    return new Grammar("CREATE TABLE t", body).parse(MariaDBParser::createTable);
  }

  static Node alterTable(List<Token> body) {
    return new Grammar("ALTER TABLE t", body).parse(MariaDBParser::alterTable);
  }

  private Node parse(Function<MariaDBParser, ParserRuleContext> rule) {
    MariaDBLexer lexer = new MariaDBLexer(CharStreams.fromString(text.toString()));
    lexer.removeErrorListeners();
    CommonTokenStream stream = new CommonTokenStream(lexer);
    MariaDBParser parser = new MariaDBParser(stream);
    parser.removeErrorListeners();
    parser.setErrorHandler(new BailErrorStrategy());
    ParserRuleContext tree;
    try {
      tree = rule.apply(parser);
    } catch (ParseCancellationException e) {
      throw stuckAt(
          e.getCause() instanceof RecognitionException cause
              ? cause.getOffendingToken().getStartIndex()
              : 0);
    }
    // The grammar stops without a complaint where it cannot go on, and hides what it cannot read.
    stream.fill();
    for (org.antlr.v4.runtime.Token token : stream.getTokens()) {
      boolean unread =
          token.getChannel() == 0
              ? token.getTokenIndex() > tree.getStop().getTokenIndex()
              : !token.getText().isBlank();
      if (unread && token.getType() != Recognizer.EOF) {
        throw stuckAt(token.getStartIndex());
      }
    }
    return new Node(tree);
  }

  private UnclearException stuckAt(int offset) {
    int position = positions.ceilingEntry(Math.min(offset, text.length())).getValue();
    return new Words(tokens.subList(position, tokens.size())).unexpected();
  }

  private void standIn(Words words) {
    int position = tokens.size() - words.rest().size();
    Token previous = position == 0 ? new Token(Token.Type.SYMBOL, ",") : tokens.get(position - 1);
    boolean afterType =
        previous.type() != Token.Type.QUOTED_NAME && STRING_TYPE.matcher(previous.text()).matches();
    if (afterType && words.accept("COMPRESSED = zlib", "COMPRESSED", "ASCII", "UNICODE", "BYTE")) {
      return;
    } else if (previous.is(")") && words.accept("NOT ENFORCED", "ENFORCED")) {
      return;
    } else if (words.sees("SRID") && followedBy(position, Token.Type.NUMBER)) {
      words.next();
      words.next();
      return;
    }
    text.append(' ');
    positions.put(text.length(), position);
    if (words.sees("(")
        && position > 0
        && Stream.of("CHECK", "AS", "DEFAULT", "(", ",").anyMatch(previous::is)) {
      // Expressions are kept as text.
      words.group();
      text.append("(1)");
    } else if (words.accept("SET VISIBLE", "SET INVISIBLE")) {
      text.append("DROP DEFAULT");
    } else {
      text.append(standIn(words.next()));
    }
  }

  private boolean followedBy(int position, Token.Type type) {
    return position + 1 < tokens.size() && tokens.get(position + 1).type() == type;
  }

  private static String standIn(Token token) {
    String upper = token.text().toUpperCase(Locale.ROOT);
    return switch (token.type()) {
      case WORD ->
          PLAIN_WORD.matcher(token.text()).matches() && !NAME_ONLY.matcher(upper).matches()
              ? STAND_INS.getOrDefault(upper, upper)
              : "`N`";
      case QUOTED_NAME -> "`N`";
      case STRING -> "'S'";
      case HEX -> "X'00'";
      case BITS -> "B'0'";
      case NUMBER -> upper;
      case SYMBOL -> upper.equals("<=>") ? "=" : upper;
    };
  }
}
