package io.chunjun.examples.kit;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.connector.kit.contract.DatabaseSubject;
import io.chunjun.connector.kit.contract.Subject;
import io.chunjun.examples.Engine;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class RdbmsContractTest implements QuickContract {
  static final String DRIVER =
      org.postgresql.Driver.class.getProtectionDomain().getCodeSource().getLocation().getPath();
  private static final TestDatabase DATABASE = Engine.POSTGRESQL.empty();

  @Override
  public Subject subject() {
    Properties settings = DatabaseSubject.settingsOf(DATABASE);

    settings.putAll(Map.of("connector", "rdbms", "driverJar", DRIVER, "type.bin", "bytea"));
    return new DatabaseSubject(settings, launcher());
  }
}
