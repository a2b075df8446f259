package io.chunjun.connector.rocketmq;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.rocketmq.common.namesrv.NamesrvUtil;
import org.apache.rocketmq.remoting.protocol.RequestCode;

/**
 * The brokers that should have a topic. A name server forgets one that is down, so this goes by the
 * job's word and by the records that outlast it: ours of the keys' queues, and RocketMQ's of an
 * ordered topic.
 */
record KnownBrokers(Servers servers, Reading reading) {
  /** Fails if one of them is away. Returns whether any is known. */
  boolean check(Route route) {
    Set<String> recorded = new TreeSet<>();
    for (String namespace :
        List.of(KeyQueues.NAMESPACE, NamesrvUtil.NAMESPACE_ORDER_TOPIC_CONFIG)) {
      Answer answer =
          servers.askNameServer(
              KeyQueues.request(RequestCode.GET_KV_CONFIG, namespace, route.topic()));
      if (answer.isSuccess()) {
        Splitter.on(';')
            .trimResults()
            .omitEmptyStrings()
            .split(answer.text("value"))
            .forEach(queues -> recorded.add(queues.replaceFirst(":.*", "")));
      }
    }
    Set<String> away = new TreeSet<>(recorded);
    away.removeAll(route.masters().keySet());
    if (!away.isEmpty()) {
      // A record can be older than the topic, which a broker that is up then lacks.
      away.removeAll(Route.mastersOf(servers.brokers().getBrokerAddrTable().values()).keySet());
    }
    away.addAll(Sets.difference(reading.brokers(), route.masters().keySet()));
    away.removeAll(reading.retiredBrokers());
    if (!away.isEmpty()) {
      throw route.lacking(away.iterator().next());
    }
    return !recorded.isEmpty() || !reading.brokers().isEmpty();
  }
}
