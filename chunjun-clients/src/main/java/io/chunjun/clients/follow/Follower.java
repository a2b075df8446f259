package io.chunjun.clients.follow;

import io.chunjun.clients.run.Watcher;
import io.chunjun.clients.sync.IfExists;
import io.chunjun.clients.sync.SyncPlan;
import io.chunjun.core.connector.Database;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.follow.ChangeWriter;
import io.chunjun.core.log.ChangeLog;
import io.chunjun.core.log.TableFilter;
import io.chunjun.restore.FollowBook;
import io.chunjun.restore.FollowedTable;
import io.chunjun.restore.Intent;
import io.chunjun.restore.JobIdentity;
import io.chunjun.restore.RunOpener;
import io.chunjun.restore.Standing;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/**
 * One attempt at keeping a target in step with a source's log. It takes turns: schema changes, then
 * the copies that are due, then the log until it has more of those. Each turn goes by the ledger
 * alone, so a crash is just another turn.
 */
public final class Follower {

  private Follower() {}

  /** It ends only by throwing. */
  public static void run(Database source, Database target, FollowRequest request, Watcher watcher) {

    JobIdentity job = identity(source, target, request.name());
    watcher.claim(job);
    String newLogName = logName(source, target, request.name());
    check(source, target, newLogName);
    try (ChangeWriter writer = target.changes().open();
        Targets targets = new Targets(target)) {
      FollowBook book = open(writer, source, target, request.name());
      watcher.endLeftovers();
      boolean takesOver = book.isNew() && watcher.intent() == Intent.RESUME && watcher.isFirst();
      if (takesOver) {
        book.takeOver(onlyOtherJob(book, writer, source, target));
        watcher.note(
            "Going on from the position of a job that had another name or source address.");
      }
      targets.knowOthers(book.tablesOfOthers());
      String logName = book.isNew() ? newLogName : book.job().log();
      try (ChangeLog log = logOf(source, logName)) {
        TableFilter filter =
            new TableFilter(request.filter().apply(log.defaultSchema()), log.defaultSchema());
        Site site = new Site(request, log, filter, targets, book, watcher);
        log.watch();
        open(site, new Opening(site, source.catalog()), logName);
        log.hold()
            .ifPresent(
                what ->
                    watcher.note(
                        "Through "
                            + what
                            + ", the source keeps its log even while this job is down. \"chunjun"
                            + " reset\" drops it."));
        follow(site, source.identity(), watcher.fileOf("cut-over-" + job.key() + ".sql"));
      }
    }
  }

  private static void check(Database source, Database target, String logName) {
    SyncPlan.checkApart(source.catalog(), target.catalog());
    try (ChangeLog log = logOf(source, logName)) {
      log.check();
    }
  }

  /** Forgets the job, and lets the source free its log. Returns whether there was anything. */
  public static boolean reset(
      Database source, Database target, String name, Consumer<String> notes) {
    String logName = logName(source, target, name);
    if (target.ledger().isEmpty()) {
      return dropLog(source, logName);
    }
    try (ChangeWriter writer = target.changes().open();
        Targets targets = new Targets(target)) {
      FollowBook book = locked(writer, source, target, name);
      try {
        book.load();
      } catch (RefusedException damaged) {
        dropLog(source, logName);
        return book.reset();
      }
      boolean dropped = dropLog(source, book.isNew() ? logName : book.job().log());
      return forget(book, targets, notes) || dropped;
    }
  }

  public static JobIdentity identity(Database source, Database target, String name) {
    return JobIdentity.ofDatabases(source.identity(), target.identity(), "follow " + name);
  }

  private static void open(Site site, Opening opening, String logName) {
    Watcher watcher = site.watcher();
    FollowBook book = site.book();
    if (book.isNew() || watcher.intent() == Intent.FRESH) {
      opening.checkNew();
    }
    if (watcher.intent() == Intent.FRESH && !book.isNew()) {
      checkFresh(site);
      forget(book, site.targets(), watcher::tell);
    }
    if (book.isNew()) {
      opening.begin(logName);
      watcher.startChanging();
      return;
    }
    boolean isFirst = watcher.isFirst();
    opening.check(watcher.intent());
    watcher.startChanging();
    // This also shuts out a killed writer whose commit is still under way.
    book.noteFilled();
    book.noteSharing(site.targets().ofOthers());
    opening.leaveOut();
    if (isFirst) {
      opening.reload();
    }
    if (!book.log().position().isEmpty()) {
      new LogJob(site).endOverlaps();
    }
    new TableEvents(site).apply();
    opening.resume();
  }

  private static void follow(Site site, String source, Path cutOver) {
    LogJob log = new LogJob(site);
    while (true) {
      site.watcher().checkStop();
      log.endOverlaps();
      site.noteOtherJobs();
      new TableEvents(site).apply();
      site.book().recordOrigins(source);
      if (!new Copies(site).run()) {
        log.endOverlaps();
        new Debts(site).pay();
        new CutOver(site).write(cutOver);
        log.run();
      }
    }
  }

  /** The job is not to be forgotten for a start that is then refused. */
  private static void checkFresh(Site site) {
    if (site.request().copies()
        && site.request().choices().ifExists() == IfExists.FAIL
        && site.book().tables().stream()
            .flatMap(table -> site.targets().find(table.target()).stream())
            .anyMatch(site.targets().catalog()::hasRows)) {
      throw new RefusedException(
          "The target has this job's rows.\n"
              + "Say what to do with them: --if-exists append, upsert or replace.");
    }
  }

  private static boolean forget(FollowBook book, Targets targets, Consumer<String> notes) {
    for (FollowedTable table : book.tables()) {
      if (table.standing() instanceof Standing.Copying copy
          && !copy.into().equals(table.target())) {
        targets.discard(copy, table.target(), notes);
      }
      targets.dropSpentStages(table);
    }
    return book.reset();
  }

  private static FollowBook open(
      ChangeWriter writer, Database source, Database target, String name) {
    FollowBook book = locked(writer, source, target, name);
    book.load();
    return book;
  }

  private static FollowBook locked(
      ChangeWriter writer, Database source, Database target, String name) {
    String key = FollowBook.keyOf(source.identity(), name);
    RunOpener.lock(() -> writer.tryLock(lockName(key, target)));
    return new FollowBook(writer, key);
  }

  /** After a failover the source has another address. Its log tells whether it is the same. */
  private static String onlyOtherJob(
      FollowBook book, ChangeWriter writer, Database source, Database target) {
    String schema = source.catalog().defaultSchema();
    List<String> others =
        book.otherJobs().stream()
            .filter(key -> book.other(key).job().schema().equals(schema))
            .filter(key -> writer.tryLock(lockName(key, target)))
            .toList();
    if (others.size() != 1) {
      throw new RefusedException(
          "--resume: no job has followed this source into the target, and "
              + others.size()
              + " stopped jobs could be meant. Run it without.");
    }
    return others.get(0);
  }

  /** Some servers have one set of locks for all their databases. */
  private static String lockName(String key, Database target) {
    return "chunjun " + FollowBook.keyOf(key, target.catalog().identity());
  }

  static String logName(Database source, Database target, String name) {
    return "chunjun_"
        + FollowBook.keyOf(source.identity() + " " + name, target.catalog().identity());
  }

  private static boolean dropLog(Database source, String name) {
    try (ChangeLog log = source.log(name).orElse(null)) {
      return log != null && log.drop();
    }
  }

  static ChangeLog logOf(Database source, String name) {
    return source
        .log(name)
        .orElseThrow(
            () ->
                new RefusedException(
                    "This source has no log that can be followed. Poll it with an incremental"
                        + " job."));
  }
}
