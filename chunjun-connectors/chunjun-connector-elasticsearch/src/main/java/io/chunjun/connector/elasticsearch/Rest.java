package io.chunjun.connector.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.util.concurrent.Uninterruptibles;
import io.chunjun.connector.queue.format.Jsons;
import io.chunjun.connector.queue.format.Tree;
import io.chunjun.connector.queue.format.UndecodableException;
import io.chunjun.connector.queue.net.Outages;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.OutageException;
import io.chunjun.core.error.Secrets;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Calls the first host that answers. It never follows a redirect, which could take the login
 * elsewhere.
 */
final class Rest implements AutoCloseable {
  static final int BAD_REQUEST = 400;
  static final int UNAUTHORIZED = 401;
  static final int FORBIDDEN = 403;
  static final int NOT_FOUND = 404;
  static final int CONFLICT = 409;
  static final int TOO_MANY = 429;
  static final int SERVER_ERROR = 500;

  private static final int OLDEST_VERSION = 7;
  private static final int MOST_PAUSES = 8;
  private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
  private static final int LONGEST_REASON = 600;

  private final Cluster cluster;
  private final HttpClient client;
  private int current;
  private volatile @Nullable CompletableFuture<?> pending;
  private volatile boolean isClosed;

  /** A status, and the JSON that came with it. */
  record Answer(int status, Part body) {
    boolean isOk() {
      return status / 100 == 2;
    }

    /** An outage if the server may get over it. */
    JobFailedException failure(String doing) {
      String message =
          "Cannot "
              + doing
              + ": the server says "
              + status
              + (body.at("error").exists()
                  ? ", " + Ascii.truncate(body.at("error").reason(), LONGEST_REASON, "...")
                  : "")
              + "."
              + (status == UNAUTHORIZED ? " Check username and password, or apiKey." : "");
      return status == TOO_MANY || status >= SERVER_ERROR
          ? new OutageException(message)
          : new JobFailedException(message);
    }

    Part orThrow(String doing) {
      if (!isOk() || !body.exists()) {
        throw failure(doing);
      }
      return body;
    }
  }

  Rest(Cluster cluster) {
    this.cluster = cluster;
    Secrets.register(cluster.authorization().replaceFirst("^\\w+ ", ""));
    this.client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(cluster.toConnect())
            .sslContext(cluster.tls().context())
            .build();
  }

  /** The start of a path for these indexes. */
  static String pathOf(String index) {
    return "/" + URLEncoder.encode(index, UTF_8).replace("+", "%20");
  }

  /** Waits, longer each time. Returns false at once if that has been done often enough. */
  static boolean pause(int earlierPauses) {
    if (earlierPauses < MOST_PAUSES) {
      Uninterruptibles.sleepUninterruptibly(FIRST_PAUSE.multipliedBy(1L << earlierPauses));
    }
    return earlierPauses < MOST_PAUSES;
  }

  /** Returns a phrase for what it has reached. */
  String logIn() {
    Answer answer = get("/");
    Part version =
        answer.status == FORBIDDEN
            ? new Part(null)
            : answer.orThrow("log in to " + cluster).at("version");
    String number = version.at("number").text();
    if (!version.at("distribution").exists()
        && number.matches("[1-" + (OLDEST_VERSION - 1) + "]\\..*")) {
      throw new JobFailedException(
          cluster
              + " has version "
              + number
              + ", and the connector needs "
              + OLDEST_VERSION
              + " or newer.");
    }
    return "logged in to "
        + cluster.hosts().get(current)
        + (number.isEmpty() ? "" : ", version " + number);
  }

  /** Makes all that is written searchable, if this user may ask for that. */
  void refresh(String index) {
    Answer answer = call("POST", pathOf(index) + "/_refresh", Map.of());
    if (answer.status != FORBIDDEN && answer.status != NOT_FOUND) {
      answer.orThrow("refresh " + index);
    }
  }

  /** The same where a search must see every document. Returns false if the index is missing. */
  boolean refreshWholly(String index) {
    Answer answer = call("POST", pathOf(index) + "/_refresh", Map.of());
    if (answer.status != NOT_FOUND
        && answer.orThrow("refresh " + index).at("_shards", "failed").number() > 0) {
      throw new OutageException("Some shards of " + index + " have not answered.");
    }
    return answer.status != NOT_FOUND;
  }

  /** Does nothing if it is there. */
  Answer create(String index, Map<String, ?> definition) {
    Answer there = get(pathOf(index) + "/_count?terminate_after=1");
    if (there.status != NOT_FOUND) {
      return there;
    }
    Answer answer = call("PUT", pathOf(index), definition);
    return answer.body.at("error", "type").text().equals("resource_already_exists_exception")
        ? new Answer(200, answer.body)
        : answer;
  }

  Answer get(String path) {
    return call("GET", path, Map.of());
  }

  /** An empty body is none. */
  Answer call(String method, String path, Map<String, ?> body) {
    return call(
        method,
        path,
        body.isEmpty() ? new byte[0] : Jsons.write(json -> Tree.write(body, json)),
        "application/json");
  }

  /** It waits while the server says that it has too many requests. */
  Answer call(String method, String path, byte[] body, String type) {
    Answer answer = onAnyHost(method, path, body, type);
    for (int pauses = 0; answer.status == TOO_MANY && pause(pauses); pauses++) {
      answer = onAnyHost(method, path, body, type);
    }
    return answer;
  }

  @Override
  public void close() {
    isClosed = true;
    Optional.ofNullable(pending).ifPresent(call -> call.cancel(true));
  }

  /** A request that may have arrived is not sent again, as a scroll would skip a page. */
  private Answer onAnyHost(String method, String path, byte[] body, String type) {
    for (int tried = 1; ; tried++) {
      URI host = cluster.hosts().get(current);
      try {
        return exchange(request(host, method, path, body, type));
      } catch (ExecutionException | TimeoutException | CancellationException e) {
        current = (current + 1) % cluster.hosts().size();
        boolean isUnsent =
            e.getCause() instanceof ConnectException
                || e.getCause() instanceof HttpConnectTimeoutException;
        if (!isUnsent || tried == cluster.hosts().size()) {
          throw isUnsent
              ? new OutageException(
                  "Cannot connect to " + host + ". Check the host and the port.", e)
              : Outages.of("There is no answer from " + host, e);
        }
      }
    }
  }

  private HttpRequest request(URI host, String method, String path, byte[] body, String type) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(host + path))
            .method(method, HttpRequest.BodyPublishers.ofByteArray(body))
            .header("Content-Type", type);
    return (cluster.authorization().isEmpty()
            ? request
            : request.header("Authorization", cluster.authorization()))
        .build();
  }

  private Answer exchange(HttpRequest request) throws ExecutionException, TimeoutException {
    CompletableFuture<HttpResponse<byte[]>> call =
        client.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray());
    pending = call;
    HttpResponse<byte[]> response;
    try {
      if (isClosed) {
        throw new CancellationException("the job has closed its connection");
      }
      response = requireNonNull(Uninterruptibles.getUninterruptibly(call, cluster.toAnswer()));
    } finally {
      call.cancel(true);
    }
    try {
      return new Answer(response.statusCode(), new Part(Tree.parse(response.body())));
    } catch (UndecodableException e) {
      return new Answer(response.statusCode(), new Part(null));
    }
  }
}
