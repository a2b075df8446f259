package io.chunjun.clients.job;

import io.chunjun.core.option.JobDialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Tells which tool a job was written for, by what only that tool reads. Hints, which the other
 * tools' jobs sometimes have too, count only where there is no such proof.
 */
final class DialectSigns {
  /** The dialect or, if the signs disagree, a sentence that says so. A plain job has neither. */
  record Verdict(Optional<JobDialect> dialect, Optional<String> doubt) {
    static Verdict of(JobDialect dialect) {
      return new Verdict(Optional.of(dialect), Optional.empty());
    }
  }

  private record Sign(JobDialect of, String what) {}

  private final Object root;
  private final List<Object> settings;
  private final List<Object> sides;
  private final List<Object> databases;
  private final List<Sign> proofs = new ArrayList<>();
  private final List<Sign> hints = new ArrayList<>();

  private DialectSigns(Object root) {
    this.root = root;
    this.settings = all("job.setting", "job.settings");
    this.sides = all("job.content.reader", "job.content.writer");
    this.databases =
        Trees.at(sides, "parameter").filter(p -> Trees.has(p, "connection.jdbcUrl")).toList();
  }

  static Verdict of(Object root, String file) {
    DialectSigns signs = new DialectSigns(root);
    signs.ofChunJun();
    signs.ofDataX();
    signs.ofAddax(file);
    List<Sign> counted = signs.proofs.isEmpty() ? signs.hints : signs.proofs;
    Optional<Sign> chunJun = counted.stream().filter(s -> s.of == JobDialect.CHUNJUN).findFirst();
    Optional<Sign> other = counted.stream().filter(s -> s.of != JobDialect.CHUNJUN).findFirst();
    if (chunJun.isPresent() && other.isPresent()) {
      return new Verdict(
          Optional.empty(),
          Optional.of(
              "The job has ChunJun's "
                  + chunJun.get().what
                  + ", but DataX's or Addax's "
                  + other.get().what
                  + ". Set setting.dialect to chunjun, datax or addax."));
    }
    boolean hasAddaxSign =
        Stream.concat(signs.proofs.stream(), signs.hints.stream())
            .anyMatch(sign -> sign.of == JobDialect.ADDAX);
    return new Verdict(
        chunJun
            .map(Sign::of)
            .or(() -> other.map(sign -> hasAddaxSign ? JobDialect.ADDAX : JobDialect.DATAX)),
        Optional.empty());
  }

  private void ofChunJun() {
    JobDialect tool = JobDialect.CHUNJUN;
    keys(tool, settings, "speed.readerChannel", "speed.writerChannel", "speed.rebalance");
    keys(tool, settings, "restore", "log", "metricPluginConf", "metricPluginConfig");
    keys(tool, all("job"), "speed");
    keys(tool, all("job.content"), "nameMapping", "restoration", "transformer.transformSql");
    keys(tool, sides, "table.tableName", "parameter.nextCheckRows", "parameter.fullColumnName");
    proof(tool, "names that end in source or sink", matches(sides, "name", "(?i).*(source|sink)"));
    proof(tool, "list of sliceRecordCount", anyCount(List.class::isInstance));
    proof(tool, "columns with name and type", Trees.has(databases, "column.type"));
    // Addax's manual writes "bytes": -1, which Addax does not read.
    if (matches(settings, "speed.bytes", "(?!-1$).*")) {
      hints.add(new Sign(tool, "speed.bytes"));
    }
  }

  private void ofDataX() {
    JobDialect tool = JobDialect.DATAX;
    keys(tool, settings, "speed.byte", "speed.record", "dryRun");
    keys(tool, List.of(root), "core.transport", "core.container", "common");
    keys(tool, sides, "parameter.connection.querySql");
    proof(tool, "dx_ transformers", matches(all("job.content"), "transformer.name", "dx_.*"));
    proof(tool, "txtfile plugin", matches(sides, "name", "(?i)txtfile.*"));
    proof(tool, "writeMode", matches(sides, "parameter.writeMode", "(?i)truncate|nonConflict"));
    if (anyCount(count -> !(count instanceof List))) {
      hints.add(new Sign(tool, "single sliceRecordCount"));
    }
    if (Trees.at(databases, "column").anyMatch(c -> c instanceof String && !c.equals("*"))) {
      hints.add(new Sign(tool, "columns as text"));
    }
    if (Trees.at(sides, "parameter.column")
        .anyMatch(column -> Trees.has(column, "index") && !Trees.has(column, "name"))) {
      hints.add(new Sign(tool, "columns by index"));
    }
  }

  private void ofAddax(String file) {
    JobDialect tool = JobDialect.ADDAX;
    keys(tool, List.of(root), "job.settings", "core.server");
    keys(tool, sides, "parameter.autoPk", "parameter.createPath");
    proof(tool, "content as an object", hasObject(all("job"), "content"));
    proof(tool, "connection as an object", hasObject(databases, "connection"));
    if (JobText.isYaml(file)) {
      hints.add(new Sign(tool, "YAML"));
    }
  }

  private List<Object> all(String... paths) {
    return Stream.of(paths).flatMap(path -> Trees.at(root, path)).toList();
  }

  private boolean anyCount(Predicate<Object> shape) {
    return Trees.at(sides, "parameter")
        .flatMap(parameter -> Stream.ofNullable(Trees.members(parameter).get("sliceRecordCount")))
        .anyMatch(shape);
  }

  private void keys(JobDialect tool, List<Object> objects, String... paths) {
    Stream.of(paths).forEach(path -> proof(tool, path, Trees.has(objects, path)));
  }

  private void proof(JobDialect tool, String what, boolean isThere) {
    if (isThere) {
      proofs.add(new Sign(tool, what));
    }
  }

  private static boolean matches(List<Object> objects, String path, String pattern) {
    return Trees.at(objects, path).anyMatch(value -> value.toString().strip().matches(pattern));
  }

  private static boolean hasObject(List<Object> objects, String key) {
    return objects.stream().anyMatch(each -> Trees.members(each).get(key) instanceof Map);
  }
}
