package io.chunjun.connector.kafka;

import com.google.common.collect.Sets;
import io.chunjun.connector.kafka.client.ClientSettings;
import io.chunjun.connector.kafka.client.MetadataColumns;
import io.chunjun.connector.kafka.read.ConsumerOptions;
import io.chunjun.connector.kafka.read.KafkaInbox;
import io.chunjun.connector.kafka.read.TopicChoice;
import io.chunjun.connector.kafka.write.KafkaOutbox;
import io.chunjun.connector.kafka.write.ProducerOptions;
import io.chunjun.connector.kafka.write.TopicModel;
import io.chunjun.connector.queue.QueueConnector;
import io.chunjun.connector.queue.format.Formats;
import io.chunjun.connector.queue.format.Keying;
import io.chunjun.connector.queue.read.Inbox;
import io.chunjun.connector.queue.read.ReadOptions;
import io.chunjun.connector.queue.write.Outbox;
import io.chunjun.connector.queue.write.Topics;
import io.chunjun.connector.queue.write.WriteOptions;
import io.chunjun.core.connector.Capability;
import io.chunjun.core.connector.Declaration;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.Store;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.Options;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.table.types.DataType;
import org.apache.flink.util.TimeUtils;

/** What the two Kafka connectors share. They differ in what a key means. */
abstract class TopicConnector extends QueueConnector {
  private static final Pattern OF_A_FORMAT = Pattern.compile("(?:key|value)\\.([\\w-]+\\..+)");
  private static final String FLUSH_INTERVAL = "sink.buffer-flush.interval";

  /** What a message does to the topic's rows. */
  abstract Set<Capability> writePolicies();

  @Override
  public Set<Capability> capabilities() {
    return Sets.union(
        writePolicies(),
        EnumSet.of(
            Capability.CONNECTION_TEST,
            Capability.TABLE_LISTING,
            Capability.DISCOVERY,
            Capability.COUNT,
            Capability.BATCH_READ,
            Capability.STREAM_READ,
            Capability.POSITION_FROM_TIME,
            Capability.CREATE_TABLE,
            Capability.CLEAR_TABLE,
            Capability.DROP_TABLE,
            Capability.EXACTLY_ONCE_READ,
            Capability.EXACTLY_ONCE_WRITE));
  }

  @Override
  public Map<String, DataType> readableMetadata() {
    return MetadataColumns.readable();
  }

  @Override
  public Map<String, DataType> writableMetadata() {
    return MetadataColumns.writable();
  }

  @Override
  public boolean scansPartitions() {
    return true;
  }

  @Override
  public boolean standsInForFlinks() {
    return true;
  }

  /** Flink puts key. or value. before a format's options. Here the two share them. */
  @Override
  public Map<String, String> respelt(Map<String, String> with) {
    Map<String, String> own = new LinkedHashMap<>();
    with.forEach(
        (key, value) -> {
          Matcher prefixed = OF_A_FORMAT.matcher(key);
          String name = prefixed.matches() ? prefixed.group(1) : key;
          String earlier = own.put(name, name.equals(FLUSH_INTERVAL) ? inMillis(value) : value);
          if (earlier != null && !earlier.equalsIgnoreCase(value)) {
            throw new RefusedException(
                "A message's key and value share " + name + ". Give it one value.");
          }
        });
    return own;
  }

  @Override
  public Map<String, Object> impliedWriterOptions(Declaration table) {
    return Map.of(KeyOptions.FIELDS.key(), table.key());
  }

  @Override
  public Store inspectReader(Options options, JobContext context) {
    return new KafkaStore(
        name(),
        ConsumerOptions.brokers(options),
        ConsumerOptions.topics(options),
        TopicModel.DEFAULT,
        keying(options),
        sample -> columnsOf(sample, options));
  }

  @Override
  public Store inspectWriter(Options options, JobContext context) {
    List<String> named =
        ProducerOptions.topics(options).stream()
            .filter(topic -> !Topics.isTemplate(topic))
            .toList();
    return new KafkaStore(
        name(),
        ProducerOptions.brokers(options),
        new TopicChoice(named, null),
        TopicModel.of(options, keying(options)),
        keying(options),
        sample -> columnsOf(sample, options));
  }

  @Override
  protected OptionSet ownReaderOptions() {
    return ConsumerOptions.ALL.and(KeyOptions.ALL);
  }

  @Override
  protected OptionSet ownWriterOptions() {
    return ProducerOptions.ALL.and(KeyOptions.ALL);
  }

  @Override
  protected void checkOwnReader(Options options, Findings findings) {
    ConsumerOptions.check(options, findings);
    Keying keying = keying(options);
    KeyOptions.check(options, keying, ReadOptions.format(options), findings);
    if (keying.format() == null && !keying.fields().isEmpty()) {
      findings.problem(options.path(KeyOptions.FIELDS), "needs the key's format.");
    }
  }

  @Override
  protected void checkOwnWriter(Options options, Findings findings) {
    ProducerOptions.check(options, keying(options), findings);
    KeyOptions.check(options, keying(options), WriteOptions.format(options), findings);
  }

  @Override
  protected Formats.Habits habits(Options options) {
    return new Formats.Habits(
        ClientSettings.isAddaxs(options) && !ReadOptions.listed(options).isEmpty(),
        super.habits(options).writesStrings());
  }

  @Override
  protected Inbox inbox(Options options, JobContext context) {
    return new KafkaInbox(options, keying(options), context);
  }

  @Override
  protected Outbox outbox(Options options, JobContext context) {
    return KafkaOutbox.open(options, keying(options), context);
  }

  /** What is no duration is left for its option to refuse. */
  private static String inMillis(String duration) {
    try {
      return "" + TimeUtils.parseDuration(duration).toMillis();
    } catch (IllegalArgumentException e) {
      return duration;
    }
  }
}
