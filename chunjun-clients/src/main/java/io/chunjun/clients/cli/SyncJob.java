package io.chunjun.clients.cli;

import io.chunjun.clients.job.JobText;
import io.chunjun.clients.job.SyncFile;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import java.util.Map;
import java.util.Optional;

/** A sync's file, as the flags that it stands for. */
record SyncJob(
    String source,
    String target,
    Optional<String> name,
    Optional<Integer> parallelism,
    EndFlags both,
    TableFlags creating,
    SyncLogFlags log) {
  /** Nothing for another kind of job. */
  static Optional<SyncJob> of(JobText text, JobFlags flags) {
    return SyncFile.parse(text, flags.parameters.values).map(SyncJob::of);
  }

  private static SyncJob of(Options sync) {
    EndFlags both = new EndFlags();
    both.tables = sync.list(SyncFile.TABLES);
    both.sourceOptions = sync.find(SyncFile.SOURCE_OPTIONS).orElse(Map.of());
    both.targetOptions = sync.find(SyncFile.TARGET_OPTIONS).orElse(Map.of());
    TableFlags creating = new TableFlags();
    creating.ifExists = OptionType.spelling(sync.get(SyncFile.IF_EXISTS).name());
    creating.columnTypes = sync.find(SyncFile.COLUMN_TYPES).orElse(Map.of());
    creating.mappedTypes = sync.find(SyncFile.MAPPED_TYPES).orElse(Map.of());
    SyncLogFlags log = new SyncLogFlags();
    log.follows = sync.get(SyncFile.FOLLOW);
    return new SyncJob(
        sync.get(SyncFile.SOURCE),
        sync.get(SyncFile.TARGET),
        sync.find(SyncFile.NAME),
        sync.find(SyncFile.PARALLELISM).map(Long::intValue),
        both,
        creating,
        log);
  }

  /** The name on the command line wins. */
  String nameOr(String typed) {
    return typed.isEmpty() ? name.orElse("") : typed;
  }

  EndFlags.Ends ends(Installation installation, JobFlags flags) {
    return both.ends(installation, both.source(installation, source, flags), target, flags);
  }

  boolean writesQueue(Installation installation, JobFlags flags) {
    return SyncCommand.queue(installation, target, both.targetPasswordFile, flags).isPresent();
  }
}
