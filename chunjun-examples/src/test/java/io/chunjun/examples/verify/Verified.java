package io.chunjun.examples.verify;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Streams;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A run of {@code verify}, with its report as Jackson reads it. */
record Verified(Cli.Result result, JsonNode report) {
  static Verified of(Object... arguments) {
    Path report = Cli.newPath(".json");
    Cli.Result result =
        Cli.run(
            Stream.concat(Stream.of("verify", "--report", report), Stream.of(arguments)).toArray());
    assertThat(result.all()).doesNotContain(TestDatabase.PASSWORD, "\tat ");
    try {
      return new Verified(result, new ObjectMapper().readTree(report.toFile()));
    } catch (IOException e) {
      throw new UncheckedIOException(result.all(), e);
    }
  }

  static Verified of(TestDatabase source, TestDatabase target, Object... flags) {
    return of(Stream.concat(Stream.of(source.url(), target.url()), Stream.of(flags)).toArray());
  }

  /** A new database with a copy of the source. */
  static TestDatabase copy(TestDatabase source, Engine engine) {
    TestDatabase target = engine.empty();
    Cli.run("sync", source.url(), target.url()).succeeded();
    return target;
  }

  Verified isEqual() {
    assertThat(result.exit()).as(result.all()).isZero();
    assertThat(report.get("status").asText()).isEqualTo("equal");
    return this;
  }

  /** Asserts exit 1, and just these differences, each as {@link #differences} spells it. */
  Verified finds(String... expected) {
    assertThat(result.exit()).as(result.all()).isOne();
    assertThat(differences("differences")).as(result.all()).containsExactlyInAnyOrder(expected);
    return this;
  }

  /** The same for what a repair has left. */
  Verified leaves(String... expected) {
    assertThat(result.exit()).as(result.all()).isOne();
    assertThat(differences("differencesLeft")).as(result.all()).containsExactlyInAnyOrder(expected);
    return this;
  }

  Verified says(String... words) {
    assertThat(result.all()).contains(words);
    return this;
  }

  JsonNode table(String name) {
    return items(report.get("tables"))
        .filter(table -> table.get("target").asText().equals(name))
        .findFirst()
        .orElseThrow();
  }

  /** Such as "changed t 7: a, b", or "extra t 1/x (2)" for two equal rows without a key. */
  List<String> differences(String list) {
    return items(report.path("tables"))
        .flatMap(
            table ->
                items(table.get(list))
                    .map(
                        row ->
                            row.get("type").asText()
                                + " "
                                + table.get("target").asText()
                                + " "
                                + items(row.get("key")).map(JsonNode::asText).collect(joining("/"))
                                + (row.get("count").asInt() > 1
                                    ? " (" + row.get("count") + ")"
                                    : "")
                                + (row.has("source")
                                    ? ": "
                                        + Streams.stream(row.get("source").fieldNames())
                                            .collect(joining(", "))
                                    : "")))
        .toList();
  }

  private static Stream<JsonNode> items(JsonNode node) {
    return Streams.stream(node.elements());
  }
}
