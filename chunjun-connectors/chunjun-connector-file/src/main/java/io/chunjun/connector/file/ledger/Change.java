package io.chunjun.connector.file.ledger;

import io.chunjun.core.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * What a commit makes of one key.
 *
 * @param text null if the key goes
 * @param isApart whether the text is only the name of a file that has it
 */
record Change(String key, long revision, @Nullable String text, boolean isApart) {
  static Change removal(String key) {
    return new Change(key, 0, null, false);
  }

  static Change parse(Json json) {
    return new Change(
        json.text("key"),
        json.number("revision"),
        json.find("text").orElse(null),
        json.flag("apart"));
  }

  Json json() {
    return new Json()
        .with("key", key)
        .with("revision", revision)
        .with("text", text)
        .with("apart", isApart ? true : null);
  }
}
