package io.chunjun.connector.kit.rocketmq;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.rocketmq.auth.config.AuthConfig;
import org.apache.rocketmq.broker.BrokerController;
import org.apache.rocketmq.broker.mqtrace.SendMessageContext;
import org.apache.rocketmq.broker.mqtrace.SendMessageHook;
import org.apache.rocketmq.common.AbortProcessException;
import org.apache.rocketmq.common.BrokerConfig;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.common.namesrv.NamesrvConfig;
import org.apache.rocketmq.namesrv.NamesrvController;
import org.apache.rocketmq.remoting.netty.NettyClientConfig;
import org.apache.rocketmq.remoting.netty.NettyServerConfig;
import org.apache.rocketmq.store.config.MessageStoreConfig;
import org.apache.rocketmq.store.queue.ConsumeQueueInterface;
import org.jspecify.annotations.Nullable;

/** A name server and its brokers, all on loopback. */
final class Brokers {
  static final String LOOPBACK = "127.0.0.1";
  static final String ADMINISTRATOR = "administrator";

  private final Path folder;
  private final NamesrvController controller;
  private final @Nullable String secret;
  private final NettyServerConfig nameServer = listener();
  private final Map<String, BrokerController> running = new TreeMap<>();
  private final Map<String, Queue<Integer>> forcedAnswers = new ConcurrentHashMap<>();

  Brokers(Path folder, @Nullable String secret) throws Exception {
    this.folder = folder;
    this.secret = secret;
    this.controller = new NamesrvController(new NamesrvConfig(), nameServer, quietClient());
    controller.initialize();
    controller.start();
  }

  String nameServer() {
    return LOOPBACK + ":" + nameServer.getListenPort();
  }

  void start(String name) throws Exception {
    BrokerConfig config = new BrokerConfig();
    config.setBrokerName(name);
    config.setBrokerIP1(LOOPBACK);
    config.setBrokerIP2(LOOPBACK);
    config.setNamesrvAddr(nameServer());
    config.setBrokerFastFailureEnable(false);
    config.setRegisterBrokerTimeoutMills(60_000);
    config.setReviveQueueNum(1);
    BrokerController broker =
        new BrokerController(config, listener(), new NettyClientConfig(), store(name), auth(name));
    if (!broker.initialize()) {
      throw new IllegalStateException("Cannot start " + name);
    }
    broker.getSendMessageProcessor().registerSendMessageHook(List.of(new Forcing()));
    broker.start();
    running.put(name, broker);
    // Its own first try comes before it is connected, and its next only after ten seconds.
    for (int tries = 0; !isRegistered(name) && tries < 600; tries++) {
      Thread.sleep(50);
      broker.registerBrokerAll(true, false, true);
    }
  }

  void stop(String name) throws InterruptedException {
    requireNonNull(running.remove(name)).shutdown();
    for (int tries = 0; isRegistered(name) && tries < 600; tries++) {
      Thread.sleep(50);
    }
  }

  /** A broker answers a send before the message is in its queue. */
  void awaitDispatch() throws InterruptedException {
    while (running.values().stream()
        .anyMatch(broker -> broker.getMessageStore().dispatchBehindBytes() > 0)) {
      Thread.sleep(1);
    }
  }

  long pulls() {
    return running.values().stream()
        .mapToLong(
            broker ->
                broker
                    .getMessageStore()
                    .getStoreStatsService()
                    .getGetMessageTimesTotalFound()
                    .sum())
        .sum();
  }

  long offset(MessageQueue queue, String group) {
    return broker(queue.getBrokerName())
        .getConsumerOffsetManager()
        .queryOffset(group, queue.getTopic(), queue.getQueueId());
  }

  void answer(String topic, int code, int times) {
    forcedAnswers.put(topic, new ConcurrentLinkedQueue<>(Collections.nCopies(times, code)));
  }

  /** What a broker does to a queue after it has deleted an old file of messages. */
  void expire(MessageQueue queue, long before) {
    ConsumeQueueInterface stored =
        broker(queue.getBrokerName())
            .getMessageStore()
            .getConsumeQueue(queue.getTopic(), queue.getQueueId());
    stored.correctMinOffset(stored.get(before).getPos());
  }

  private boolean isRegistered(String name) {
    return controller
        .getRouteInfoManager()
        .getAllClusterInfo()
        .getBrokerAddrTable()
        .containsKey(name);
  }

  private BrokerController broker(String name) {
    return requireNonNull(running.get(name), name);
  }

  private MessageStoreConfig store(String name) {
    MessageStoreConfig store = new MessageStoreConfig();
    store.setStorePathRootDir(folder.resolve(name).toString());
    store.setMappedFileSizeCommitLog(16 << 20);
    store.setMappedFileSizeConsumeQueue(200_000);
    store.setMaxHashSlotNum(10_000);
    store.setMaxIndexNum(1_000_000);
    // A broker without its timer wheel cannot delete a topic.
    store.setMappedFileSizeTimerLog(1 << 20);
    // Each flush copies the whole wheel, which keeps an idle broker busy.
    store.setTimerFlushIntervalMs(3_600_000);
    store.setCleanFileForciblyEnable(false);
    store.setOsPageCacheBusyTimeOutMills(60_000);
    return store;
  }

  private AuthConfig auth(String name) {
    AuthConfig auth = new AuthConfig();
    auth.setConfigName(name);
    auth.setClusterName("DefaultCluster");
    auth.setAuthConfigPath(folder.resolve(name).resolve("config").toString());
    if (secret != null) {
      auth.setAuthenticationEnabled(true);
      auth.setAuthorizationEnabled(true);
      auth.setAuthenticationMetadataProvider(UsersInMemory.class.getName());
      auth.setAuthorizationMetadataProvider(UsersInMemory.class.getName());
      auth.setInitAuthenticationUser(
          String.format("{\"username\":\"%s\",\"password\":\"%s\"}", ADMINISTRATOR, secret));
    }
    return auth;
  }

  private static NettyServerConfig listener() {
    NettyServerConfig config = new NettyServerConfig();
    config.setBindAddress(LOOPBACK);
    config.setListenPort(0);
    return config;
  }

  /** A name server would otherwise keep calling itself at the machine's outer address. */
  private static NettyClientConfig quietClient() {
    NettyClientConfig config = new NettyClientConfig();
    config.setScanAvailableNameSrv(false);
    return config;
  }

  private final class Forcing implements SendMessageHook {
    @Override
    public String hookName() {
      return "forcing";
    }

    @Override
    public void sendMessageBefore(SendMessageContext context) {
      Queue<Integer> codes = forcedAnswers.get(context.getTopic());
      Integer code = codes == null ? null : codes.poll();
      if (code != null) {
        throw new AbortProcessException(code, "as the test asks");
      }
    }

    @Override
    public void sendMessageAfter(SendMessageContext context) {}
  }
}
