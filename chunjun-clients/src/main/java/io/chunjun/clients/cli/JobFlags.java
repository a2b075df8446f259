package io.chunjun.clients.cli;

import io.chunjun.clients.cluster.UserJars;
import io.chunjun.clients.job.ConfProp;
import io.chunjun.clients.job.DataSources;
import io.chunjun.core.error.PercentEncoding;
import io.chunjun.core.error.Secrets;
import io.chunjun.core.plugin.Jar;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** What is needed besides its file in order to understand a job. */
final class JobFlags {
  @CommandLine.Mixin ParameterFlags parameters = new ParameterFlags();

  @CommandLine.Option(
      names = {"--conf-prop", "-confProp"},
      paramLabel = "JSON",
      description = "Flink's settings, and ChunJun's for dirty data.")
  String properties = "{}";

  @CommandLine.Option(
      names = {"--add-jar", "-addjar"},
      paramLabel = "JAR",
      description = "A jar with functions or Flink connectors. Also takes a JSON list.")
  List<String> jars = new ArrayList<>();

  @CommandLine.Option(
      names = "--datasources",
      paramLabel = "FILE",
      description =
          "The named data sources. By default CHUNJUN_DATASOURCES, or"
              + " ~/.config/chunjun/datasources.yaml.")
  @Nullable Path dataSourcesFile;

  private @Nullable DataSources dataSources;

  DataSources dataSources(Installation installation) {
    if (dataSources == null) {
      dataSources =
          installation.supervised() == null
              ? DataSources.of(dataSourcesFile, installation.environment())
              : DataSources.handedOver(installation.environment());
    }
    return dataSources;
  }

  /** For a command that connects to nothing. */
  void leaveSecretsUnread(Installation installation) {
    dataSources = dataSources(installation).withoutSecrets();
  }

  /** What stays the same when a job's file is edited. It has no secret. */
  String origin(String file) {
    return Secrets.mask(file + " " + new TreeSet<>(parameters.values));
  }

  /** The command line's settings win over the job's own. */
  ConfProp properties(
      Installation installation,
      Map<String, String> ofJob,
      List<Path> jarsOfJob,
      Consumer<String> notes) {
    ConfProp parsed = ConfProp.parse(properties, ofJob, notes);
    List<Path> all =
        installation
            .handover()
            .map(handover -> handover.userJars().stream().map(Jar::find).toList())
            .orElseGet(
                () ->
                    Stream.of(UserJars.in(parsed.flink()), jarsOfJob, paths(jars))
                        .flatMap(List::stream)
                        .toList());
    return new ConfProp(parsed.own(), UserJars.with(parsed.flink(), all));
  }

  /** ChunJun's scripts pass a list as JSON, URL-encoded. */
  static List<Path> paths(List<String> arguments) {
    return arguments.stream()
        .map(text -> text.startsWith("%5B") ? PercentEncoding.decode(text) : text)
        .flatMap(text -> text.startsWith("[") ? ConfProp.list(text).stream() : Stream.of(text))
        .map(Path::of)
        .toList();
  }
}
