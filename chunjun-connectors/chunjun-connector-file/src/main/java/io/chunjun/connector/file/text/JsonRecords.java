package io.chunjun.connector.file.text;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.filter.FilteringParserDelegate;
import com.fasterxml.jackson.core.filter.JsonPointerBasedFilter;
import com.fasterxml.jackson.core.filter.TokenFilter;
import com.google.common.base.Ascii;
import io.chunjun.connector.file.format.InputFile;
import io.chunjun.connector.file.format.RecordReader;
import io.chunjun.connector.file.format.RowBuilder;
import io.chunjun.connector.queue.format.JsonObjects;
import io.chunjun.connector.queue.format.Shapes;
import io.chunjun.connector.queue.format.UndecodableException;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Names;
import io.chunjun.core.type.ValueType;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The objects of one part of a file. A column is a member's name, or a path such as $.a.b[0]. */
final class JsonRecords implements RecordReader {
  private static final int SAMPLE = 1_000;
  private static final int MOST_NAMES = 10_000;
  private static final int LONGEST_SHOWN = 10_000;
  private static final int NONE = -1;
  private static final Pattern STEP =
      Pattern.compile("\\G(?:\\.([^.\\[*]+)|\\[(\\d+)]|\\['([^']*)'])");

  private final JsonInput format;
  private final JsonTexts texts;
  private final List<Column> columns;
  private final Map<Integer, JsonPointer> paths = new HashMap<>();
  private final Map<String, Integer> positions = new HashMap<>();
  private final Set<String> ignored = new LinkedHashSet<>();
  private final BitSet given = new BitSet();
  private @Nullable String last;

  JsonRecords(JsonInput format, InputFile file, String part, List<String> names)
      throws IOException {
    this.format = format;
    this.columns =
        names.isEmpty()
            ? discover(JsonTexts.of(format, file, part))
            : names.stream().map(name -> Column.of(name, ValueType.ANY)).toList();
    this.texts = JsonTexts.of(format, file, part);
    for (int i = 0; i < names.size(); i++) {
      if (!format.isClosed() && names.get(i).matches("(?s)\\$[.\\[].*")) {
        paths.put(i, pointer(names.get(i)));
      }
    }
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean next(RowBuilder row) throws IOException, UndecodableException {
    String record = texts.next();
    last = record;
    if (record == null) {
      return false;
    }
    for (int at = record.indexOf(Decoded.MARK);
        at >= 0;
        at = record.indexOf(Decoded.MARK, at + 1)) {
      if (Decoded.isMark(at == 0 ? ' ' : record.charAt(at - 1), Decoded.MARK)) {
        throw new UndecodableException("it " + Decoded.complaint(format.encoding()));
      }
    }
    given.clear();
    try {
      boolean hasMembers = readMembers(record, row);
      for (Map.Entry<Integer, JsonPointer> path : paths.entrySet()) {
        try (JsonParser json =
            new FilteringParserDelegate(
                texts.parser(record),
                new JsonPointerBasedFilter(path.getValue()),
                TokenFilter.Inclusion.ONLY_INCLUDE_ALL,
                false)) {
          if (json.nextToken() != null) {
            add(json, path.getKey(), row);
          }
        }
      }
      if (hasMembers && given.isEmpty() && !columns.isEmpty()) {
        throw new UndecodableException(
            "it has none of the fields "
                + columns.stream().map(Column::name).collect(joining(", ")));
      }
    } catch (JsonProcessingException e) {
      throw new UndecodableException(JsonTexts.explained(e));
    }
    for (int i = given.nextClearBit(0); i < columns.size(); i = given.nextClearBit(i + 1)) {
      row.addNull(i);
    }
    return true;
  }

  @Override
  public long number() {
    return texts.number();
  }

  @Override
  public @Nullable String text() {
    return last == null ? null : Decoded.shown(Ascii.truncate(last, LONGEST_SHOWN, "..."));
  }

  @Override
  public Set<String> ignored() {
    return paths.isEmpty() && !format.isClosed() ? ignored : Set.of();
  }

  @Override
  public void close() {}

  private boolean readMembers(String record, RowBuilder row)
      throws IOException, UndecodableException {
    boolean hasMembers = false;
    try (JsonParser json = texts.parser(record)) {
      if (json.nextToken() != JsonToken.START_OBJECT) {
        throw new UndecodableException(
            "it is no JSON object"
                + (json.currentToken() == JsonToken.START_ARRAY
                    ? ". If the whole file is one array, set fileType to json"
                    : ""));
      }
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        hasMembers = true;
        int position = positionOf(name);
        json.nextToken();
        if (position != NONE) {
          add(json, position, row);
        } else if (format.isClosed()) {
          throw new UndecodableException(
              "it has the field "
                  + name
                  + ", which the first "
                  + SAMPLE
                  + " records lack. List the columns");
        } else {
          json.skipChildren();
        }
      }
      if (json.nextToken() != null) {
        throw new UndecodableException("it has more after its object");
      }
    }
    return hasMembers;
  }

  private void add(JsonParser json, int position, RowBuilder row)
      throws IOException, UndecodableException {
    if (given.get(position)) {
      throw new UndecodableException("it has the field " + columns.get(position).name() + " twice");
    }
    given.set(position);
    JsonObjects.add(json, row.cell(position), row.vector(position));
  }

  private int positionOf(String name) {
    Integer known = positions.get(name);
    if (known == null) {
      known = Names.match(name, columns, Column::name).map(columns::indexOf).orElse(NONE);
      if (positions.size() < MOST_NAMES) {
        positions.put(name, known);
        ignored.addAll(known == NONE ? List.of(name) : List.of());
      }
    }
    return known;
  }

  private static List<Column> discover(JsonTexts sample) throws IOException {
    Shapes shapes = new Shapes();
    String failure = "";
    // Empty objects tell no column, and a file without columns would count as one without rows.
    for (long i = 0; i < SAMPLE || (shapes.columns().isEmpty() && failure.isEmpty()); i++) {
      String record = sample.next();
      if (record == null) {
        break;
      }
      try (JsonParser json = sample.parser(record)) {
        json.nextToken();
        shapes.add(JsonObjects.discover(json));
      } catch (JsonProcessingException e) {
        failure = "line " + sample.number() + ": " + JsonTexts.explained(e);
      } catch (UndecodableException e) {
        failure = "line " + sample.number() + ": " + e.getMessage();
      }
    }
    if (shapes.columns().isEmpty() && !failure.isEmpty()) {
      throw new IOException(failure);
    }
    return shapes.columns();
  }

  private static JsonPointer pointer(String path) throws IOException {
    JsonPointer pointer = JsonPointer.empty();
    Matcher step = STEP.matcher(path.substring(1));
    int end = 0;
    while (step.find()) {
      pointer =
          pointer.appendProperty(
              Stream.of(1, 2, 3)
                  .map(step::group)
                  .filter(Objects::nonNull)
                  .findFirst()
                  .orElseThrow());
      end = step.end();
    }
    if (end != path.length() - 1) {
      throw new IOException("the path " + path + " must lead to one value, as $.a.b[0] does");
    }
    return pointer;
  }
}
