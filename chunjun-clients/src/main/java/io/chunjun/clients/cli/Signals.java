package io.chunjun.clients.cli;

import java.lang.reflect.Proxy;
import java.util.List;

/**
 * Catches Ctrl-C and SIGTERM. A shutdown hook would not do: Flink's own hooks run beside it, and
 * take the cluster down under the savepoint.
 */
final class Signals {
  private Signals() {}

  /**
   * The JDK's only API for this is in jdk.unsupported, which the compiler does not link against.
   */
  static void onStop(Runnable action) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      Object proxy =
          Proxy.newProxyInstance(
              Signals.class.getClassLoader(),
              new Class<?>[] {handler},
              (self, method, arguments) -> {
                action.run();
                return null;
              });
      for (String name : List.of("INT", "TERM")) {
        signal
            .getMethod("handle", signal, handler)
            .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This Java cannot catch signals", e);
    }
  }
}
