package io.chunjun.examples.files;

import io.chunjun.connector.kit.contract.Subject;
import io.chunjun.examples.kit.QuickContract;

class FileContractTest implements QuickContract {
  @Override
  public Subject subject() {
    return new FileSubject(new LocalFiles());
  }
}
