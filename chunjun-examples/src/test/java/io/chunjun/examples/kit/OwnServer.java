package io.chunjun.examples.kit;

import io.chunjun.connector.kit.contract.Subject;
import io.chunjun.connector.kit.contract.SubjectSettings;
import io.chunjun.examples.files.OwnFileServer;
import io.chunjun.examples.kafka.KafkaSubject;
import io.chunjun.examples.mqtt.MqttSubject;
import io.chunjun.examples.rabbitmq.RabbitSubject;
import io.chunjun.examples.redis.RedisSubject;
import io.chunjun.examples.rocketmq.RocketMqSubject;
import java.util.Map;

/** The suite on the server of -Dchunjun.kit.settings. Its name keeps it out of the default run. */
class OwnServer implements QuickContract {
  @Override
  public Subject subject() {
    return SubjectSettings.given(
        launcher(),
        Map.of(
            "kafka",
            KafkaSubject.class,
            "upsert-kafka",
            KafkaSubject.class,
            "rocketmq",
            RocketMqSubject.class,
            "rabbitmq",
            RabbitSubject.class,
            "emqx",
            MqttSubject.class,
            "redis",
            RedisSubject.class,
            "ftp",
            OwnFileServer.class,
            "s3",
            OwnFileServer.class,
            "binlog",
            OwnLogSubject.class,
            "pgwal",
            OwnLogSubject.class));
  }
}
