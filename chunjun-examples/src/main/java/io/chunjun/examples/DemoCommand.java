package io.chunjun.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.chunjun.clients.cli.Installation;
import io.chunjun.clients.cli.Main;
import io.chunjun.clients.cli.Subcommand;
import io.chunjun.clients.terminal.Terminal;
import io.chunjun.core.connector.Connector;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.plugin.Connectors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.ServiceLoader;
import picocli.CommandLine;

/** Generates a small shop in one SQLite file, and syncs it into another. */
@CommandLine.Command(
    name = "demo",
    description = "Sync a generated sample shop between two SQLite files.")
public final class DemoCommand implements Subcommand {
  @Override
  public int execute(Installation installation) {
    Path folder = installation.state().resolve("demo");
    Path shop = folder.resolve("shop.db");
    Path copy = folder.resolve("copy.db");
    try {
      Files.createDirectories(folder);
      for (String file : List.of("shop.db", "shop.db-journal", "copy.db", "copy.db-journal")) {
        Files.deleteIfExists(folder.resolve(file));
      }
      generate(installation.connectors(), shop);
    } catch (IOException | SQLException e) {
      throw new RefusedException(
          "Cannot make the sample shop in "
              + folder
              + " ("
              + e
              + "). Set CHUNJUN_STATE_DIR to a writable folder.",
          e);
    }
    Terminal terminal = installation.terminal();
    terminal.print(
        "Generated a sample shop. Copying it with:\n\n  bin/chunjun sync sqlite:"
            + shop
            + " sqlite:"
            + copy
            + "\n");
    int exit = Main.execute(installation, "sync", "sqlite:" + shop, "sqlite:" + copy);
    if (exit == DONE) {
      terminal.print(
          "\n"
              + "Now try your own databases:\n\n"
              + "  bin/chunjun sync mysql://user:password@host/shop"
              + " postgresql://user:password@host/shop");
    }
    return exit;
  }

  /** The driver is the one inside the SQLite connector's jar. */
  private static void generate(Connectors connectors, Path file) throws IOException, SQLException {
    Connector sqlite =
        connectors
            .named("sqlite")
            .orElseThrow(() -> new RefusedException("The demo needs the sqlite connector."));
    Driver driver =
        ServiceLoader.load(Driver.class, sqlite.getClass().getClassLoader())
            .findFirst()
            .orElseThrow();
    try (InputStream script = requireNonNull(DemoCommand.class.getResourceAsStream("shop.sql"));
        Connection connection = driver.connect("jdbc:sqlite:" + file, new Properties());
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(new String(script.readAllBytes(), UTF_8));
    }
  }
}
