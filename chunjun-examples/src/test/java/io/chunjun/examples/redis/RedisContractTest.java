package io.chunjun.examples.redis;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.connector.kit.contract.Subject;
import io.chunjun.connector.kit.contract.SubjectSettings;
import io.chunjun.examples.kit.QuickContract;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class RedisContractTest implements QuickContract {
  @Override
  public Subject subject() {
    return new RedisSubject(
        SubjectSettings.of(
            "hostPort",
            Redis.shared().address(),
            "password",
            TestDatabase.PASSWORD,
            "type",
            "hash"),
        launcher());
  }
}
