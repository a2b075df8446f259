package io.chunjun.connector.file.write;

import io.chunjun.connector.file.volume.Connection;
import io.chunjun.core.json.Json;
import java.io.IOException;

/**
 * A committed file that is yet to be moved to its place.
 *
 * @param path where it waits
 * @param place where it goes
 * @param plainPlace where it goes instead if it is its folder's only new file; empty if nowhere
 */
record Staged(String path, String place, String plainPlace) {
  static Staged parse(String text) {
    Json json = Json.parse(text);
    return new Staged(json.text("path"), json.text("place"), json.text("plain"));
  }

  String text() {
    return new Json().with("path", path).with("place", place).with("plain", plainPlace).toString();
  }

  /** A file that no longer waits has been moved. */
  void publish(Connection connection) {
    connection.run(
        "write",
        place,
        volume -> {
          try {
            if (volume.find(path).isPresent()) {
              volume.move(path, place);
            }
          } catch (IOException e) {
            if (volume.find(path).isPresent()) {
              throw e;
            }
          }
        });
  }
}
