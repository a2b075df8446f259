package io.chunjun.server.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.chunjun.server.Wire;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StorageTest {
  private static final String KEY = "0123456789abcdef0123456789abcdef";

  @TempDir Path folder;

  @Test
  void whatIsStoredComesBackOnlyWithItsKey() throws IOException {
    Source given =
        Source.of(
            "mart",
            Wire.read(
                "{\"options\": {\"settings\": {\"ssl.key.password\": \"Hunter2x\", \"acks\":"
                    + " \"all\"}}}",
                JsonNode.class),
            Optional.empty(),
            new SecretNames(Set.of()));
    try (Storage storage = open(KEY)) {
      new Sources(storage).put(given);
    }

    assertThat(Files.readString(file(), StandardCharsets.ISO_8859_1))
        .contains("mart")
        .doesNotContain("Hunter2x");
    assertThatThrownBy(() -> open(KEY + "x")).hasMessageContaining("another key");
    try (Storage storage = open(KEY)) {
      Source stored = new Sources(storage).find("mart").orElseThrow();
      Map<String, String> secrets = new HashMap<>();
      assertThat(stored.shown().toString())
          .contains("{\"hidden\":true}", "all")
          .doesNotContain("Hunter2x");
      assertThat(stored.forJob(secrets).toString()).contains("\"env\"").doesNotContain("Hunter2x");
      assertThat(secrets.values()).containsExactly("Hunter2x");
    }
  }

  @Test
  void aNewerFormatOrAnotherFileIsRefused() throws IOException {
    try (Storage storage = open(KEY)) {
      storage.change(db -> db.execute("PRAGMA user_version = 999"));
    }
    assertThatThrownBy(() -> open(KEY)).hasMessageContaining("format 999");

    Files.writeString(file(), "not a database, but long enough to be taken for one");
    assertThatThrownBy(() -> open(KEY)).hasMessageContaining("Restore it from a backup");
  }

  private Storage open(String key) {
    return Storage.open(file(), isNew -> key);
  }

  private Path file() {
    return folder.resolve("my server?.db");
  }
}
