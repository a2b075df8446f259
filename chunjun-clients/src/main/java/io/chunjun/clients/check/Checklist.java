package io.chunjun.clients.check;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import io.chunjun.core.connector.Finding;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Secrets;
import io.chunjun.core.json.Json;
import io.chunjun.core.option.OptionType;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The items of one check. */
public final class Checklist {
  private static final int TOPIC_WIDTH = 14;

  private final Set<Finding> items = new LinkedHashSet<>();

  public void add(Finding item) {
    items.add(item);
  }

  public void addAll(List<Finding> more) {
    items.addAll(more);
  }

  public void pass(Finding.Topic topic, String text) {
    add(Finding.passed(topic, text));
  }

  /** Nothing if the work is refused, which is then a failed item. */
  public <T> Optional<T> ask(Finding.Topic topic, Supplier<T> work) {
    try {
      return Optional.of(work.get());
    } catch (RefusedException e) {
      add(Finding.failed(topic, String.valueOf(e.getMessage())));
      return Optional.empty();
    }
  }

  /** Returns whether the work was not refused. */
  public boolean attempt(Finding.Topic topic, Runnable work) {
    return ask(
            topic,
            () -> {
              work.run();
              return true;
            })
        .isPresent();
  }

  /** Passes a topic of which there has been nothing to say. */
  public void passOtherwise(Finding.Topic topic, String text) {
    if (items.stream().noneMatch(item -> item.topic() == topic)) {
      pass(topic, text);
    }
  }

  public boolean hasFailed() {
    return items.stream().anyMatch(item -> item.level() == Finding.Level.FAILED);
  }

  public String text() {
    return shown().map(Checklist::line).collect(joining("\n"));
  }

  public List<Json> json() {
    return shown()
        .map(
            item ->
                new Json()
                    .with("level", OptionType.spelling(item.level().name()))
                    .with("topic", topicOf(item))
                    .with("text", Secrets.mask(item.text())))
        .toList();
  }

  private static String line(Finding item) {
    return "  "
        + OptionType.spelling(item.level().name())
        + "  "
        + Strings.padEnd(topicOf(item), TOPIC_WIDTH, ' ')
        + item.text().replace("\n", "\n" + " ".repeat(TOPIC_WIDTH + "  passed  ".length()));
  }

  private static String topicOf(Finding item) {
    return item.topic().name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  /** By topic. After a failure, what has passed would only bury it. */
  private Stream<Finding> shown() {
    boolean hasFailed = hasFailed();
    // A job's guarantee is that of its weakest part.
    boolean isWeak =
        items.stream()
            .anyMatch(
                item ->
                    item.topic() == Finding.Topic.GUARANTEE
                        && item.level() != Finding.Level.PASSED);
    return items.stream()
        .filter(
            item ->
                !isWeak
                    || item.topic() != Finding.Topic.GUARANTEE
                    || item.level() != Finding.Level.PASSED)
        .filter(
            item ->
                !hasFailed
                    || item.level() != Finding.Level.PASSED
                    || item.topic() == Finding.Topic.CONNECTION)
        .sorted(Comparator.comparing(Finding::topic));
  }
}
