package io.chunjun.examples.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Background;
import io.chunjun.examples.Cli;
import io.chunjun.examples.JobBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A server in a process of its own, and a client of its API. */
final class TestServer implements AutoCloseable {
  static final String TOKEN = "a-T0ken-of-the-tests";
  static final ObjectMapper JSON = new ObjectMapper();

  private static final Pattern ADDRESS = Pattern.compile("http://\\S+/");
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final Path state = Cli.newPath("");
  final Map<String, String> variables = new HashMap<>();

  private final List<Object> arguments = new ArrayList<>(List.of("server", "--port", 0));
  private Background process;
  private String address;

  record Reply(int status, String text, HttpResponse<String> whole) {
    JsonNode ok() {
      assertThat(status).as(text).isEqualTo(200);
      return parse(text);
    }

    void refused(int expected, String... words) {
      assertThat(status).as(text).isEqualTo(expected);
      assertThat(parse(text).path("error").asText())
          .isNotEmpty()
          .contains(List.of(words).isEmpty() ? List.of("") : List.of(words));
    }
  }

  TestServer(Object... flags) {
    this(Map.of(), flags);
  }

  private TestServer(Map<String, String> given, Object[] flags) {
    variables.putAll(Map.of("CHUNJUN_STATE_DIR", state.toString(), "CHUNJUN_TOKEN", TOKEN));
    variables.putAll(given);
    arguments.addAll(List.of(flags));
    start();
  }

  static TestServer with(Map<String, String> variables, Object... flags) {
    return new TestServer(variables, flags);
  }

  void start() {
    process = Background.with(variables, arguments.toArray());
    process.until(() -> ADDRESS.matcher(process.said()).find());
    address = ADDRESS.matcher(process.said()).results().findFirst().orElseThrow().group();
  }

  /** As kill -9, which leaves its jobs' processes. */
  void kill() {
    process.close();
  }

  String address() {
    return address;
  }

  long pid() {
    return Long.parseLong(read(state.resolve("server/listener")).split(" ", -1)[0]);
  }

  /** Its jobs and checks, and those that a killed server has left. */
  List<ProcessHandle> jobProcesses() {
    return ProcessHandle.allProcesses()
        .filter(each -> each.info().commandLine().orElse("").contains(state + "/server/runs/"))
        .toList();
  }

  Reply get(String path) {
    return send(request(path));
  }

  Reply post(String path, Object body) {
    return send(request(path).POST(text(body)));
  }

  Reply put(String path, Object body) {
    return send(request(path).PUT(text(body)));
  }

  HttpRequest.Builder request(String path) {
    return anonymous(path).header("Authorization", "Bearer " + TOKEN);
  }

  HttpRequest.Builder anonymous(String path) {
    return HttpRequest.newBuilder(URI.create(address + path.substring(1)))
        .timeout(Duration.ofMinutes(4));
  }

  /** No answer may ever have a password. */
  Reply send(HttpRequest.Builder request) {
    HttpResponse<String> reply =
        CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    assertThat(reply.body()).doesNotContain(TestDatabase.PASSWORD);
    return new Reply(reply.statusCode(), reply.body(), reply);
  }

  String addSource(TestDatabase database) {
    put(
            "/api/sources/" + nameOf(database),
            Map.of(
                "url",
                database.jdbcUrl(),
                "username",
                TestDatabase.USER,
                "password",
                TestDatabase.PASSWORD))
        .ok();
    return nameOf(database);
  }

  static String nameOf(TestDatabase database) {
    return database.connector() + "-" + database.name();
  }

  String submit(JobBuilder job) {
    return post("/api/submit", read(job.file())).ok().path("taskId").asText();
  }

  void save(String name, JobBuilder job, Object... more) {
    Map<String, Object> definition = JobBuilder.object(more);
    definition.put("text", read(job.file()));
    put("/api/jobs/" + name, definition).ok();
  }

  String run(String job) {
    return post("/api/jobs/" + job + "/runs", "").ok().path("id").asText();
  }

  /** Returns the run with its report. */
  JsonNode until(String id, Predicate<JsonNode> condition) {
    return await()
        .atMost(Duration.ofMinutes(4))
        .pollInterval(Duration.ofMillis(200))
        .until(() -> get("/api/runs/" + id).ok(), condition);
  }

  JsonNode ended(String id, String status) {
    JsonNode detail = until(id, found -> !found.at("/run/status").asText().equals("RUNNING"));
    assertThat(detail.at("/run/status").asText()).as("%s", detail).isEqualTo(status);
    return detail;
  }

  double metric(String name) {
    return get("/metrics")
        .text()
        .lines()
        .filter(line -> line.startsWith(name + " "))
        .mapToDouble(line -> Double.parseDouble(line.substring(name.length())))
        .findFirst()
        .orElse(Double.NaN);
  }

  @Override
  public void close() {
    kill();
    jobProcesses().forEach(ProcessHandle::destroyForcibly);
  }

  static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static JsonNode parse(String text) {
    try {
      return JSON.readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static HttpRequest.BodyPublisher text(Object body) {
    return HttpRequest.BodyPublishers.ofString(
        body instanceof String text ? text : JSON.valueToTree(body).toString());
  }
}
