package io.chunjun.connector.rocketmq;

import static java.util.Objects.requireNonNull;

import io.chunjun.connector.queue.read.Inbox;
import io.chunjun.connector.queue.read.PartitionReceiver;
import io.chunjun.connector.queue.read.Receiver;
import io.chunjun.connector.queue.read.Share;
import io.chunjun.core.connector.Offsets;
import io.chunjun.core.error.RefusedException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The topic that a job reads. */
final class TopicInbox implements Inbox {
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(5);

  private record Opener(Access access, Reading reading) implements Receivers {
    @Override
    public Receiver open(Share share) {
      return new PartitionReceiver(
          new TopicReader(new Servers(access), reading, share.from().partitions()),
          share,
          BETWEEN_LOOKS);
    }
  }

  private final Access access;
  private final Reading reading;
  private final Span span;
  private final Route route;
  private final List<BrokerQueue> queues;

  TopicInbox(Access access, Reading reading, Span span, Consumer<String> notes) {
    this.access = access;
    this.reading = reading;
    this.span = span;
    this.route = Servers.use(access, servers -> servers.route(reading.topic()).orThrow());
    if (!Servers.use(access, servers -> new KnownBrokers(servers, reading).check(route))
        && span.isBounded()) {
      notes.accept(
          "The topic "
              + reading.topic()
              + " is read from "
              + String.join(", ", route.masters().keySet())
              + ". RocketMQ does not tell of brokers that are down; list all in topicBrokers to be"
              + " sure.");
    }
    this.queues =
        route.readable().queues(reading.topic()).stream()
            .filter(queue -> !reading.retiredBrokers().contains(queue.broker()))
            .toList();
    if (queues.isEmpty()) {
      throw new RefusedException(
          "The topic "
              + reading.topic()
              + " has no queue that may be read. Give it the read permission.");
    }
    ask(offsets -> offsets.latest(queues));
    if (span.endTime() != null) {
      refuseFuture("end", span.endTime());
    }
  }

  @Override
  public String label() {
    return reading.topic();
  }

  @Override
  public String identity() {
    return access + "/" + reading.topic() + "?tag=" + reading.expression();
  }

  @Override
  public Offsets start() {
    return ask(
        offsets ->
            switch (span.mode()) {
              case EARLIEST -> offsets.earliest(queues);
              case LATEST -> offsets.latest(queues);
              case GROUP ->
                  checked(
                      offsets,
                      offsets.ofGroup(queues, requireNonNull(reading.group())),
                      "The offset of the group " + reading.group());
              case OFFSET ->
                  checked(
                      offsets,
                      new Offsets(
                          queues.stream()
                              .collect(
                                  Collectors.toMap(BrokerQueue::partition, queue -> span.at()))),
                      "The start offset");
              case TIMESTAMP -> {
                refuseFuture("start", Instant.ofEpochMilli(span.at()));
                yield offsets.at(queues, span.at());
              }
            });
  }

  @Override
  public boolean isEndless() {
    return !span.isBounded();
  }

  @Override
  public Offsets end() {
    Instant time = span.endTime();
    return ask(
        offsets ->
            time == null ? offsets.latest(queues) : offsets.at(queues, time.toEpochMilli() + 1));
  }

  @Override
  public int mostReaders() {
    return queues.size();
  }

  @Override
  public boolean consumes() {
    return false;
  }

  @Override
  public Optional<String> weakness() {
    return Optional.empty();
  }

  @Override
  public Receivers receivers() {
    return new Opener(access, reading);
  }

  /** A queue without an offset starts at its earliest. */
  private Offsets checked(QueueOffsets offsets, Offsets wanted, String origin) {
    Offsets earliest = offsets.earliest(queues);
    Offsets latest = offsets.latest(queues);
    wanted
        .byPartition()
        .forEach(
            (partition, offset) -> {
              long first = earliest.of(partition).orElseThrow();
              long end = latest.of(partition).orElseThrow();
              if (offset < first || offset > end) {
                throw new RefusedException(
                    String.format(
                        "%s is %d, but %s has only the offsets from %d up to %d. Choose another"
                            + " start, such as the mode earliest.",
                        origin, offset, partition, first, end));
              }
            });
    return earliest.furthest(wanted);
  }

  private Offsets ask(Function<QueueOffsets, Offsets> question) {
    return Servers.use(access, servers -> question.apply(new QueueOffsets(servers, route)));
  }

  private static void refuseFuture(String which, Instant time) {
    if (time.isAfter(Instant.now())) {
      throw new RefusedException(
          String.format(
              "The %s time, %s, has not come yet, so its offsets are unknown. Check the time zone,"
                  + " or run the job later.",
              which, time));
    }
  }
}
