package io.chunjun.connector.rocketmq;

import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.OutageException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.rocketmq.common.constant.PermName;
import org.apache.rocketmq.remoting.protocol.route.BrokerData;
import org.apache.rocketmq.remoting.protocol.route.QueueData;
import org.apache.rocketmq.remoting.protocol.route.TopicRouteData;

/**
 * Where a topic is, as a name server has it. A broker that is down is not in it.
 *
 * @param masters the address of each broker that has a master
 */
record Route(String topic, Map<String, String> masters, Spread readable, Spread writable) {
  private static final long MASTER = 0;

  static Route none(String topic) {
    return new Route(topic, Map.of(), Spread.NONE, Spread.NONE);
  }

  static Route of(String topic, TopicRouteData data) {
    if (data.getTopicQueueMappingByBroker() != null
        && !data.getTopicQueueMappingByBroker().isEmpty()) {
      throw new JobFailedException(
          topic + " is a static topic, whose queues move between brokers. Use an ordinary one.");
    }
    Map<String, Integer> readable = new HashMap<>();
    Map<String, Integer> writable = new HashMap<>();
    for (QueueData queues : data.getQueueDatas()) {
      readable.put(
          queues.getBrokerName(),
          PermName.isReadable(queues.getPerm()) ? queues.getReadQueueNums() : 0);
      writable.put(
          queues.getBrokerName(),
          PermName.isWriteable(queues.getPerm()) ? queues.getWriteQueueNums() : 0);
    }
    return new Route(
        topic, mastersOf(data.getBrokerDatas()), new Spread(readable), new Spread(writable));
  }

  static Map<String, String> mastersOf(Collection<BrokerData> brokers) {
    Map<String, String> masters = new TreeMap<>();
    for (BrokerData broker : brokers) {
      Optional.ofNullable(broker.getBrokerAddrs().get(MASTER))
          .ifPresent(address -> masters.put(broker.getBrokerName(), address));
    }
    return masters;
  }

  boolean exists() {
    return !readable.counts().isEmpty();
  }

  Route orThrow() {
    if (!exists()) {
      throw new OutageException(
          "The name server has no route for the topic "
              + topic
              + ". Create the topic, or start its brokers.");
    }
    return this;
  }

  String addressOf(String broker) {
    String address = masters.get(broker);
    if (address == null) {
      throw new OutageException(
          String.format(
              "The broker %s has no master in the route of %s. Start it.", broker, topic));
    }
    return address;
  }

  /** For a reader, which must not pass over that broker's messages. */
  OutageException lacking(String broker) {
    return new OutageException(
        String.format(
            "The broker %s has no master in the route of %s. Start it or, if it is gone for good,"
                + " name it in retiredBrokers.",
            broker, topic));
  }
}
