package io.chunjun.clients.job;

import static java.util.stream.Collectors.joining;

import io.chunjun.core.connector.WholeDatabase;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.log.LogRequest;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.JobDialect;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.Options;
import io.chunjun.core.plugin.Connectors;
import io.chunjun.core.transform.Steps;
import io.chunjun.ddl.NameMapping;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a job file of any dialect, and checks all that can be checked without a network. */
public final class JobFile {
  private static final int MOST_PROBLEMS_SHOWN = 20;

  private final String file;
  private final JsonTree tree;
  private final Connectors connectors;
  private final DataSources sources;
  private final Variables.Filled filled;
  private final Findings findings = new Findings();

  private JobFile(
      String file, Variables.Filled filled, Connectors connectors, DataSources sources) {
    this.file = file;
    this.filled = filled;
    this.tree = JsonTree.parse(filled.text(), file);
    this.connectors = connectors;
    this.sources = sources;
  }

  /** Refuses a job with all its problems, each with its line and path. */
  public static Job parse(
      JobText text, List<String> parameters, Connectors connectors, DataSources sources) {
    JobFile file = new JobFile(text.file(), fill(text, parameters), connectors, sources);
    Job job = file.job();
    if (job.following() != null) {
      JobText later = text.at(text.clock().plusDays(1));
      if (!sidesOf(file.tree)
          .equals(sidesOf(JsonTree.parse(fill(later, parameters).text(), text.file())))) {
        throw new RefusedException(
            text.file()
                + ": a job that writes all tables of a log has no end, and a built-in date would"
                + " give it other tables or addresses after a restart. Pass the date with -p.");
      }
    }
    return job;
  }

  public static Job read(Path file, List<String> parameters, Connectors connectors) {
    return parse(JobText.read(file), parameters, connectors, DataSources.of(null, System.getenv()));
  }

  static Variables.Filled fill(JobText text, List<String> parameters) {
    return Variables.fill(text.text(), text.file(), new Dates(text, parameters).withParameters());
  }

  private static List<Object> sidesOf(JsonTree job) {
    return Stream.of("job.content", "steps", "configuration.reader", "configuration.writer")
        .flatMap(path -> Trees.at(job.root(), path))
        .toList();
  }

  private Job job() {
    Map<?, ?> root = (Map<?, ?>) tree.root();
    if (root.containsKey(SyncFile.KEY)) {
      throw new RefusedException(
          file + ": is a sync's file, which only run, check, verify and reset take.");
    }
    boolean isScript = DataWorks.isScript(root);
    Map<?, ?> usual = isScript ? DataWorks.asJob(root, findings) : root;
    if (usual.isEmpty()) {
      refuseIfAny();
    }
    Options top = Settings.FILE.parse(usual, "", findings);
    Optional<Options> job = top.find(Settings.JOB);
    Optional<Options> content = job.flatMap(this::onlyContent);
    Optional<Options> setting = job.flatMap(j -> j.find(Settings.SETTING));
    DialectSigns.Verdict dialect =
        setting
            .flatMap(s -> s.find(Settings.DIALECT))
            .or(() -> Optional.of(JobDialect.DATAWORKS).filter(tool -> isScript))
            .map(DialectSigns.Verdict::of)
            .orElseGet(() -> DialectSigns.of(root, file));
    Sides sides = new Sides(connectors, sources, dialect, isScript, findings);
    Optional<Job.Side> reader =
        content
            .flatMap(c -> c.find(Settings.READER))
            .flatMap(side -> sides.read(Role.READER, side));
    Optional<Job.Side> writer =
        content
            .flatMap(c -> c.find(Settings.WRITER))
            .flatMap(side -> sides.read(Role.WRITER, side));
    Optional<Options> speed = speed(job, setting);
    ErrorLimit errors = Limits.errors(setting, dialect, findings);
    Reporting reporting = Reporting.of(top, setting, root, findings);
    Optional<Job.Transform> transform =
        content.flatMap(this::transform).or(() -> reader.flatMap(JobFile::plainQuery));
    ZoneId zone = zone(top, setting);
    Steps steps =
        content.map(c -> Transformers.of(c, zone, connectors, findings)).orElse(Steps.NONE);
    if (!steps.isEmpty()
        && reader
            .filter(
                side ->
                    side.connector().logRequest(side.options()).isPresent()
                        || !side.connector().flinkConnectors().isEmpty())
            .isPresent()) {
      findings.problem(content.orElseThrow().path(Settings.TRANSFORMER), Steps.NOT_FOR_CHANGES);
    }
    refuseIfAny();
    Optional<Job.Following> following =
        following(content.orElseThrow(), reader.orElseThrow(), writer.orElseThrow());
    Optional<Map<String, String>> creates =
        setting.flatMap(
            s -> creates(s, writer.orElseThrow(), transform.isPresent() || following.isPresent()));
    refuseIfAny();
    int readers = channels(speed, Settings.READER_CHANNEL);
    int parallelism = parallelism(speed, readers);
    return new Job(
        reader.orElseThrow(),
        writer.orElseThrow(),
        readers,
        parallelism,
        zone,
        Limits.rate(top, speed, readers, findings),
        errors,
        setting.map(s -> s.get(Settings.DRY_RUN)).orElse(false),
        creates.orElse(null),
        transform.orElse(null),
        steps,
        following.orElse(null),
        reporting,
        findings.notes().stream().distinct().map(Findings.Finding::toString).toList());
  }

  /** A reader that is one of Flink's connectors always goes through the planner. */
  private static Optional<Job.Transform> plainQuery(Job.Side reader) {
    return reader.connector().flinkConnectors().isEmpty()
        ? Optional.empty()
        : Optional.of(new Job.Transform("source", "SELECT * FROM `source`", "changes"));
  }

  private int parallelism(Optional<Options> speed, int readers) {
    int writers = channels(speed, Settings.WRITER_CHANNEL);
    int pairs = Math.min(readers, writers);
    if (readers != writers) {
      findings.note(
          speed.orElseThrow().path(),
          "each reader has its own writer, so there are " + pairs + " of each.");
    }
    return pairs;
  }

  private Optional<Map<String, String>> creates(
      Options setting, Job.Side writer, boolean hasNoModel) {
    if (!setting.get(Settings.CREATE_TABLE)) {
      if (setting.isSet(Settings.COLUMN_TYPES)) {
        findings.problem(setting.path(Settings.COLUMN_TYPES), "needs createTable.");
      }
      return Optional.empty();
    } else if (hasNoModel
        || SideParameter.connectionOf(writer.connector().writerOptions()).isEmpty()) {
      findings.problem(
          setting.path(Settings.CREATE_TABLE),
          "needs a database's writer that names its table, and no transformSql. Remove it.");
    }
    return Optional.of(setting.find(Settings.COLUMN_TYPES).orElse(Map.of()));
  }

  private Optional<Job.Following> following(Options content, Job.Side reader, Job.Side writer) {
    Optional<WholeDatabase> target = writer.connector().wholeDatabase(writer.options());
    Optional<LogRequest> log = reader.connector().logRequest(reader.options());
    Optional<Options> mapping = content.find(LogSections.NAME_MAPPING);
    if (target.isEmpty() && mapping.isPresent()) {
      findings.problem(
          content.path(LogSections.NAME_MAPPING),
          "needs a database's writer with the table [\"*\"].");
    } else if (target.isPresent() && (log.isEmpty() || content.isSet(Settings.TRANSFORMER))) {
      findings.problem(
          content.path(Settings.WRITER),
          "has the table *, which needs the reader of a log and no transformer. Name a table, or"
              + " use \"chunjun sync\".");
    }
    log.filter(request -> target.isPresent())
        .ifPresent(
            request ->
                request
                    .unfit()
                    .forEach(
                        path ->
                            findings.problem(
                                path, "cannot apply to a writer of all tables. Remove it.")));
    return target.flatMap(
        whole ->
            log.map(
                request ->
                    new Job.Following(
                        request,
                        whole,
                        mapping
                            .map(names -> LogSections.names(names, findings))
                            .orElse(NameMapping.NONE),
                        mapping.map(LogSections::types).orElse(Map.of()))));
  }

  private Optional<Job.Transform> transform(Options content) {
    Function<Option<Options>, Optional<String>> name =
        side ->
            content
                .find(side)
                .flatMap(s -> s.find(Settings.VIEW))
                .flatMap(view -> view.find(Settings.VIEW_NAME));
    Optional<String> query =
        content.list(Settings.TRANSFORMER).stream()
            .flatMap(t -> t.find(Settings.TRANSFORM_SQL).stream())
            .findFirst();
    Optional<String> source = name.apply(Settings.READER);
    if (query.isPresent() && source.isEmpty()) {
      findings.problem(
          content.path(Settings.READER),
          "needs \"table\": {\"tableName\": ...} beside its parameter, for transformSql to select"
              + " from.");
    }
    String sink =
        name.apply(Settings.WRITER)
            .filter(own -> !source.equals(Optional.of(own)))
            .orElse(source.orElse("") + " transformed");
    return query.flatMap(
        sql ->
            source.map(view -> new Job.Transform(view, sql.strip().replaceFirst(";$", ""), sink)));
  }

  private Optional<Options> onlyContent(Options job) {
    List<Options> content = job.list(Settings.CONTENT);
    if (content.size() != 1 && job.isSet(Settings.CONTENT)) {
      findings.problem(
          job.path(Settings.CONTENT),
          "has " + content.size() + " entries, and a job has one. Give each its own file.");
    }
    return content.stream().findFirst();
  }

  private @Nullable ZoneId zone(Options top, Optional<Options> setting) {
    Optional<ZoneId> common =
        top.find(Settings.COMMON)
            .flatMap(c -> c.find(Settings.COLUMN))
            .flatMap(c -> c.find(Settings.TIME_ZONE));
    Optional<ZoneId> own = setting.flatMap(s -> s.find(Settings.TIME_ZONE));
    if (common.isPresent() && own.isPresent() && !common.equals(own)) {
      findings.problem(
          setting.orElseThrow().path(Settings.TIME_ZONE),
          "contradicts common.column.timeZone. Keep one of the two.");
    }
    return own.or(() -> common).orElse(null);
  }

  private Optional<Options> speed(Optional<Options> job, Optional<Options> setting) {
    Optional<Options> inside = setting.flatMap(s -> s.find(Settings.SPEED));
    Optional<Options> beside = job.flatMap(j -> j.find(Settings.SPEED));
    if (inside.isPresent() && beside.isPresent()) {
      findings.problem(
          beside.get().path(), "is also in " + inside.get().path() + ". Keep one of the two.");
    }
    return inside.or(() -> beside);
  }

  private static int channels(Optional<Options> speed, Option<Long> side) {
    return speed
        .map(s -> s.find(side).filter(count -> count > 0).orElse(s.get(Settings.CHANNEL)))
        .orElse(1L)
        .intValue();
  }

  private void refuseIfAny() {
    refuseIfAny(file, filled, tree, findings);
  }

  /** What else seems wrong on the line of a variable without a value may only follow from that. */
  static void refuseIfAny(String file, Variables.Filled filled, JsonTree tree, Findings findings) {
    List<String> problems =
        Stream.concat(
                filled.problems().stream(),
                findings.problems().stream()
                    .distinct()
                    .filter(problem -> !filled.lines().contains(tree.lineOf(problem.path())))
                    .map(problem -> file + ":" + tree.lineOf(problem.path()) + ": " + problem))
            .toList();
    int count = problems.size();
    if (count > 0) {
      throw new RefusedException(
          problems.stream().limit(MOST_PROBLEMS_SHOWN).collect(joining("\n"))
              + (count > MOST_PROBLEMS_SHOWN
                  ? "\nThere are " + (count - MOST_PROBLEMS_SHOWN) + " more problems."
                  : ""));
    }
  }
}
