package io.chunjun.examples.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.chunjun.examples.brokers.Certificates;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.util.function.UnaryOperator;

/** A stand-in for a server's security module: TLS and one login, in front of a real node. */
final class Gateway implements AutoCloseable {
  private final HttpsServer server;

  /** It can change the text of each of the node's answers. */
  Gateway(SearchClient node, String authorization, UnaryOperator<String> change)
      throws IOException, GeneralSecurityException {
    server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(Certificates.server()));
    server.createContext(
        "/",
        exchange -> {
          String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          SearchClient.Reply reply =
              authorization.equals(exchange.getRequestHeaders().getFirst("Authorization"))
                  ? node.attempt(
                      exchange.getRequestMethod(), exchange.getRequestURI().toString(), body)
                  : new SearchClient.Reply(401, "{}");
          byte[] text = change.apply(reply.text()).getBytes(UTF_8);
          exchange.sendResponseHeaders(reply.status(), text.length);
          exchange.getResponseBody().write(text);
          exchange.close();
        });
    server.start();
  }

  String url(String host) {
    return "https://" + host + ":" + server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
