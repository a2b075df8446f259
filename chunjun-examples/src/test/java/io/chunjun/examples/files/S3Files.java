package io.chunjun.examples.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import io.chunjun.connector.kit.contract.JobOptions;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A bucket's objects, by plain requests with Signature Version 4 and without Amazon's SDK. */
final class S3Files extends ServerFiles {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final String SIGNED = "host;x-amz-content-sha256;x-amz-date";

  S3Files(Map<String, Object> login, String root) {
    super(login, root);
  }

  @Override
  public String connector() {
    return "s3";
  }

  @Override
  public Optional<List<String>> list(String folder) {
    return Optional.of(below(folder))
        .filter(all -> !all.isEmpty())
        .map(all -> all.stream().filter(name -> !name.isEmpty() && !name.contains("/")).toList());
  }

  @Override
  public byte[] read(String file) {
    return send("GET", file, "", new byte[0]);
  }

  @Override
  public void write(String file, byte[] content) {
    send("PUT", file, "", content);
  }

  @Override
  public void deleteAll(String folder) {
    below(folder).forEach(name -> send("DELETE", folder + "/" + name, "", new byte[0]));
  }

  @Override
  public JobOptions unreachable(JobOptions options, int port) {
    return options.with("endpoint", "endpoint", "http://127.0.0.1:" + port);
  }

  private List<String> below(String folder) {
    String page =
        new String(
            send(
                "GET",
                "",
                "encoding-type=url&list-type=2&prefix=" + escaped(folder.substring(1) + "/"),
                new byte[0]),
            UTF_8);
    assertThat(page).doesNotContain("<IsTruncated>true");
    return Pattern.compile("<Key>(.*?)</Key>")
        .matcher(page)
        .results()
        .map(key -> URLDecoder.decode(key.group(1), UTF_8).substring(folder.length()))
        .toList();
  }

  private byte[] send(String method, String file, String query, byte[] body) {
    String path = "/" + setting("bucket", "") + escaped(file).replace("%2F", "/");
    URI url = URI.create(setting("endpoint", "") + path + (query.isEmpty() ? "" : "?" + query));
    String time = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString().replaceAll("[-:]", "");
    String scope = time.substring(0, 8) + "/" + setting("region", "us-east-1") + "/s3/aws4_request";
    String digest = Hashing.sha256().hashBytes(body).toString();
    String request =
        String.join(
            "\n",
            method,
            path,
            query,
            "host:" + url.getAuthority(),
            "x-amz-content-sha256:" + digest,
            "x-amz-date:" + time,
            "",
            SIGNED,
            digest);
    byte[] key = ("AWS4" + setting("secretKey", "")).getBytes(UTF_8);
    for (String part : scope.split("/")) {
      key = Hashing.hmacSha256(key).hashString(part, UTF_8).asBytes();
    }
    String text =
        String.join(
            "\n",
            "AWS4-HMAC-SHA256",
            time,
            scope,
            Hashing.sha256().hashString(request, UTF_8).toString());
    HttpResponse<byte[]> answer =
        HTTP.sendAsync(
                HttpRequest.newBuilder(url)
                    .method(method, HttpRequest.BodyPublishers.ofByteArray(body))
                    .header("x-amz-content-sha256", digest)
                    .header("x-amz-date", time)
                    .header(
                        "Authorization",
                        "AWS4-HMAC-SHA256 Credential=%s/%s, SignedHeaders=%s, Signature=%s"
                            .formatted(
                                setting("accessKey", ""),
                                scope,
                                SIGNED,
                                Hashing.hmacSha256(key).hashString(text, UTF_8)))
                    .build(),
                HttpResponse.BodyHandlers.ofByteArray())
            .join();
    assertThat(answer.statusCode()).as(() -> new String(answer.body(), UTF_8)).isBetween(200, 204);
    return answer.body();
  }

  private static String escaped(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
