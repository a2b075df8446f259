package io.chunjun.clients.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ObjectArrays;
import io.chunjun.clients.job.DataSources;
import io.chunjun.core.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What the server tells a command on its standard input, so that no secret is in a file, among its
 * arguments or in its environment.
 *
 * @param job the text of the job that the arguments name, or empty
 * @param parameters a value for {@code -p}, or empty
 * @param dataSources the text of their file
 * @param secrets what that file finds in its environment
 * @param masked the values of parameters that no output may show
 */
public record Order(
    String job,
    String parameters,
    String dataSources,
    Map<String, String> secrets,
    List<String> masked) {
  /** Set for a process that is to read one. Its value tells that process from all others. */
  public static final String PROPERTY = "chunjun.order";

  /** The entry of an {@link Installation}'s environment that has the job. */
  static final String JOB = "the job";

  /** Nothing if it was cut off, as by the server's end. */
  static Optional<Order> read(InputStream in) {
    try {
      Json json = Json.parse(new String(in.readAllBytes(), UTF_8));
      return Optional.of(
          new Order(
              json.text("job"),
              json.text("parameters"),
              json.text("dataSources"),
              json.list("secrets", Json.class).stream()
                  .collect(
                      Collectors.toMap(
                          secret -> secret.text("name"), secret -> secret.text("value"))),
              json.list("masked", String.class)));
    } catch (IOException | IllegalArgumentException cutOff) {
      return Optional.empty();
    }
  }

  public byte[] bytes() {
    return new Json()
        .with("job", job)
        .with("parameters", parameters)
        .with("dataSources", dataSources)
        .with("masked", masked)
        .with(
            "secrets",
            secrets.entrySet().stream()
                .map(
                    secret ->
                        new Json().with("name", secret.getKey()).with("value", secret.getValue()))
                .toList())
        .toString()
        .getBytes(UTF_8);
  }

  String[] addTo(String... arguments) {
    return parameters.isEmpty()
        ? arguments
        : ObjectArrays.concat(arguments, "--params=" + parameters);
  }

  Map<String, String> addTo(Map<String, String> environment) {
    Map<String, String> all = new HashMap<>(environment);
    all.putAll(secrets);
    all.put(JOB, job);
    all.put(DataSources.HANDED_OVER, dataSources);
    return all;
  }

  @Override
  public String toString() {
    return "an order";
  }
}
