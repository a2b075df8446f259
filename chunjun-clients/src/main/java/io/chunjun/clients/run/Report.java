package io.chunjun.clients.run;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Secrets;
import io.chunjun.core.json.Json;
import io.chunjun.core.option.OptionType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The JSON file of {@code --report}. */
public final class Report {
  /** How a run ended. */
  public enum Status {
    SUCCEEDED,
    SUBMITTED,
    FAILED,
    STOPPED,
    REFUSED
  }

  private Report() {}

  /** Refuses a report that would take the place of the job's own file. */
  public static void checkSpares(String flag, Path file, String job) {
    try {
      if (Files.isSameFile(file, Path.of(job))) {
        throw new RefusedException(flag + " names the job file itself. Name another file.");
      }
    } catch (IOException oneIsMissing) {
      // Then they are not the same.
    }
  }

  /** Refuses a report that could not be written, and removes an earlier run's. */
  public static void reserve(String flag, Path file) {
    try {
      Files.writeString(file, "");
    } catch (IOException e) {
      throw new RefusedException(
          flag
              + ": cannot write "
              + file
              + ". Name a file in a folder that exists and is writable.",
          e);
    }
  }

  public static void write(Path file, Status status, Run run, @Nullable String error) {
    Outcome outcome = run.outcome();
    try (JsonGenerator json = create(file)) {
      json.writeStartObject();
      json.writeStringField("status", OptionType.spelling(status.name()));
      if (error != null) {
        json.writeStringField("error", Secrets.mask(error));
      }
      write(json, outcome.total(), outcome.time().toMillis());
      json.writeArrayFieldStart("tables");
      for (Outcome.OfTable table : outcome.tables()) {
        json.writeStartObject();
        json.writeStringField("source", table.source());
        json.writeStringField("target", table.target());
        write(json, table.counts(), table.counts().millis());
        json.writeEndObject();
      }
      json.writeEndArray();
      write(json, "notes", outcome.notes());
      write(json, "notCarriedOver", outcome.omissions());
      if (run.proof().isPresent()) {
        json.writeFieldName("verify");
        Json.write(json, run.proof().get().json());
      }
      json.writeEndObject();
      json.writeRaw('\n');
    } catch (IOException e) {
      throw new JobFailedException(
          "The run has "
              + OptionType.spelling(status.name())
              + ", but its report cannot be written to "
              + file
              + ": "
              + e,
          e);
    }
  }

  /** That of a command which copies nothing. */
  public static void write(Path file, Json report) {
    try (JsonGenerator json = create(file)) {
      Json.write(json, report);
      json.writeRaw('\n');
    } catch (IOException e) {
      throw new JobFailedException("The report cannot be written to " + file + ": " + e, e);
    }
  }

  /**
   * A scheduler that misses the report of a finished run, after a power cut, would run it again.
   */
  private static JsonGenerator create(Path file) throws IOException {
    return new JsonFactory()
        .createGenerator(
            Files.newBufferedWriter(
                file,
                StandardOpenOption.CREATE,
                StandardOpenOption.TRUNCATE_EXISTING,
                StandardOpenOption.DSYNC))
        .useDefaultPrettyPrinter();
  }

  private static void write(JsonGenerator json, Outcome.Counts counts, long millis)
      throws IOException {
    json.writeNumberField("read", counts.read());
    json.writeNumberField("written", counts.written());
    json.writeNumberField("filtered", counts.filtered());
    json.writeNumberField("dirty", counts.dirty());
    json.writeNumberField("bytes", counts.bytes());
    json.writeNumberField("seconds", BigDecimal.valueOf(millis, 3));
  }

  private static void write(JsonGenerator json, String name, List<String> texts)
      throws IOException {
    json.writeArrayFieldStart(name);
    for (String text : texts) {
      json.writeString(Secrets.mask(text));
    }
    json.writeEndArray();
  }
}
