package io.chunjun.connector.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import redis.clients.jedis.Connection;

/** A command's name and arguments, which are boxed values. */
record Command(String name, List<Object> arguments) {
  static Command of(String name, Object... arguments) {
    return new Command(name, List.of(arguments));
  }

  void sendOn(Connection connection) {
    byte[][] bytes = new byte[arguments.size()][];
    Arrays.setAll(bytes, i -> Values.bytes(arguments.get(i)));
    connection.sendCommand(() -> name.getBytes(UTF_8), bytes);
  }
}
