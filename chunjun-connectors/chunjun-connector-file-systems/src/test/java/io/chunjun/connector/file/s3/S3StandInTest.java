package io.chunjun.connector.file.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.chunjun.connector.file.volume.Volume;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Options;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A stand-in for stores that misbehave, which S3Proxy does not. */
class S3StandInTest {
  private final List<String> logins = new CopyOnWriteArrayList<>();
  private final Map<String, String> owners = new ConcurrentHashMap<>();
  private final HttpServer store = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
  private volatile boolean honoursConditions;
  private volatile boolean losesAnAnswer;

  S3StandInTest() throws IOException {
    store.createContext("/", this::answer);
    store.start();
  }

  @AfterEach
  void stop() {
    store.stop(0);
  }

  @Test
  void aStoreThatIgnoresConditionsIsRefusedUnlessTheJobAllowsIt() throws IOException {
    try (Volume strict = open(Map.of());
        Volume alone = open(Map.of("conditionalWrites", false))) {
      assertThatThrownBy(() -> strict.claim("/ledger/1", new byte[1]))
          .hasMessageContaining("does not honour If-None-Match");
      assertThat(owners).isEmpty();
      assertThat(alone.claim("/ledger/1", new byte[1])).isTrue();
      assertThat(alone.claim("/ledger/1", new byte[1])).isFalse();
    }
  }

  @Test
  void aClaimWhoseAnswerIsLostStillWins() throws IOException {
    honoursConditions = true;
    losesAnAnswer = true;
    try (Volume volume = open(Map.of())) {
      assertThat(volume.claim("/ledger/1", new byte[1])).isTrue();
      assertThat(losesAnAnswer).isFalse();
      assertThat(volume.claim("/ledger/1", new byte[1])).isFalse();
    }
  }

  @Test
  void aRangeThatIsIgnoredIsNotReadFromTheStart() throws IOException {
    try (Volume volume = open(Map.of())) {
      assertThatThrownBy(() -> volume.read("/a", 2))
          .hasMessageContaining("ignores a request's range");
    }
  }

  @Test
  void theJobsKeyWinsOverTheEnvironmentsAndNoneIsRefused() throws IOException {
    for (Map<String, Object> given :
        List.<Map<String, Object>>of(
            Map.of("useInstanceRole", false),
            Map.of(
                "accessKey", "of-chunjun", "secretKey", "first secret", "sessionToken", "a-token"),
            Map.of("accessId", "of-addax", "accessKey", "second secret"))) {
      try (Volume volume = open(given)) {
        volume.write("/a", new byte[1]);
      }
    }
    assertThat(logins)
        .containsExactly("of-environment null", "of-chunjun a-token", "of-addax null");
    assertThatThrownBy(() -> bucket(Map.of(), Map.of()))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("AWS_ACCESS_KEY_ID");
  }

  private Volume open(Map<String, Object> given) {
    return bucket(
            given,
            Map.of("AWS_ACCESS_KEY_ID", "of-environment", "AWS_SECRET_ACCESS_KEY", "third secret"))
        .open();
  }

  private Bucket bucket(Map<String, Object> given, Map<String, String> environment) {
    Map<String, Object> all = new HashMap<>(given);
    all.putAll(
        Map.of("endpoint", "http://127.0.0.1:" + store.getAddress().getPort(), "bucket", "lake"));
    Findings findings = new Findings();
    Options options = S3Options.ALL.parse(all, "", findings);
    findings.refuseIfAny();
    return new Bucket(options, environment);
  }

  private void answer(HttpExchange exchange) throws IOException {
    String key = exchange.getRequestURI().getPath();
    var headers = exchange.getRequestHeaders();
    logins.add(
        headers.getFirst("Authorization").replaceFirst(".*Credential=([^/]*)/.*", "$1 ")
            + headers.getFirst("x-amz-security-token"));
    exchange.getRequestBody().readAllBytes();
    int status = 200;
    switch (exchange.getRequestMethod()) {
      case "PUT" -> {
        if (honoursConditions && owners.containsKey(key)) {
          status = 412;
        } else {
          owners.put(key, String.valueOf(headers.getFirst("x-amz-meta-chunjun-claim")));
          if (losesAnAnswer && key.endsWith("/1")) {
            losesAnAnswer = false;
            status = 500;
          }
        }
      }
      case "HEAD" -> {
        status = owners.containsKey(key) ? 200 : 404;
        exchange.getResponseHeaders().add("x-amz-meta-chunjun-claim", owners.getOrDefault(key, ""));
      }
      case "DELETE" -> owners.remove(key);
      default -> {}
    }
    try (exchange) {
      exchange.sendResponseHeaders(status, -1);
    }
  }
}
