package io.chunjun.connector.rabbitmq;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import io.chunjun.connector.queue.write.Topics;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.Store;
import io.chunjun.core.error.RefusedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The queues of a virtual host. AMQP has no way to list them. */
record RabbitStore(Broker broker, Route route, Function<List<Delivered>, List<Column>> columns)
    implements Store {
  private static final int MOST_SAMPLED = 100;
  private static final long MOST_BYTES_SAMPLED = 16 << 20;

  @Override
  public String connector() {
    return RabbitConnector.NAME;
  }

  @Override
  public List<String> chosen() {
    return route.queue().isEmpty() || Topics.isTemplate(route.queue())
        ? List.of()
        : List.of(route.queue());
  }

  @Override
  public List<String> missing() {
    return chosen().stream().filter(queue -> !isThere(queue)).toList();
  }

  @Override
  public List<String> test() {
    return Stream.concat(
            Stream.of("logged in to " + broker.address()),
            broker.ask("find " + route.label(), route::find).stream())
        .toList();
  }

  @Override
  public List<Column> describe(String queue) {
    return columns.apply(
        broker.ask("look into the queue " + queue, channel -> sample(channel, queue)));
  }

  /** Those that wait. A message that a consumer holds is not among them. */
  @Override
  public long count(String queue) {
    return broker.ask("count the queue " + queue, channel -> channel.messageCount(queue));
  }

  @Override
  public void create(Table model) {
    String queue = model.name().name();
    broker.ask("create the queue " + queue, route.into(queue)::declare);
  }

  @Override
  public void clear(String queue) {
    broker.ask("clear the queue " + queue, channel -> channel.queuePurge(queue));
  }

  @Override
  public void drop(String queue) {
    broker.ask("drop the queue " + queue, channel -> channel.queueDelete(queue));
  }

  /** AMQP tells only by failing. Any other cause fails the next request too. */
  private boolean isThere(String queue) {
    try {
      return count(queue) >= 0;
    } catch (RefusedException e) {
      return false;
    }
  }

  /** None is acknowledged, so all go back to their places when the channel closes. */
  private static List<Delivered> sample(Channel channel, String queue) throws IOException {
    List<Delivered> sample = new ArrayList<>();
    long bytes = 0;
    while (sample.size() < MOST_SAMPLED && bytes < MOST_BYTES_SAMPLED) {
      GetResponse next = channel.basicGet(queue, false);
      if (next == null) {
        break;
      }
      sample.add(new Delivered(queue, next.getEnvelope(), next.getProps(), next.getBody()));
      bytes += next.getBody().length;
    }
    return sample;
  }
}
