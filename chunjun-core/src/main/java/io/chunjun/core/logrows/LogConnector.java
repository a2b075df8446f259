package io.chunjun.core.logrows;

import io.chunjun.core.connector.Connector;
import io.chunjun.core.connector.Declaration;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.log.LogRequest;
import io.chunjun.core.log.LogStart;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.Options;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A reader of a database's log. A subclass adds the options that say where and what to read. */
public abstract class LogConnector implements Connector {
  protected abstract OptionSet ownOptions();

  protected abstract Option<Boolean> paving();

  protected abstract void checkOwn(Options options, Findings findings);

  /** The options have passed their checks. */
  protected abstract LogOrigin origin(Options options);

  /** The option that names the tables in this job. */
  protected abstract Option<List<String>> tables(Options options);

  /** The position or time that the job starts at, if it names one. */
  protected abstract Optional<LogStart> start(Options options);

  @Override
  public final OptionSet readerOptions() {
    return ownOptions().and(LogOptions.with(paving()));
  }

  @Override
  public final OptionSet writerOptions() {
    return OptionSet.of();
  }

  @Override
  public final boolean writes() {
    return false;
  }

  @Override
  public final void checkReader(Options options, Findings findings) {
    int earlier = findings.problemCount();
    checkOwn(options, findings);
    TableExpressions.check(entries(options), options.path(tables(options)), findings);
    if (findings.problemCount() > earlier) {
      return;
    }
    if (options.get(LogOptions.SNAPSHOT) && start(options).isPresent()) {
      findings.problem(
          options.path(LogOptions.SNAPSHOT),
          "cannot be taken at an earlier position or time. Keep one of the two.");
    }
    LogOrigin origin = origin(options);
    origin.access().sourceOptions().parse(origin.settings(), options.path(), findings);
  }

  @Override
  public final Map<String, Object> impliedReaderOptions(Declaration table) {
    return Map.of();
  }

  @Override
  public final Optional<LogRequest> logRequest(Options options) {
    LogOrigin origin = origin(options);
    List<String> entries = entries(options);
    return Optional.of(
        new LogRequest(
            origin.access(),
            origin.address(),
            origin.access().sourceOptions().parse(origin.settings(), "", new Findings()),
            schema -> TableExpressions.of(entries, schema),
            start(options)
                .orElse(
                    options.get(LogOptions.SNAPSHOT)
                        ? new LogStart.Snapshot()
                        : new LogStart.Now()),
            LogOptions.kinds(options),
            options.get(LogOptions.SKIP_DDL),
            options.get(LogOptions.CREATE_TABLES),
            options.get(LogOptions.IGNORE_CASCADES)));
  }

  @Override
  public final SourceSide openSource(Options options, JobContext context) {
    throw new RefusedException("A log can be read only into a writer of all tables.");
  }

  @Override
  public final SinkSide openSink(Options options, JobContext context) {
    throw new RefusedException("The connector " + name() + " only reads.");
  }

  private List<String> entries(Options options) {
    return TableExpressions.entries(options.list(tables(options)));
  }
}
