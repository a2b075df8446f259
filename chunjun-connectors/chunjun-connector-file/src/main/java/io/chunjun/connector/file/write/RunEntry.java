package io.chunjun.connector.file.write;

import io.chunjun.core.json.Json;

/**
 * What the ledger has of a {@link Stage}.
 *
 * @param isSettled whether its files have their final places, and may be on their way there
 */
record RunEntry(
    String route, String sink, String run, String attempt, boolean isImmediate, boolean isSettled) {
  static RunEntry parse(String text) {
    Json json = Json.parse(text);
    return new RunEntry(
        json.text("route"),
        json.text("sink"),
        json.text("run"),
        json.text("attempt"),
        json.flag("immediate"),
        json.flag("settled"));
  }

  String text() {
    return new Json()
        .with("route", route)
        .with("sink", sink)
        .with("run", run)
        .with("attempt", attempt)
        .with("immediate", isImmediate)
        .with("settled", isSettled)
        .toString();
  }

  RunEntry settled() {
    return new RunEntry(route, sink, run, attempt, isImmediate, true);
  }

  Stage stage(String workFolder) {
    return new Stage(workFolder, sink, run, attempt, isImmediate);
  }
}
