package io.chunjun.server.store;

import io.chunjun.core.error.Secrets;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells secrets from other settings. {@code declared} has the names of connectors' secret options.
 */
public record SecretNames(Set<String> declared) {
  /** HTTP's headers and Hadoop's keys are free-form settings, which no connector declares. */
  private static final Pattern ALSO =
      Pattern.compile(
          "(?i).*(authorization|cookie|api[-_]?key|access[._-]?key|credentials?|passphrase)");

  public boolean has(String name) {
    return Secrets.isSecretName(name) || declared.contains(name) || ALSO.matcher(name).matches();
  }

  public boolean hides(String name, String value) {
    return has(name) || !Secrets.withoutPasswords(value).equals(value);
  }
}
