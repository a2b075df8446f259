package io.chunjun.core.error;

import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Commands run in the tests' process, where one class's passwords would be masked in the next one's
 * output.
 */
public final class ForgetSecrets implements AfterAllCallback {
  @Override
  public void afterAll(ExtensionContext context) {
    Secrets.forgetAll();
  }
}
