package io.chunjun.connector.rocketmq;

import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.OutageException;
import java.util.Optional;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;

/**
 * The name servers' record of the queues over which each topic's keys are spread. A route cannot
 * serve for that: it changes when a broker is down, and when queues are added.
 */
record KeyQueues(Servers servers) {
  static final String NAMESPACE = "CHUNJUN_KEY_QUEUES";

  Optional<Spread> of(String topic) {
    Answer answer = servers.askNameServer(request(RequestCode.GET_KV_CONFIG, topic));
    if (answer.code() == ResponseCode.QUERY_NOT_FOUND) {
      return Optional.empty();
    }
    return Optional.of(Spread.parse(checked(answer, topic).text("value")));
  }

  void keep(String topic, Spread spread) {
    servers
        .askAllNameServers(request(RequestCode.PUT_KV_CONFIG, topic).with("value", spread))
        .forEach(answer -> checked(answer, topic));
  }

  /** For a job that has the spread in its options, and so works without the record. */
  void offer(String topic, Spread spread) {
    servers.askAllNameServers(request(RequestCode.PUT_KV_CONFIG, topic).with("value", spread));
  }

  void forget(String topic) {
    servers.askAllNameServers(request(RequestCode.DELETE_KV_CONFIG, topic));
  }

  private static Answer checked(Answer answer, String topic) {
    if (answer.isSuccess()) {
      return answer;
    }
    JobFailedException failure = answer.failure("record which queues of " + topic + " take keys");
    throw failure instanceof OutageException
        ? failure
        : new JobFailedException(failure.getMessage() + " Or list them in keyQueues.", failure);
  }

  private static Request request(int code, String topic) {
    return request(code, NAMESPACE, topic);
  }

  static Request request(int code, String namespace, String topic) {
    return new Request(code).with("namespace", namespace).with("key", topic);
  }
}
