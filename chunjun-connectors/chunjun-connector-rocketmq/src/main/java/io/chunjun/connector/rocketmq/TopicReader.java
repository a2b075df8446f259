package io.chunjun.connector.rocketmq;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.chunjun.connector.queue.read.PartitionReceiver;
import io.chunjun.connector.queue.read.Partitions;
import io.chunjun.core.connector.Offsets;
import io.chunjun.core.error.JobFailedException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.sysflag.MessageSysFlag;
import org.apache.rocketmq.common.sysflag.PullSysFlag;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Pulls a topic's queues from their masters.
 *
 * <p>Invariant: a position moves only past messages that have been polled or have other tags. An
 * offset that a broker suggests in the place of ours is never taken.
 */
final class TopicReader implements Partitions {
  private static final Logger LOG = LoggerFactory.getLogger(TopicReader.class);
  private static final Duration IDLE_PAUSE = Duration.ofMillis(100);
  private static final int MOST_PULLS_AT_ONCE = 16;
  private static final int MOST_POLLED_BYTES = 4 << 20;

  /** The messages of one answer that are still to be polled, and the offset after them. */
  private record Page(BrokerQueue queue, Deque<MessageExt> messages, long next) {}

  private final Servers servers;
  private final Reading reading;
  private final Set<String> known;
  private final Map<BrokerQueue, Long> positions = new LinkedHashMap<>();
  private final Deque<BrokerQueue> toPull = new ArrayDeque<>();
  private final Deque<Page> pages = new ArrayDeque<>();
  private final Set<BrokerQueue> shut = new HashSet<>();
  private @Nullable Route route;
  private boolean hasWarned;

  /** {@code known} are the partitions that the job has read before. */
  TopicReader(Servers servers, Reading reading, Set<String> known) {
    this.servers = servers;
    this.reading = reading;
    this.known = new HashSet<>(known);
  }

  /** A broker that is down leaves the route. Its queues are waited for, and not forgotten. */
  @Override
  public Set<String> list() {
    Route now = newRoute();
    shut.clear();
    now.readable().queues(reading.topic()).forEach(queue -> known.add(queue.partition()));
    known.removeIf(
        partition -> reading.retiredBrokers().contains(BrokerQueue.parse(partition).broker()));
    for (BrokerQueue queue : queues(known)) {
      if (!now.masters().containsKey(queue.broker())) {
        throw now.lacking(queue.broker());
      }
    }
    return Set.copyOf(known);
  }

  @Override
  public Offsets earliest(Set<String> partitions) {
    return offsets().earliest(queues(partitions));
  }

  @Override
  public Offsets latest(Set<String> partitions) {
    return offsets().latest(queues(partitions));
  }

  @Override
  public void assign(Offsets from) {
    positions.clear();
    toPull.clear();
    pages.clear();
    from.byPartition()
        .forEach((partition, offset) -> positions.put(BrokerQueue.parse(partition), offset));
  }

  @Override
  public List<Pulled> poll(int most) {
    if (pages.isEmpty() && !pull()) {
      servers.pause(IDLE_PAUSE);
    }
    List<Pulled> polled = new ArrayList<>();
    long bytes = 0;
    while (!pages.isEmpty() && polled.size() < most && bytes < MOST_POLLED_BYTES) {
      Page page = pages.element();
      if (!page.messages().isEmpty()) {
        Pulled message = new Pulled(page.queue(), page.messages().remove());
        polled.add(message);
        bytes += message.value().length;
        positions.put(page.queue(), message.offset() + 1);
      }
      if (page.messages().isEmpty()) {
        positions.put(page.queue(), pages.remove().next());
      }
    }
    return polled;
  }

  @Override
  public Offsets positions() {
    return new Offsets(
        positions.entrySet().stream()
            .collect(Collectors.toMap(each -> each.getKey().partition(), Map.Entry::getValue)));
  }

  @Override
  public void report(Offsets safe) {
    String group = reading.group();
    try {
      if (group != null) {
        offsets()
            .tell(
                group,
                safe.only(
                    partition ->
                        !reading.retiredBrokers().contains(BrokerQueue.parse(partition).broker())));
      }
    } catch (JobFailedException e) {
      if (!hasWarned) {
        LOG.warn(e.getMessage());
      }
      hasWarned = true;
    }
  }

  @Override
  public void close() {
    servers.close();
  }

  /** Goes round the queues until some have moved, and returns false if none has. */
  private boolean pull() {
    for (int asked = 0; asked < positions.size() && pages.isEmpty(); ) {
      if (toPull.isEmpty()) {
        toPull.addAll(positions.keySet());
      }
      List<BrokerQueue> next =
          Stream.generate(toPull::remove)
              .limit(Math.min(toPull.size(), MOST_PULLS_AT_ONCE))
              .toList();
      asked += next.size();
      servers
          .ask(
              next.stream().filter(queue -> !shut.contains(queue)).toList(),
              topic -> route(),
              this::request)
          .forEach(this::take);
    }
    return !pages.isEmpty();
  }

  private Request request(BrokerQueue queue) {
    return new Request(RequestCode.PULL_MESSAGE)
        .about(queue)
        .with("consumerGroup", requireNonNullElse(reading.group(), Reading.ANONYMOUS))
        .with("queueOffset", position(queue))
        .with("maxMsgNums", reading.batchSize())
        .with(
            "sysFlag",
            PullSysFlag.buildSysFlag(
                /* commitOffset= */ false,
                /* suspend= */ false,
                /* subscription= */ true,
                /* classFilter= */ false))
        .with("commitOffset", 0)
        .with("suspendTimeoutMillis", 0)
        .with("subscription", reading.expression())
        .with("subVersion", 0)
        .with("expressionType", "TAG");
  }

  private void take(BrokerQueue queue, Answer answer) {
    switch (answer.code()) {
      case ResponseCode.SUCCESS ->
          pages.add(new Page(queue, messages(queue, answer), answer.number("nextBeginOffset")));
      case ResponseCode.PULL_NOT_FOUND -> {}
      case ResponseCode.PULL_RETRY_IMMEDIATELY -> {
        if (answer.remark().equals("NO_MATCHED_MESSAGE")) {
          pages.add(new Page(queue, new ArrayDeque<>(), answer.number("nextBeginOffset")));
        } else if (answer.remark().equals("MESSAGE_WAS_REMOVING")) {
          throw lost(queue, "its messages are being deleted");
        }
      }
      case ResponseCode.PULL_OFFSET_MOVED -> {
        // The broker tells once that somebody has reset the group, whose offsets are not ours.
        if (!answer.remark().equals("OFFSET_RESET")) {
          throw lost(
              queue,
              String.format(
                  "it has only the offsets from %d up to %d",
                  answer.number("minOffset"), answer.number("maxOffset")));
        }
      }
      default -> shutOrFail(queue, answer);
    }
  }

  private Deque<MessageExt> messages(BrokerQueue queue, Answer answer) {
    Deque<MessageExt> wanted = new ArrayDeque<>();
    ByteBuffer bytes = ByteBuffer.wrap(answer.body());
    for (long expected = position(queue); bytes.hasRemaining(); expected++) {
      MessageExt message =
          MessageDecoder.decode(bytes, /* readBody= */ true, /* deCompressBody= */ false);
      if (message == null
          || MessageSysFlag.check(message.getSysFlag(), MessageSysFlag.INNER_BATCH_FLAG)) {
        throw lost(queue, "the broker's answer is damaged, or the topic stores batches whole");
      } else if (reading.tags().isEmpty() && message.getQueueOffset() != expected) {
        throw lost(queue, "its message " + expected + " has been deleted");
      } else if (reading.wants(message.getTags())) {
        wanted.add(message);
      }
    }
    return wanted;
  }

  /** A topic is made smaller by closing queues that have been read to their end. */
  private void shutOrFail(BrokerQueue queue, Answer answer) {
    if (queue.number() < newRoute().readable().on(queue.broker())) {
      throw answer.failure("read " + queue.partition());
    } else if (position(queue)
        < offsets().latest(List.of(queue)).of(queue.partition()).orElseThrow()) {
      throw new JobFailedException(
          queue.partition()
              + " has unread messages, but is closed to readers. Raise the topic's readQueueNums,"
              + " or give it the read permission.");
    }
    shut.add(queue);
  }

  private JobFailedException lost(BrokerQueue queue, String cause) {
    return PartitionReceiver.lost(queue.partition(), position(queue), cause);
  }

  private long position(BrokerQueue queue) {
    return requireNonNull(positions.get(queue));
  }

  private QueueOffsets offsets() {
    return new QueueOffsets(servers, route());
  }

  private Route route() {
    return route == null ? newRoute() : route;
  }

  private Route newRoute() {
    route = servers.route(reading.topic()).orThrow();
    return route;
  }

  private static List<BrokerQueue> queues(Set<String> partitions) {
    return partitions.stream().map(BrokerQueue::parse).toList();
  }
}
