package io.chunjun.examples.files;

import io.chunjun.connector.kit.contract.Subject;
import io.chunjun.examples.kit.QuickContract;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class JsonFileContractTest implements QuickContract {
  @Override
  public Subject subject() {
    return new FileSubject("jsonfile", new LocalFiles(), OwnFormat.JSON_LINES);
  }
}
