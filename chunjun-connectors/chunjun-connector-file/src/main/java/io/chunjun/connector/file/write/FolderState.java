package io.chunjun.connector.file.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import io.chunjun.connector.file.ledger.FolderLedger;
import io.chunjun.connector.file.ledger.FolderLocks;
import io.chunjun.connector.file.volume.Connection;
import io.chunjun.connector.file.volume.Locations;
import io.chunjun.connector.file.volume.Volume;
import io.chunjun.core.connector.Ledger;
import io.chunjun.core.connector.TargetState;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.OutageException;
import io.chunjun.core.error.RefusedException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The ledger, the locks and the unpublished files of a sink. */
final class FolderState implements TargetState, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(FolderState.class);

  private final Connection connection;
  private final WorkFolders work;
  private final List<Destination> destinations;
  private FolderLedger ledger;
  private FolderLocks locks;
  private Stage stage;

  FolderState(Connection connection, WorkFolders work, List<Destination> destinations) {
    this.connection = connection;
    this.work = work;
    this.ledger = new FolderLedger(connection, work.usual());
    this.locks = new FolderLocks(connection.volumes(), work.usual());
    this.destinations = destinations;
    String labels = destinations.stream().map(Destination::label).collect(joining("\n"));
    this.stage =
        Stage.outsideRuns(
            work.usual(), Hashing.farmHashFingerprint64().hashString(labels, UTF_8).toString());
  }

  Stage stage() {
    return stage;
  }

  Publication publication() {
    return new Publication(connection, ledger, stage, destinations);
  }

  /** Whether the files that are there can be those of a run that is yet to finish. */
  boolean mayHavePublished() {
    return Stream.concat(Stream.of(work.usual()), beside().filter(this::isVisible).stream())
        .flatMap(this::ownRunsIn)
        .anyMatch(run -> run.isImmediate() || run.isSettled());
  }

  /** The work folder beside the root stays in use for as long as it is there. */
  @Override
  public boolean runsOnce() {
    String beside = Connection.refusing(() -> beside().filter(this::suits)).orElse(null);
    if (beside == null) {
      return false;
    }
    locks.close();
    locks = new FolderLocks(connection.volumes(), beside);
    ledger = new FolderLedger(connection, beside);
    stage = Stage.outsideRuns(beside, stage.sink());
    return true;
  }

  @Override
  public String identity() {
    return connection.shown(work.usual());
  }

  @Override
  public Optional<Ledger> ledger() {
    return Optional.of(ledger.committingEach());
  }

  @Override
  public Optional<String> createLedger() {
    return Optional.empty();
  }

  @Override
  public boolean tryLock(String name) {
    return Connection.refusing(() -> locks.tryLock(name));
  }

  /** A lock also keeps the others from deleting an empty ledger. */
  @Override
  public void takeOver(String name) {
    Connection.refuseOnFailure(() -> locks.take(name));
  }

  @Override
  public void checkEndless() {
    if (destinations.get(0).mode().replaces()) {
      throw new RefusedException(
          "The job has no end at which to replace the old files of "
              + destinations.get(0).label()
              + ". Use the writeMode append.");
    }
  }

  @Override
  public void joins(Membership run) {
    stage =
        new Stage(stage.workFolder(), stage.sink(), run.run(), run.attempt(), run.keepsPosition());
    Ledger entries = ledger.committingEach();
    Optional<Ledger.Entry> before = entries.get(stage.key());
    Optional<RunEntry> known = before.map(entry -> RunEntry.parse(entry.text()));
    if (known.filter(entry -> entry.attempt().equals(run.attempt())).isPresent()) {
      return;
    }
    // From here on, no writer of an earlier attempt can commit a file.
    entries.swap(
        stage.key(),
        before.map(Ledger.Entry::revision).orElse(Ledger.ABSENT),
        new RunEntry(
                run.route(),
                stage.sink(),
                run.run(),
                run.attempt(),
                stage.isImmediate(),
                known.filter(RunEntry::isSettled).isPresent())
            .text());
    if (stage.isImmediate()) {
      Publication.publishAndForget(connection, ledger, entries.keys(stage.files()));
    }
    Set<String> committed =
        publication().files().stream().map(Staged::path).collect(Collectors.toSet());
    connection.run(
        "tidy",
        stage.folder(),
        volume -> {
          for (Volume.Entry file : volume.list(stage.folder())) {
            if (!file.isFolder() && !committed.contains(file.path())) {
              volume.delete(file.path());
            }
          }
        });
  }

  @Override
  public void forgetAllBut(String route, Supplier<Set<String>> live) {
    Ledger entries = ledger.committingEach();
    List<RunEntry> known = runsOf(ledger).filter(run -> run.route().equals(route)).toList();
    Set<String> unfinished = known.isEmpty() ? Set.of() : live.get();
    for (RunEntry run : known) {
      Stage over = run.stage(stage.workFolder());
      if (!unfinished.contains(run.run())) {
        if (run.isImmediate()) {
          Publication.publishAndForget(connection, ledger, entries.keys(over.files()));
        }
        connection.run("delete", over.folder(), volume -> volume.deleteAll(over.folder()));
        entries.remove(over.files());
        entries.remove(over.key());
      }
    }
  }

  @Override
  public boolean canErase() {
    return false;
  }

  @Override
  public boolean isIdempotent() {
    return false;
  }

  @Override
  public boolean switchToUpsert() {
    return false;
  }

  /** The last job to leave takes the work folder away, unless it has something to keep. */
  @Override
  public void close() {
    try (FolderLocks held = locks) {
      String folder = stage.workFolder();
      if (held.holdsAny() && held.release() && ledger.deleteIfEmpty()) {
        connection.run(
            "delete",
            folder,
            volume -> {
              volume.delete(Locations.parent(stage.folder()));
              volume.delete(folder);
            });
      }
    } catch (JobFailedException e) {
      LOG.info("The work folder is left as it is", e);
    }
  }

  private Optional<String> beside() {
    return work.beside().filter(any -> connection.ask("find", work.root(), Volume::movesFolders));
  }

  /** An unfinished run stays where it is. */
  private boolean suits(String beside) {
    return !exists(work.root())
        || (isVisible(beside)
            && (ownRunsIn(beside).findAny().isPresent()
                || ownRunsIn(work.usual()).allMatch(RunEntry::isImmediate)));
  }

  /** A user may have no rights outside the root, and then has made no folder there. */
  private boolean isVisible(String beside) {
    try {
      return exists(beside);
    } catch (OutageException e) {
      throw e;
    } catch (JobFailedException e) {
      LOG.info("Cannot look beside the folder", e);
      return false;
    }
  }

  private boolean exists(String path) {
    return connection.ask("find", path, volume -> volume.find(path)).isPresent();
  }

  private Stream<RunEntry> ownRunsIn(String workFolder) {
    return runsOf(new FolderLedger(connection, workFolder))
        .filter(run -> run.sink().equals(stage.sink()));
  }

  private static Stream<RunEntry> runsOf(FolderLedger ledger) {
    return ledger.committingEach().read(Stage.RUNS).values().stream()
        .map(entry -> RunEntry.parse(entry.text()));
  }
}
