package io.chunjun.clients.reference;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import io.chunjun.clients.job.Role;
import io.chunjun.core.connector.Connector;
import io.chunjun.core.json.Json;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A job file to start from, made of the examples that two connectors' options declare. */
public final class JobTemplate {
  private JobTemplate() {}

  public static String of(Connector reader, Connector writer) {
    Map<String, Object> content = new LinkedHashMap<>();
    content.put("reader", side(Role.READER, reader));
    content.put("writer", side(Role.WRITER, writer));
    Map<String, Object> job = new LinkedHashMap<>();
    job.put("content", List.of(content));
    job.put("setting", Map.of("speed", Map.of("channel", 2)));
    return pretty(Map.of("job", job));
  }

  static String pretty(Object value) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
      json.setPrettyPrinter(
          new DefaultPrettyPrinter(
                  Separators.createDefaultInstance()
                      .withObjectFieldValueSpacing(Separators.Spacing.AFTER))
              .withObjectIndenter(new DefaultIndenter("  ", "\n")));
      Json.write(json, value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static Map<String, Object> side(Role role, Connector connector) {
    Map<String, Object> side = new LinkedHashMap<>();
    side.put("name", role.pluginName(connector));
    side.put("parameter", examples(role.options(connector)));
    return side;
  }

  private static Map<String, Object> examples(OptionSet options) {
    Map<String, Object> values = new LinkedHashMap<>();
    for (Option<?> option : options.options()) {
      OptionSet members = option.type().members();
      if (option.example() != null) {
        values.put(option.key(), option.example());
      } else if (members != null && option.use() == Option.Use.REQUIRED) {
        values.put(option.key(), List.of(examples(members)));
      }
    }
    return values;
  }
}
