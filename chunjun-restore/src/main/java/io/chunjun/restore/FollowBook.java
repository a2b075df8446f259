package io.chunjun.restore;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.Journal;
import io.chunjun.core.connector.Ledger;
import io.chunjun.core.follow.ChangeWriter;
import io.chunjun.core.follow.LedgerHolder;
import io.chunjun.core.follow.LogJournal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that a job which follows a log keeps in its target's ledger, as its launcher sees it. Each
 * change is committed at once, unless it is part of {@link #together}.
 */
public final class FollowBook {
  static final String ALL = "follow/";
  private static final String SHARED = "shared/";
  static final String JOB = "job";
  static final String LOG = "log";
  static final String TABLES = "table/";
  private static final String SPLITS = "split/";

  private final String prefix;
  private final Map<String, FollowedTable> tables = new HashMap<>();
  private final Map<TableName, String> ids = new HashMap<>();
  private final SetMultimap<String, String> idsByTarget = LinkedHashMultimap.create();
  private LedgerHolder writer;
  private boolean inTransaction;
  private @Nullable FollowRecord job;
  private LogRecord log = LogRecord.at("");
  private long logRevision;

  /** Nothing is read until {@link #load}. */
  public FollowBook(LedgerHolder writer, String key) {
    this.writer = writer;
    this.prefix = ALL + key + "/";
  }

  /** A loaded copy of a job's entries, whose changes go nowhere. */
  public static FollowBook rehearsing(Database target, String key) {
    MemoryLedger copy = new MemoryLedger();
    FollowView.readable(target, ledger -> ledger.read(ALL))
        .ifPresent(
            entries ->
                entries.forEach((name, entry) -> copy.swap(name, Ledger.ABSENT, entry.text())));
    FollowBook book = new FollowBook(copy, key);
    book.load();
    return book;
  }

  /** A job's key in its target's ledger, which a new address of the target does not change. */
  public static String keyOf(String source, String name) {
    return JobIdentity.hash(source, name);
  }

  public void load() {
    together(
        () -> {
          job =
              ledger()
                  .get(prefix + JOB)
                  .map(entry -> FollowRecord.parse(entry.text()))
                  .orElse(null);
          ledger()
              .read(prefix + TABLES)
              .values()
              .forEach(entry -> remember(FollowedTable.parse(entry.text())));
          loadPosition();
        });
  }

  /** Reads what the job's writer has committed. */
  public void loadPosition() {
    together(
        () ->
            ledger()
                .get(prefix + LOG)
                .ifPresent(
                    entry -> {
                      log = LogRecord.parse(entry.text());
                      logRevision = entry.revision();
                    }));
  }

  public boolean isNew() {
    return job == null;
  }

  public FollowRecord job() {
    return requireNonNull(job);
  }

  public LogRecord log() {
    return log;
  }

  /** In the order of their names. */
  public List<FollowedTable> tables() {
    return tables.values().stream()
        .sorted(Comparator.comparing(table -> table.name().toString()))
        .toList();
  }

  public Optional<FollowedTable> table(TableName name) {
    return Optional.ofNullable(ids.get(name)).map(tables::get);
  }

  /** A table as it is now. */
  public FollowedTable latest(FollowedTable table) {
    return requireNonNull(tables.get(table.id()));
  }

  public List<FollowedTable> into(String target) {
    return idsByTarget.get(target).stream().map(id -> requireNonNull(tables.get(id))).toList();
  }

  public void put(FollowRecord next) {
    store(JOB, next.text());
    job = next;
  }

  public FollowedTable put(FollowedTable table) {
    if (!table.equals(tables.get(table.id()))) {
      store(TABLES + table.id(), table.text());
      remember(table);
    }
    return table;
  }

  /** Fails if a writer has committed since the position was read. */
  public void put(LogRecord next) {
    together(() -> ledger().swap(prefix + LOG, logRevision, next.text()));
    logRevision++;
    log = next;
  }

  public void remove(FollowedTable table) {
    together(() -> ledger().remove(prefix + TABLES + table.id()));
    forget(table.id());
  }

  /**
   * The journal of the next job's writer, which knows the {@link #tables} by position. Any earlier
   * one is shut out.
   */
  public LogJournal nextJournal() {
    Map<Integer, String> empty = new HashMap<>();
    List<FollowedTable> all = tables();
    for (int table = 0; table < all.size(); table++) {
      if (all.get(table).standing() instanceof Standing.Following following
          && following.rows() == Standing.Rows.ALL) {
        empty.put(table, all.get(table).id());
      }
    }
    put(log);
    return new PositionJournal(prefix + LOG, logRevision, empty);
  }

  public Journal journal(List<Standing.Copying> copies) {
    return new CopyJournal(copies.stream().map(this::splitsOf).toList());
  }

  /** By their numbers. */
  public Map<Integer, CopyJournal.Done> doneSplits(Standing.Copying copy) {
    Map<Integer, CopyJournal.Done> done = new HashMap<>();
    together(
        () ->
            ledger()
                .read(splitsOf(copy))
                .forEach(
                    (key, entry) ->
                        done.put(
                            Integer.valueOf(key.substring(splitsOf(copy).length())),
                            CopyJournal.Done.parse(entry.text()))));
    return done;
  }

  public long count(Table table) {
    long rows = writer.count(table);
    together(() -> {});
    return rows;
  }

  public void forgetSplits(Standing.Copying copy) {
    together(() -> ledger().remove(splitsOf(copy)));
  }

  /** The keys of the other jobs that follow a log into this database. */
  public List<String> otherJobs() {
    List<String> keys = new ArrayList<>();
    together(() -> keys.addAll(jobsIn(ledger())));
    keys.removeIf(key -> prefix.equals(ALL + key + "/"));
    return keys;
  }

  public List<FollowedTable> tablesOfOthers() {
    List<FollowedTable> all = new ArrayList<>();
    otherJobs().forEach(key -> all.addAll(other(key).tables.values()));
    return all;
  }

  /** Another job's entries, for reading. */
  public FollowBook other(String key) {
    FollowBook other = new FollowBook(writer, key);
    other.load();
    return other;
  }

  /**
   * Marks the tables that another job writes, or has written. The ledger remembers that until a job
   * that is alone again has taken note, as the other's rows outlast its entries.
   */
  public void noteSharing(Set<String> ofOthers) {
    together(
        () -> {
          List<String> marks = ledger().keys(SHARED);
          for (String target : List.copyOf(idsByTarget.keySet())) {
            String mark = SHARED + JobIdentity.hash(target);
            if (ofOthers.contains(target) || marks.contains(mark)) {
              into(target).forEach(table -> put(table.sharing()));
            }
            if (ofOthers.contains(target) && !marks.contains(mark)) {
              ledger().swap(mark, Ledger.ABSENT, Format.start().toString());
            } else if (!ofOthers.contains(target) && marks.contains(mark)) {
              ledger().remove(mark);
            }
          }
        });
  }

  /**
   * Its rows outlast its entries, and must not pass for another job's then. It also waits for a
   * repair that is writing, and may not know of this job yet.
   */
  public void recordOrigins(String source) {
    together(() -> Origins.inTransaction(ledger()).holdBackRuns());
    together(
        () ->
            Origins.inTransaction(ledger())
                .record(
                    tables().stream()
                        .map(
                            table ->
                                new Origins.Arrival(
                                    table.target(),
                                    Origins.Origin.ofTable(source, table.name()),
                                    false,
                                    table::shared))
                        .toList()));
  }

  /** Takes over what the last writer has said of the tables that it gave their first rows. */
  public void noteFilled() {
    for (String id : log.filled()) {
      FollowedTable table = tables.get(id);
      if (table != null && table.standing() instanceof Standing.Following following) {
        put(table.with(new Standing.Following(following.overlap(), Standing.Rows.ALL_AND_ANY)));
      }
    }
    put(new LogRecord(log.position(), log.doubts(), log.events(), Set.of()));
  }

  /** Makes another job's entries this one's. */
  public void takeOver(String key) {
    String old = ALL + key + "/";
    together(
        () -> {
          ledger()
              .read(old)
              .forEach(
                  (name, entry) ->
                      ledger()
                          .swap(
                              prefix + name.substring(old.length()), Ledger.ABSENT, entry.text()));
          ledger().remove(old);
        });
    load();
  }

  /** Forgets the job, even if its entries are damaged. Returns whether there were any. */
  public boolean reset() {
    int entries = ledger().remove(prefix);
    writer.commit();
    List.copyOf(tables.keySet()).forEach(this::forget);
    job = null;
    log = LogRecord.at("");
    logRevision = Ledger.ABSENT;
    return entries > 0;
  }

  /** Commits all of these changes or none. After a failure the book is of no more use. */
  public void together(Runnable changes) {
    boolean isOutermost = !inTransaction;
    inTransaction = true;
    try {
      changes.run();
    } finally {
      inTransaction = !isOutermost;
    }
    if (isOutermost) {
      writer.commit();
    }
  }

  /** The same, with the rows that another writer has changed. */
  public void together(ChangeWriter rows, Runnable changes) {
    LedgerHolder own = writer;
    writer = rows;
    try {
      together(changes);
    } finally {
      writer = own;
    }
  }

  static List<String> jobsIn(Ledger ledger) {
    return ledger.keys(ALL).stream()
        .filter(key -> key.endsWith("/" + JOB))
        .map(key -> key.substring(ALL.length(), key.lastIndexOf('/')))
        .toList();
  }

  private String splitsOf(Standing.Copying copy) {
    return prefix + SPLITS + copy.id() + "/";
  }

  private void store(String name, String text) {
    together(
        () ->
            ledger()
                .swap(
                    prefix + name,
                    ledger().get(prefix + name).map(Ledger.Entry::revision).orElse(Ledger.ABSENT),
                    text));
  }

  private void remember(FollowedTable table) {
    forget(table.id());
    tables.put(table.id(), table);
    ids.put(table.name(), table.id());
    idsByTarget.put(table.target(), table.id());
  }

  private void forget(String id) {
    FollowedTable old = tables.remove(id);
    if (old != null) {
      ids.remove(old.name());
      idsByTarget.remove(old.target(), id);
    }
  }

  private Ledger ledger() {
    return writer.ledger();
  }
}
