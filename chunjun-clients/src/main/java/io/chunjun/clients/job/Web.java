package io.chunjun.clients.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.io.CountingOutputStream;
import io.chunjun.core.error.Secrets;
import io.chunjun.core.option.OptionType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;

/** One HTTP request within a time limit. It follows no redirect, and a failure quotes no URL. */
public final class Web {
  static final OptionType<String> ADDRESS =
      OptionType.scalar("HTTP URL", text -> uri(text.strip()).toString());

  private static final Pattern SERVER_AND_PATH =
      Pattern.compile("(?s)\\w+://([^/@]*@)?[\\w.-]+(:\\d+)?/.*");

  private Web() {}

  public static boolean isUrl(String text) {
    return text.matches("(?is)https?://.*");
  }

  /** Without the login and the query, which can hold secrets. */
  public static String shown(String url) {
    String start = url.replaceFirst("(?s)[?#].*", "");
    // An @ further on is the query's, or else ends a password that has a ? or # in it.
    return url.indexOf('@', start.length()) < 0 || SERVER_AND_PATH.matcher(start).matches()
        ? start.replaceFirst("(?s)//.*@", "//")
        : start.replaceFirst("(?s)//.*", "//***");
  }

  /** Returns the answer, which is cut short once it is over {@code mostBytes}. */
  static byte[] get(String url, int mostBytes, Duration limit) throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    download(url, mostBytes, limit, body);
    return body.toByteArray();
  }

  /** The same into a stream. */
  public static void download(String url, long mostBytes, Duration limit, OutputStream body)
      throws IOException {
    exchange(request(url), mostBytes, limit, body);
  }

  public static void post(String url, String type, String body, Duration limit) throws IOException {
    exchange(
        request(url).header("Content-Type", type).POST(HttpRequest.BodyPublishers.ofString(body)),
        0,
        limit,
        OutputStream.nullOutputStream());
  }

  private static URI uri(String url) {
    Secrets.registerInUrl(url);
    String complaint = "must be a URL such as https://host/path, with other signs percent-encoded.";
    try {
      URI uri = new URI(url);
      if (isUrl(url) && uri.getHost() != null) {
        return uri;
      }
    } catch (URISyntaxException quotesTheUrl) {
      throw new IllegalArgumentException(complaint);
    }
    throw new IllegalArgumentException(complaint);
  }

  private static HttpRequest.Builder request(String url) throws IOException {
    try {
      URI uri = uri(url);
      HttpRequest.Builder request = HttpRequest.newBuilder(uri);
      if (uri.getUserInfo() != null) {
        String login = Base64.getEncoder().encodeToString(uri.getUserInfo().getBytes(UTF_8));
        Secrets.register(login);
        request.header("Authorization", "Basic " + login);
      }
      return request;
    } catch (IllegalArgumentException e) {
      throw new IOException("it is not a valid URL", e);
    }
  }

  private static void exchange(
      HttpRequest.Builder request, long mostBytes, Duration limit, OutputStream out)
      throws IOException {
    CountingOutputStream body = new CountingOutputStream(out);
    CompletableFuture<Integer> status = new CompletableFuture<>();
    CompletableFuture<HttpResponse<Void>> answer =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .build()
            .sendAsync(
                request.build(),
                head ->
                    HttpResponse.BodySubscribers.ofByteArrayConsumer(
                        part -> {
                          try {
                            body.write(part.filter(bytes -> !status.isDone()).orElse(new byte[0]));
                          } catch (IOException e) {
                            status.completeExceptionally(e);
                          }
                          if (body.getCount() > mostBytes) {
                            status.complete(head.statusCode());
                          }
                        }));
    try {
      int code =
          answer
              .thenApply(HttpResponse::statusCode)
              .applyToEither(status, first -> first)
              .get(limit.toMillis(), TimeUnit.MILLISECONDS);
      if (code / 100 != 2) {
        throw new IOException("the server answered with status " + code);
      }
    } catch (TimeoutException e) {
      throw new IOException("there was no answer within " + limit.toSeconds() + " s", e);
    } catch (ExecutionException e) {
      throw new IOException("the connection failed: " + Throwables.getRootCause(e), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("the request was interrupted", e);
    } finally {
      answer.cancel(true);
    }
  }
}
