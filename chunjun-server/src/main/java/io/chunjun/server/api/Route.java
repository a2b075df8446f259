package io.chunjun.server.api;

import io.javalin.http.HandlerType;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * One call of the API. The OpenAPI document is made of these.
 *
 * @param query the names of its query's parameters
 * @param body the type of the request's body: a record, {@code String} or {@code Void}
 * @param reply the same for the answer
 */
public record Route(
    HandlerType method,
    String path,
    String summary,
    List<String> query,
    Class<?> body,
    Class<?> reply,
    Function<Call, ?> handler) {
  static <R> Route get(String path, String summary, Class<R> reply, Function<Call, R> handler) {
    return new Route(HandlerType.GET, path, summary, List.of(), Void.class, reply, handler);
  }

  static <B, R> Route post(
      String path, String summary, Class<B> body, Class<R> reply, BiFunction<Call, B, R> handler) {
    return withBody(HandlerType.POST, path, summary, body, reply, handler);
  }

  static <R> Route post(String path, String summary, Class<R> reply, Function<Call, R> handler) {
    return new Route(HandlerType.POST, path, summary, List.of(), Void.class, reply, handler);
  }

  static <B, R> Route put(
      String path, String summary, Class<B> body, Class<R> reply, BiFunction<Call, B, R> handler) {
    return withBody(HandlerType.PUT, path, summary, body, reply, handler);
  }

  static Route delete(String path, String summary, Function<Call, Done> handler) {
    return new Route(HandlerType.DELETE, path, summary, List.of(), Void.class, Done.class, handler);
  }

  Route with(String... parameters) {
    return new Route(method, path, summary, List.of(parameters), body, reply, handler);
  }

  private static <B, R> Route withBody(
      HandlerType method,
      String path,
      String summary,
      Class<B> body,
      Class<R> reply,
      BiFunction<Call, B, R> handler) {
    return new Route(
        method,
        path,
        summary,
        List.of(),
        body,
        reply,
        call -> handler.apply(call, call.body(body)));
  }

  /** The answer of a call that has only a sentence to say. */
  public record Done(String result) {}
}
