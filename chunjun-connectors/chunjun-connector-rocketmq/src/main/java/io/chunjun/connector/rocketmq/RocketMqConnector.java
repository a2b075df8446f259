package io.chunjun.connector.rocketmq;

import com.google.common.collect.ImmutableMap;
import io.chunjun.connector.queue.QueueConnector;
import io.chunjun.connector.queue.format.Formats;
import io.chunjun.connector.queue.format.Keying;
import io.chunjun.connector.queue.read.Inbox;
import io.chunjun.connector.queue.write.Outbox;
import io.chunjun.connector.queue.write.Topics;
import io.chunjun.core.connector.Capability;
import io.chunjun.core.connector.Declaration;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.QueueUrl;
import io.chunjun.core.connector.Store;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.Options;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;

/**
 * Apache RocketMQ, over its remoting protocol.
 *
 * <p>RocketMQ's library encodes and signs the requests, but its consumers and producers are not
 * used. They move offsets, change queues and keep threads by themselves, and their TLS settings are
 * those of the whole process.
 */
public final class RocketMqConnector extends QueueConnector {
  static final String NAME = "rocketmq";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String summary() {
    return "Topics of Apache RocketMQ";
  }

  @Override
  public Set<Capability> capabilities() {
    return EnumSet.of(
        Capability.CONNECTION_TEST,
        Capability.TABLE_LISTING,
        Capability.DISCOVERY,
        Capability.COUNT,
        Capability.BATCH_READ,
        Capability.STREAM_READ,
        Capability.POSITION_FROM_TIME,
        Capability.FILTERED_QUERY,
        Capability.CREATE_TABLE,
        Capability.DROP_TABLE,
        Capability.APPEND,
        Capability.EXACTLY_ONCE_READ);
  }

  @Override
  public Map<String, DataType> readableMetadata() {
    return Pulled.METADATA;
  }

  @Override
  public Map<String, DataType> writableMetadata() {
    return ImmutableMap.of(Letter.TAG, DataTypes.STRING(), Letter.KEYS, DataTypes.STRING());
  }

  @Override
  public Map<String, Object> impliedWriterOptions(Declaration table) {
    return Map.of(Sending.KEY_FIELDS.key(), table.key());
  }

  @Override
  public List<String> queueSchemes() {
    return List.of(NAME);
  }

  @Override
  public Map<String, Object> writerOfChanges(QueueUrl url) {
    return url.withLogin(
        "accessKey",
        "secretKey",
        Map.of(
            "nameserverAddress",
            url.servers(),
            "topic",
            Topics.ofPath(url.path(), '_'),
            "format",
            "change-json"));
  }

  @Override
  public Store inspectReader(Options options, JobContext context) {
    return new TopicStore(
        Access.of(options),
        Reading.of(options),
        Creation.DEFAULT,
        sample -> columnsOf(sample, options));
  }

  @Override
  public Store inspectWriter(Options options, JobContext context) {
    Sending sending = Sending.of(options);
    return new TopicStore(Access.of(options), sending, sample -> columnsOf(sample, options));
  }

  @Override
  protected OptionSet ownReaderOptions() {
    return Reading.OPTIONS.and(Span.OPTIONS).and(Access.OPTIONS);
  }

  @Override
  protected OptionSet ownWriterOptions() {
    return Sending.OPTIONS.and(Creation.OPTIONS).and(Access.OPTIONS);
  }

  @Override
  protected void checkOwnReader(Options options, Findings findings) {
    Reading.check(options, findings);
    Span.check(options, findings);
  }

  @Override
  protected void checkOwnWriter(Options options, Findings findings) {
    Sending.check(options, findings);
  }

  @Override
  protected Keying keying(Options options) {
    List<String> fields =
        options.list(Sending.KEY_FIELDS).stream()
            .flatMap(names -> Stream.of(names.split(";", -1)))
            .map(String::strip)
            .toList();
    return fields.isEmpty() ? Keying.NONE : new Keying(fields, Formats.Name.JSON, "", true, false);
  }

  @Override
  protected Inbox inbox(Options options, JobContext context) {
    return new TopicInbox(Access.of(options), Reading.of(options), Span.of(options), context::note);
  }

  @Override
  protected Outbox outbox(Options options, JobContext context) {
    return new TopicOutbox(Access.of(options), Sending.of(options));
  }
}
