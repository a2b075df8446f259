import java.util.List;
import org.opensearch.common.logging.LogConfigurator;
import org.opensearch.common.settings.Settings;
import org.opensearch.env.Environment;
import org.opensearch.node.Node;
import org.opensearch.transport.Netty4Plugin;

/** One node, without the distribution's modules. Each argument is a setting, as NAME=VALUE. */
final class OpenSearchServer extends Node {
  private OpenSearchServer(Settings settings) {
    super(new Environment(settings, null), List.of(Netty4Plugin.class), true);
  }

  public static void main(String[] arguments) throws Exception {
    Settings.Builder settings = Settings.builder();
    for (String argument : arguments) {
      String[] parts = argument.split("=", 2);
      settings.put(parts[0], parts[1]);
    }
    LogConfigurator.configureWithoutConfig(settings.build());
    new OpenSearchServer(settings.build()).start();
    System.in.readAllBytes();
    Runtime.getRuntime().halt(0);
  }
}
