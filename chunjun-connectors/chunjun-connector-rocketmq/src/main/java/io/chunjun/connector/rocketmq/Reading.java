package io.chunjun.connector.rocketmq;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSortedSet;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import java.io.Serializable;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Which messages a reader wants. It travels with the job.
 *
 * @param tags none for all messages
 * @param brokers those that the job names as having the topic
 * @param group null if the job has none
 */
record Reading(
    String topic,
    Set<String> tags,
    @Nullable String group,
    int batchSize,
    Set<String> brokers,
    Set<String> retiredBrokers)
    implements Serializable {
  static final Pattern NAME = Pattern.compile("[%|\\w-]{1,127}");
  static final String NAME_RULE = "must be up to 127 letters, digits and the signs _ - % |.";
  static final String ALL_TAGS = "*";

  /** A broker wants a group's name with each request. No offsets are kept under this one. */
  static final String ANONYMOUS = "chunjun";

  private static final Option<String> TOPIC =
      Option.of("topic", OptionType.scalar("text", Reading::name), "The topic.")
          .withExample("orders")
          .required();
  private static final Option<String> TAG =
      Option.of(
              "tag",
              OptionType.TEXT,
              "Reads only messages with one of these tags, with || between them.")
          .withDefault(ALL_TAGS);
  static final Option<String> GROUP =
      Option.of(
              "consumerGroup",
              OptionType.scalar("text", Reading::name),
              "The group whose offsets a first run starts at, and that is told the job's progress.")
          .inSql("consumer.group");
  private static final Option<Long> BATCH_SIZE =
      Option.of(
              "batchSize",
              OptionType.wholeNumber(1, 10_000),
              "The most messages in one answer. Brokers have a limit of their own.")
          .inSql("consumer.batch-size")
          .withDefault(500L);
  private static final Option<String> BROKERS =
      Option.of(
          "topicBrokers",
          OptionType.TEXT,
          "The brokers that have the topic, with ; between them. The job does not start without"
              + " one.");
  private static final Option<String> RETIRED =
      Option.of(
          "retiredBrokers",
          OptionType.TEXT,
          "Brokers that are gone for good, with ; between them. The job does not wait for these.");

  static final OptionSet OPTIONS =
      OptionSet.of(
          TOPIC,
          TAG,
          GROUP,
          BATCH_SIZE,
          BROKERS,
          RETIRED,
          Option.of("heartbeatBrokerInterval", OptionType.TEXT, "Milliseconds between heartbeats.")
              .inSql("heartbeat.broker.interval")
              .withoutEffect("The job deals the queues out itself, and needs no heartbeats."),
          Option.of(
                  "persistConsumerOffsetInterval",
                  OptionType.TEXT,
                  "Milliseconds between updates of the group's offsets.")
              .inSql("persist.consumer-offset-interval")
              .withoutEffect("The group is told within a second of each commit."));

  static Reading of(Options options) {
    String tags = options.get(TAG).strip();
    return new Reading(
        options.get(TOPIC),
        tags.equals(ALL_TAGS) ? Set.of() : parts(tags, "||"),
        options.find(GROUP).orElse(null),
        Math.toIntExact(options.get(BATCH_SIZE)),
        parts(options.find(BROKERS).orElse(""), ";"),
        parts(options.find(RETIRED).orElse(""), ";"));
  }

  static Reading all(String topic) {
    return new Reading(
        topic,
        Set.of(),
        null,
        Math.toIntExact(requireNonNull(BATCH_SIZE.defaultValue())),
        Set.of(),
        Set.of());
  }

  static void check(Options options, Findings findings) {
    Set<String> tags = of(options).tags();
    if (tags.contains(ALL_TAGS) || (tags.isEmpty() && !options.get(TAG).strip().equals(ALL_TAGS))) {
      findings.problem(options.path(TAG), "must be tags with || between them, or only *.");
    } else if (tags.stream().anyMatch(tag -> tag.contains("|"))) {
      findings.note(
          options.path(TAG), "has a single |, which is part of a tag. Put || between tags.");
    }
  }

  Reading from(String other) {
    return new Reading(other, tags, group, batchSize, brokers, retiredBrokers);
  }

  String expression() {
    return tags.isEmpty() ? ALL_TAGS : String.join("||", tags);
  }

  /** A broker compares only the tags' hash codes. */
  boolean wants(@Nullable String tag) {
    return tags.isEmpty() || (tag != null && tags.contains(tag));
  }

  private static Set<String> parts(String text, String separator) {
    return ImmutableSortedSet.copyOf(
        Splitter.on(separator).trimResults().omitEmptyStrings().split(text));
  }

  private static String name(String text) {
    if (!NAME.matcher(text).matches()) {
      throw new IllegalArgumentException(NAME_RULE);
    }
    return text;
  }
}
