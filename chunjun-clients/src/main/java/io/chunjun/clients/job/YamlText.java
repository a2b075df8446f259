package io.chunjun.clients.job;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.chunjun.core.error.RefusedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/**
 * Turns YAML into JSON in which each value keeps its line and its spelling. Variables are filled in
 * afterwards, so that no value is ever read as YAML.
 */
final class YamlText {
  private static final int MOST_CHARACTERS = JobText.MOST_MEBIBYTES << 20;
  private static final Pattern BARE =
      Pattern.compile("true|false|null|-?(0|[1-9]\\d{0,99})(\\.\\d{1,99})?");
  private static final Pattern BRACED = Pattern.compile("\\$\\{([^{}\\s\"']*)}");

  // Noncharacters hide a variable from the parser, which takes its braces for an object's. They
  // also tell a typed dollar sign from an escaped one.
  private static final char DOLLAR = '\uFDD0';
  private static final char OPEN = '\uFDD1';
  private static final char CLOSE = '\uFDD2';

  private sealed interface Node {
    int line();
  }

  private record Scalar(int line, String json) implements Node {}

  private record Items(int line, List<Node> items) implements Node {}

  private record Member(int line, Node value) {}

  private record Members(int line, Map<String, Member> members) implements Node {}

  private final String file;
  private final Iterator<Event> events;
  private final Map<String, Node> anchors = new HashMap<>();
  private final StringBuilder json = new StringBuilder();
  private int lineWritten = 1;
  private int membersMerged;
  private int values;

  private YamlText(String file, Iterator<Event> events) {
    this.file = file;
    this.events = events;
  }

  static String toJson(String text, String file) {
    if (text.chars().anyMatch(c -> c >= DOLLAR && c <= CLOSE)) {
      throw new RefusedException(file + ": has a Unicode noncharacter. Remove it.");
    }
    String hidden = BRACED.matcher(text).replaceAll("\\$" + OPEN + "$1" + CLOSE);
    // The library fails on a character outside the BMP that straddles the end of its buffer.
    LoadSettings settings =
        LoadSettings.builder()
            .setCodePointLimit(MOST_CHARACTERS)
            .setBufferSize(hidden.length() + 2)
            .build();
    try {
      Iterable<Event> parsed = new Parse(settings).parseString(hidden.replace('$', DOLLAR));
      return new YamlText(file, parsed.iterator()).document();
    } catch (MarkedYamlEngineException e) {
      // The cause is left out: it quotes the line, which can hold a password.
      throw new RefusedException(
          file
              + e.getProblemMark()
                  .map(at -> ":" + (at.getLine() + 1) + ":" + (at.getColumn() + 1))
                  .orElse("")
              + ": is not valid YAML: "
              + explain(e.getProblem(), linesUpTo(e, text))
              + ".");
    } catch (YamlEngineException e) {
      throw new RefusedException(
          file + ": is not valid YAML: it has a control character, or an unknown %YAML version.");
    }
  }

  private String document() {
    events.next();
    if (events.next().getEventId() != Event.ID.DocumentStart
        || !(node(events.next(), 0) instanceof Members root)) {
      throw new RefusedException(file + ": must be YAML keys with values, such as \"job:\".");
    }
    for (Event event = events.next();
        event.getEventId() != Event.ID.StreamEnd;
        event = events.next()) {
      if (event instanceof NodeEvent
          && !(event instanceof ScalarEvent scalar && scalar.getValue().isEmpty())) {
        throw refusal(event, "is in a second YAML document. Give each its own file.");
      }
    }
    write(root, 0);
    return json.toString();
  }

  private Node node(Event event, int depth) {
    if (depth > JsonTree.MOST_DEPTH) {
      throw tooDeep();
    } else if (++values > JsonTree.MOST_VALUES) {
      throw JsonTree.tooManyValues(file);
    } else if (event instanceof AliasEvent alias) {
      Node known = anchors.get(alias.getAlias().getValue());
      if (known == null) {
        throw refusal(event, "* refers to no finished anchor. Put text that starts so in quotes.");
      }
      return known;
    }
    Node node =
        event instanceof ScalarEvent scalar
            ? scalar(scalar)
            : collection((CollectionStartEvent) event, depth);
    ((NodeEvent) event).getAnchor().ifPresent(anchor -> anchors.put(anchor.getValue(), node));
    return node;
  }

  private Scalar scalar(ScalarEvent event) {
    boolean isText = event.getTag().equals(Optional.of("tag:yaml.org,2002:str"));
    String text = event.getValue();
    if (!isText) {
      refuseTag(event, event.getTag());
    }
    if (isText || !event.isPlain()) {
      return new Scalar(lineOf(event), quoted(text));
    } else if (text.isEmpty() && event.getAnchor().isPresent()) {
      throw refusal(event, "& starts an anchor without a value. Put such text in quotes.");
    }
    String word = text.isEmpty() || text.equals("~") ? "null" : text;
    return new Scalar(lineOf(event), BARE.matcher(word).matches() ? word : quoted(word));
  }

  private Node collection(CollectionStartEvent start, int depth) {
    refuseTag(start, start.getTag());
    if (start.getEventId() == Event.ID.MappingStart) {
      return members(start, depth);
    }
    List<Node> items = new ArrayList<>();
    for (Event e = events.next(); e.getEventId() != Event.ID.SequenceEnd; e = events.next()) {
      items.add(node(e, depth + 1));
    }
    return new Items(lineOf(start), items);
  }

  private Members members(Event start, int depth) {
    Map<String, Member> members = new LinkedHashMap<>();
    for (Event e = events.next(); e.getEventId() != Event.ID.MappingEnd; e = events.next()) {
      if (!(e instanceof ScalarEvent key)) {
        throw refusal(e, "a key must be text. Put quotes around it.");
      }
      String name = key.isPlain() && key.getValue().equals("<<") ? "" : quoted(key.getValue());
      if (members.put(name, new Member(lineOf(key), node(events.next(), depth + 1))) != null) {
        throw refusal(key, "the key " + (name.isEmpty() ? "<<" : name) + " is there twice.");
      }
    }
    Member merge = members.remove("");
    if (merge != null) {
      for (Node other : merge.value instanceof Items list ? list.items : List.of(merge.value)) {
        if (!(other instanceof Members merged)) {
          throw refusal(start, "<< takes an anchor of keys with values, or a list of those.");
        }
        membersMerged += merged.members.size();
        if (membersMerged > MOST_CHARACTERS >> 4) {
          throw tooLarge();
        }
        merged.members.forEach(members::putIfAbsent);
      }
    }
    return new Members(lineOf(start), members);
  }

  private void write(Node node, int depth) {
    if (depth > JsonTree.MOST_DEPTH) {
      throw tooDeep();
    } else if (json.length() > MOST_CHARACTERS) {
      throw tooLarge();
    } else if (node instanceof Scalar scalar) {
      json.append(scalar.json);
    } else if (node instanceof Items list) {
      json.append('[');
      for (Node item : list.items) {
        goTo(item.line());
        write(item, depth + 1);
        json.append(',');
      }
      json.append(']');
    } else if (node instanceof Members object) {
      json.append('{');
      object.members.forEach(
          (key, member) -> {
            goTo(member.line);
            json.append(key).append(':');
            write(member.value, depth + 1);
            json.append(',');
          });
      json.append('}');
    }
  }

  /** What an alias repeats stands on the line that uses it. */
  private void goTo(int line) {
    for (; lineWritten < line; lineWritten++) {
      json.append('\n');
    }
  }

  private void refuseTag(Event event, Optional<String> tag) {
    if (tag.isPresent()) {
      throw refusal(event, "! starts a tag, and only !!str is known. Put such text in quotes.");
    }
  }

  private RefusedException refusal(Event event, String message) {
    return new RefusedException(file + ":" + lineOf(event) + ": " + message);
  }

  private RefusedException tooDeep() {
    return new RefusedException(file + ": is nested over " + JsonTree.MOST_DEPTH + " levels deep.");
  }

  private RefusedException tooLarge() {
    return new RefusedException(
        file + ": is over " + JobText.MOST_MEBIBYTES + " MiB once its aliases are expanded.");
  }

  private static int lineOf(Event event) {
    return event.getStartMark().orElseThrow().getLine() + 1;
  }

  private static String quoted(String text) {
    String escaped = new String(JsonStringEncoder.getInstance().quoteAsString(text));
    return '"'
        + escaped
            .replace("$", "\\u0024")
            .replace(DOLLAR, '$')
            .replace(OPEN, '{')
            .replace(CLOSE, '}')
        + '"';
  }

  /** The parser often notices a mistake on the line after it. */
  private static String linesUpTo(MarkedYamlEngineException e, String text) {
    int line = e.getProblemMark().map(Mark::getLine).orElse(0);
    return text.lines().limit(line + 1L).skip(Math.max(0, line - 1)).collect(joining("\n"));
  }

  private static String explain(String problem, String near) {
    String text = requireNonNull(problem);
    if (near.matches("(?s).*[\\u00a0\\u3000\\uff1a].*")) {
      return "a typographic space or colon is on this line or the one before; type the plain one";
    } else if (text.contains("(TAB)")) {
      return "indent with spaces, not with tabs";
    } else if (text.contains("escape")) {
      return "a backslash in double quotes must be doubled";
    } else if (text.contains("mapping values are not allowed")) {
      return "the indentation is off, or text with \": \" in it needs quotes";
    } else if (text.contains("cannot start any token")
        || text.contains("tag")
        || text.contains("unexpected character")
        || text.contains("alphabetic")) {
      return "text that starts with a sign, such as * or @, needs quotes";
    } else if (text.contains("end of stream") || text.contains("<stream end>")) {
      return "it ends early; a quote, bracket or brace is not closed";
    } else if (text.contains("<block end>")) {
      return "the indentation is off, or text goes on after its closing quote";
    }
    return text.replaceFirst("(?s),? but .*", "");
  }
}
