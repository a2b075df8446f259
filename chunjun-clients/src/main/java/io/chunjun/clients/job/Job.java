package io.chunjun.clients.job;

import io.chunjun.core.connector.Connector;
import io.chunjun.core.connector.RateLimit;
import io.chunjun.core.connector.WholeDatabase;
import io.chunjun.core.log.LogRequest;
import io.chunjun.core.logrows.LogOptions;
import io.chunjun.core.option.Options;
import io.chunjun.core.transform.Steps;
import io.chunjun.ddl.NameMapping;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A checked job file.
 *
 * @param readers the job's number of reader channels
 * @param parallelism how many reader and writer pairs it asks for
 * @param dryRun whether to stop after the checks against the databases
 * @param creates null, or the chosen types of a missing target's columns if it is to be created
 */
public record Job(
    Side reader,
    Side writer,
    int readers,
    int parallelism,
    @Nullable ZoneId zone,
    RateLimit rate,
    ErrorLimit errors,
    boolean dryRun,
    @Nullable Map<String, String> creates,
    @Nullable Transform transform,
    Steps steps,
    @Nullable Following following,
    Reporting reporting,
    List<String> notes) {

  /** A reader or writer. */
  public record Side(Connector connector, Options options) {}

  /** A query between the reader and the writer, and their names in it. */
  public record Transform(String source, String query, String sink) {}

  /** A log that goes whole into a database; {@code types} are by the source's type. */
  public record Following(
      LogRequest log, WholeDatabase target, NameMapping names, Map<String, String> types) {}

  /** All that chooses or changes its rows, without secrets. */
  public String canonical() {
    return reader.options.canonicalWithout(LogOptions.POLICIES)
        + writer.options.canonical()
        + zone
        + (transform == null ? "" : transform)
        + steps.canonical();
  }
}
