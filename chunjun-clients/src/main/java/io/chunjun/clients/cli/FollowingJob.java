package io.chunjun.clients.cli;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.clients.check.Checklist;
import io.chunjun.clients.follow.FollowCheck;
import io.chunjun.clients.follow.FollowChoices;
import io.chunjun.clients.follow.FollowRequest;
import io.chunjun.clients.job.Job;
import io.chunjun.clients.run.Run;
import io.chunjun.clients.run.Watcher;
import io.chunjun.clients.sync.IfExists;
import io.chunjun.clients.sync.TypeChoices;
import io.chunjun.clients.verify.DatabaseVerification;
import io.chunjun.clients.verify.Verdict;
import io.chunjun.clients.verify.Verifier;
import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.DatabaseAccess;
import io.chunjun.core.connector.Finding;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.WholeDatabase;
import io.chunjun.core.connector.WriteMode;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.follow.WritePolicy;
import io.chunjun.core.log.LogRequest;
import io.chunjun.core.log.LogStart;
import io.chunjun.core.option.Options;
import io.chunjun.ddl.SchemaPolicy;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A JSON job whose reader is a log, and whose writer takes all of its tables. */
record FollowingJob(Job job, Job.Following following, Run run) {
  private static final String KIND = "job ";

  @FunctionalInterface
  private interface Opener {
    Database open(DatabaseAccess.Address address, Options options, JobContext context);
  }

  /** The flags win over what the job says; {@code ifExists} is null if the user names no policy. */
  FollowRequest request(String name, FollowFlags flags, @Nullable IfExists ifExists) {
    LogRequest log = following.log();
    WholeDatabase target = following.target();
    boolean appliesDdl = !log.skipsDdl() && target.appliesDdl();
    if (!appliesDdl) {
      run.note(
          "Schema changes are left out. To apply them, set the reader's ddlSkip to false and the"
              + " writer's executeDdlAble to true.");
    }
    FollowChoices chosen =
        flags.choices(
            requireNonNullElse(
                ifExists, target.mode() == WriteMode.INSERT ? IfExists.APPEND : IfExists.UPSERT),
            appliesDdl ? SchemaPolicy.DEFAULT : SchemaPolicy.keepingAll());
    return new FollowRequest(
        nameOf(name),
        log.tables(),
        List.of(),
        log.start(),
        log.kinds(),
        appliesDdl || log.createsTables(),
        log.start() instanceof LogStart.Snapshot,
        new TypeChoices(Map.of(), following.types()),
        following.names(),
        FitPolicy.from(target.options(), job.zone()),
        new FollowChoices(
            chosen.ifExists(),
            chosen.policy(),
            chosen.onConflict() == null && target.mode() == WriteMode.IGNORE
                ? WritePolicy.OnConflict.IGNORE
                : chosen.onConflict(),
            chosen.onMissing(),
            chosen.reload(),
            chosen.ignoresCascades() || log.ignoresCascades(),
            chosen.cutOver()));
  }

  /** The name that {@link #request} gives the job. */
  static String nameOf(String given) {
    return KIND + given;
  }

  Verdict verify(Verifier verifier, String name) {
    LogRequest log = following.log();
    WholeDatabase whole = following.target();
    JobContext context = run.context(job.readers(), job.zone());
    try (Database source = log.access().openSource(log.address(), log.options(), context);
        Database target = whole.access().openSource(whole.address(), whole.options(), context)) {
      DatabaseVerification both =
          new DatabaseVerification(
              source, target, List.of(), nameOf(name), FitPolicy.from(whole.options(), job.zone()));
      if (!both.isFollowed()) {
        throw new RefusedException(
            "This job has not followed its log into the target. Run it first, or pass its --name.");
      }
      return both.run(
          verifier, () -> whole.access().openTarget(whole.address(), whole.options(), context));
    }
  }

  void check(Checklist list, FollowRequest request, Watcher watcher) {
    connected(
        following.target().access()::openToCheck,
        (source, target) -> {
          list.pass(Finding.Topic.CONNECTION, "source " + source.identity());
          list.pass(Finding.Topic.CONNECTION, "target " + target.identity());
          new FollowCheck(list, source, target, request, watcher).run();
        });
  }

  void connected(BiConsumer<Database, Database> work) {
    connected(following.target().access()::openTarget, work);
  }

  private void connected(Opener opener, BiConsumer<Database, Database> work) {
    LogRequest log = following.log();
    WholeDatabase whole = following.target();
    JobContext context = run.contextOfEndless(job.readers(), job.zone());
    try (Database source = log.access().openSource(log.address(), log.options(), context);
        Database target = opener.open(whole.address(), whole.options(), context)) {
      String schema = whole.schema();
      if (schema != null && !schema.equalsIgnoreCase(target.catalog().defaultSchema())) {
        throw new RefusedException(
            "The writer names the schema "
                + schema
                + ", but its URL leads to "
                + target.catalog().defaultSchema()
                + ". Name the schema in the URL.");
      }
      work.accept(source, target);
    }
  }
}
