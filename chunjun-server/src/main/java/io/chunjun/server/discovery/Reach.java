package io.chunjun.server.discovery;

import io.chunjun.clients.cli.Installation;
import io.chunjun.clients.job.DataSource;
import io.chunjun.clients.job.DataSources;
import io.chunjun.clients.job.Job;
import io.chunjun.clients.job.Role;
import io.chunjun.clients.job.SideParameter;
import io.chunjun.clients.job.Sides;
import io.chunjun.clients.run.Run;
import io.chunjun.clients.sync.DatabaseUrl;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.Connector;
import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.Options;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Opens the systems behind data sources. */
public final class Reach {
  private final Installation installation;
  private final DataSources sources;
  private final JobContext context;

  Reach(Installation installation) {
    this.installation = installation;
    this.sources = DataSources.of(null, installation.environment());
    this.context = Run.silent(installation.host()).context(1, null);
  }

  /** Whether its jobs name tables, whose catalog it has. */
  static boolean isDatabase(Connector connector) {
    return connector.databases().isPresent()
        && SideParameter.connectionOf(connector.readerOptions()).isPresent();
  }

  Path connectorsFolder() {
    return installation.connectorsFolder();
  }

  JobContext context() {
    return context;
  }

  Connector connector(End end) {
    return sources.named(end.source()).connector(installation.connectors());
  }

  /** Refuses an unknown or wrong option, but misses none: a job can add those. */
  Connector checked(End end) {
    DataSource source = sources.named(end.source());
    Connector connector = connector(end);
    Findings findings = new Findings();
    if (isDatabase(connector)) {
      url(end).reading(Map.of(), "options", findings);
    } else {
      OptionSet both = connector.readerOptions().and(connector.writerOptions());
      new OptionSet(
              both.options().stream()
                  .map(option -> option.use() == Option.Use.REQUIRED ? option.optional() : option)
                  .toList(),
              List.of())
          .parse(source.options(), "options", findings);
    }
    findings.refuseIfAny();
    return connector;
  }

  Database source(End end) {
    DatabaseUrl url = url(end);
    Findings findings = new Findings();
    Options options = url.reading(Map.of(), "options", findings);
    findings.refuseIfAny();
    return url.access().openSource(url.address(), options, context);
  }

  /** One that a job would create is an empty one. */
  Database target(End end) {
    DatabaseUrl url = url(end);
    Findings findings = new Findings();
    Options options = url.writing(Map.of(), "options", findings);
    findings.refuseIfAny();
    return url.access().openToCheck(url.address(), options, context);
  }

  Optional<Job.Side> side(Role role, End end, Findings findings) {
    Map<String, Object> parameter = new LinkedHashMap<>(end.options());
    parameter.put(SideParameter.DATASOURCE, end.source());
    return Sides.alone(role, parameter, installation.connectors(), sources, findings);
  }

  Job.Side reader(End end) {
    Findings findings = new Findings();
    Optional<Job.Side> side = side(Role.READER, end, findings);
    findings.refuseIfAny();
    return side.orElseThrow();
  }

  static Table table(Database database, String name) {
    return database
        .catalog()
        .describe(name)
        .orElseThrow(() -> new RefusedException("The source has no table \"" + name + "\"."));
  }

  private DatabaseUrl url(End end) {
    return sources.named(end.source()).database(null, installation.connectors());
  }
}
