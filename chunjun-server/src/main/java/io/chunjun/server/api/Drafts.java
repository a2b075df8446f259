package io.chunjun.server.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import io.chunjun.server.Refusal;
import io.chunjun.server.Wire;
import io.chunjun.server.discovery.End;
import io.chunjun.server.discovery.Forms;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes the jobs of a plan. One sync copies all tables between two databases. It can neither poll
 * nor set rows aside, so for those, and for other systems, each table gets a job.
 */
record Drafts(Plan plan, Forms.Described reader, Forms.Described writer) {
  private static final int USUAL_PARALLELISM = 2;
  private static final int LONGEST_NAME = 50;
  private static final ObjectWriter PRETTY =
      Wire.JSON.writer(
          new DefaultPrettyPrinter(
              Separators.createDefaultInstance()
                  .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                  .withArrayEmptySeparator("")));

  /** A job's name and JSON. */
  public record Draft(String name, String text) {}

  /** All of a plan's. */
  public record All(List<Draft> jobs) {}

  All all() {
    Call.checkedName(plan.name());
    boolean areDatabases = reader.database() && writer.database();
    if (plan.tables().isEmpty()) {
      throw Refusal.bad("tables: choose at least one.");
    } else if (mode() == Plan.Mode.LOG && (!areDatabases || plan.badRows() > 0)) {
      throw Refusal.bad(
          "mode: the wizard follows a log only between two databases, and then allows no bad"
              + " rows.");
    } else if (mode() == Plan.Mode.POLLING && !reader.database()) {
      throw Refusal.bad("mode: only a database can be polled.");
    } else if (!areDatabases && plan.tables().size() > 1) {
      throw Refusal.bad("tables: choose one, as the other end's options name one place.");
    } else if (areDatabases && mode() != Plan.Mode.POLLING && plan.badRows() == 0) {
      return new All(List.of(draft(plan.name(), sync())));
    } else if (!List.of("", "append", "upsert").contains(plan.ifExists())) {
      throw Refusal.bad("ifExists: a job that polls or allows bad rows can only append or upsert.");
    }
    List<Draft> drafts = new ArrayList<>();
    for (Plan.OfTable table : plan.tables()) {
      drafts.add(
          draft(plan.tables().size() == 1 ? plan.name() : nameFor(table, drafts), job(table)));
    }
    return new All(drafts);
  }

  private Plan.Mode mode() {
    return requireNonNullElse(plan.mode(), Plan.Mode.ONCE);
  }

  private JsonNode sync() {
    ObjectNode file = Wire.JSON.createObjectNode();
    ObjectNode sync =
        file.putObject("sync")
            .put("source", requireNonNull(plan.source()).source())
            .put("target", requireNonNull(plan.target()).source());
    sync.putPOJO("tables", plan.tables().stream().map(Plan.OfTable::name).toList());
    for (Plan.OfTable table : plan.tables()) {
      table
          .types()
          .forEach(
              (column, type) ->
                  sync.withObjectProperty("columnTypes").put(table.name() + "." + column, type));
    }
    sync.put("ifExists", plan.ifExists().isEmpty() ? "fail" : plan.ifExists());
    if (mode() == Plan.Mode.LOG) {
      sync.put("follow", true).put("name", plan.name());
    }
    sync.put("parallelism", parallelism());
    return file;
  }

  private JsonNode job(Plan.OfTable table) {
    ObjectNode file = Wire.JSON.createObjectNode();
    ObjectNode job = file.putObject("job");
    ObjectNode content = job.putArray("content").addObject();
    ObjectNode reading =
        side(
            content.putObject("reader").put("name", reader.name() + "reader"),
            requireNonNull(plan.source()),
            reader,
            table);
    ObjectNode writing =
        side(
            content.putObject("writer").put("name", writer.name() + "writer"),
            requireNonNull(plan.target()),
            writer,
            table);
    if (mode() == Plan.Mode.POLLING) {
      if (table.cursor().isEmpty()) {
        throw Refusal.bad(
            "Table " + table.name() + " needs a cursor: a number or a time that grows.");
      }
      reading
          .put(
              "increColumn",
              table.cursor().matches("\\d+") ? quoted(table.cursor()) : table.cursor())
          .put("polling", true);
    }
    ObjectNode setting = job.putObject("setting");
    setting.putObject("speed").put("channel", mode() == Plan.Mode.POLLING ? 1 : parallelism());
    if (plan.badRows() > 0) {
      setting.putObject("errorLimit").put("record", plan.badRows());
    }
    if (writer.database()) {
      setting.put("createTable", true);
      table
          .types()
          .forEach((column, type) -> setting.withObjectProperty("columnTypes").put(column, type));
      if (plan.ifExists().equals("upsert")) {
        if (table.key().isEmpty()) {
          throw Refusal.bad(
              "Table "
                  + table.name()
                  + " needs a key in order to be upserted. Name one, or give the table a job of its"
                  + " own that appends.");
        }
        writing.put("writeMode", "upsert").putPOJO("uniqueKey", table.key());
      }
    }
    return file;
  }

  private static ObjectNode side(
      ObjectNode side, End end, Forms.Described connector, Plan.OfTable table) {
    ObjectNode parameter = side.putObject("parameter").put("datasource", end.source());
    if (connector.database()) {
      // Unquoted, a dot or a comma in the name would have a meaning.
      String name = table.name();
      parameter
          .put("table", name.matches("[\\p{L}\\p{N}_]+") ? name : quoted(name))
          .putPOJO("column", List.of("*"));
    }
    end.options().forEach(parameter::putPOJO);
    return parameter;
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  private int parallelism() {
    return plan.parallelism() > 0 ? plan.parallelism() : USUAL_PARALLELISM;
  }

  private String nameFor(Plan.OfTable table, List<Draft> taken) {
    String stem =
        Ascii.truncate(plan.name() + "-" + table.name(), LONGEST_NAME, "")
            .replaceAll("[^\\p{L}\\p{N}_.-]+", "_");
    return taken.stream().anyMatch(draft -> draft.name.equals(stem))
        ? stem + "-" + (taken.size() + 1)
        : stem;
  }

  /** A dollar sign in a name must not start a variable. */
  private static Draft draft(String name, JsonNode job) {
    try {
      return new Draft(name, PRETTY.writeValueAsString(job).replace("$", "\\u0024") + "\n");
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
