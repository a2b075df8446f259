package io.chunjun.examples.kit;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.connector.kit.contract.Subject;
import io.chunjun.examples.Engine;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class PgWalContractTest implements QuickContract {
  private static final TestDatabase DATABASE = Engine.POSTGRESQL.empty();

  @AfterAll
  static void noSlotIsLeft() {
    assertThat(DATABASE.count("pg_replication_slots where database = current_database()")).isZero();
  }

  @Override
  public Subject subject() {
    return new OwnLogSubject(LogSubject.settingsOf("pgwal", DATABASE), launcher());
  }
}
