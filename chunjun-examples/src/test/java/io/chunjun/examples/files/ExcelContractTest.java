package io.chunjun.examples.files;

import io.chunjun.connector.kit.contract.Subject;
import io.chunjun.examples.kit.QuickContract;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class ExcelContractTest implements QuickContract {
  @Override
  public Subject subject() {
    return new FileSubject("excel", new LocalFiles(), new Workbooks());
  }
}
