package io.chunjun.examples.kit;

import io.chunjun.connector.kit.contract.DatabaseSubject;
import io.chunjun.connector.kit.contract.Subject;
import io.chunjun.examples.greenplum.StandIn;
import org.junit.jupiter.api.Tag;

/** PostgreSQL stands in for version 6. */
@Tag("slow")
class GreenplumContractTest implements QuickContract {
  private static final StandIn DATABASE = new StandIn("greenplum", 6);

  @Override
  public Subject subject() {
    return DatabaseSubject.of(DATABASE, launcher());
  }
}
