package io.chunjun.connector.queue.read;

import com.google.common.collect.Sets;
import io.chunjun.core.connector.Offsets;
import io.chunjun.core.error.JobFailedException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Reads a share of the partitions, from the job's own offsets.
 *
 * <p>Invariant: no message is passed over. A partition without an offset is new, and is read from
 * its start. An offset that the system no longer has, or never had, fails the job.
 */
public final class PartitionReceiver implements Receiver {
  private static final Duration BETWEEN_REPORTS = Duration.ofSeconds(1);

  private final Partitions partitions;
  private final Share share;
  private final Duration betweenLooks;
  private final AtomicReference<@Nullable Offsets> safe = new AtomicReference<>();
  private Offsets position;
  private Set<String> reading = Set.of();
  private long nextLookNanos = System.nanoTime();
  private long nextReportNanos = System.nanoTime();
  private volatile boolean isOver;

  /** It looks for new partitions so often. That also notices a server that is gone. */
  public PartitionReceiver(Partitions partitions, Share share, Duration betweenLooks) {
    this.partitions = partitions;
    this.share = share;
    this.betweenLooks = betweenLooks;
    this.position = share.from().only(share::has);
  }

  /** The failure of a job whose next message is not there. */
  public static JobFailedException lost(String partition, long offset, String cause) {
    return new JobFailedException(
        String.format(
            "Cannot go on in %s at offset %d: %s.%nPass --fresh to begin again as the job's start"
                + " mode says.",
            partition, offset, cause));
  }

  @Override
  public List<? extends Message> poll(int most) {
    if (System.nanoTime() - nextLookNanos >= 0) {
      look();
      nextLookNanos = System.nanoTime() + betweenLooks.toNanos();
    }
    report();
    if (hasEnded()) {
      return List.of();
    }
    List<? extends Partitions.Stored> polled = partitions.poll(most);
    Offsets until = share.until();
    if (until == null) {
      position = position.furthest(partitions.positions());
      return polled;
    }
    Map<String, Long> reached = new HashMap<>(partitions.positions().byPartition());
    reached.replaceAll((partition, offset) -> Math.min(offset, until.of(partition).orElse(0)));
    position = position.furthest(new Offsets(reached));
    read(reading);
    return polled.stream()
        .filter(message -> message.offset() < until.of(message.partition()).orElse(0))
        .toList();
  }

  @Override
  public Offsets position() {
    return position;
  }

  @Override
  public boolean hasEnded() {
    return isOver;
  }

  @Override
  public void acknowledge(Offsets reached) {
    // No poll follows the last commit of a bounded read.
    if (isOver) {
      partitions.report(reached);
    } else {
      safe.set(reached);
    }
  }

  @Override
  public void close() {
    partitions.close();
  }

  private void look() {
    Offsets until = share.until();
    if (until != null && !until.partitions().containsAll(position.partitions())) {
      // It fails for a partition that the job has read before and whose server is away.
      partitions.list();
    }
    Set<String> own =
        Sets.filter(until == null ? partitions.list() : until.partitions(), share::has);
    Offsets earliest = partitions.earliest(Set.copyOf(own));
    Offsets latest = partitions.latest(Set.copyOf(own));
    position = position.furthest(earliest.only(partition -> position.of(partition).isEmpty()));
    for (String partition : own) {
      long offset = position.of(partition).orElseThrow();
      if (offset < earliest.of(partition).orElse(offset)) {
        throw lost(
            partition,
            offset,
            "its messages before " + earliest.of(partition).orElseThrow() + " have been deleted");
      } else if (offset > latest.of(partition).orElse(offset)) {
        throw lost(
            partition,
            offset,
            "it ends at "
                + latest.of(partition).orElseThrow()
                + ", so it was created again or has lost messages");
      }
    }
    read(Sets.union(own, reading));
  }

  private void read(Set<String> candidates) {
    Offsets until = share.until();
    Offsets open =
        position.only(
            partition ->
                candidates.contains(partition)
                    && (until == null
                        || position.of(partition).orElseThrow() < until.of(partition).orElse(0)));
    if (!open.partitions().equals(reading)) {
      reading = open.partitions();
      partitions.assign(open);
    }
    isOver = until != null && reading.isEmpty();
  }

  private void report() {
    if (System.nanoTime() - nextReportNanos >= 0) {
      nextReportNanos = System.nanoTime() + BETWEEN_REPORTS.toNanos();
      Optional.ofNullable(safe.getAndSet(null)).ifPresent(partitions::report);
    }
  }
}
