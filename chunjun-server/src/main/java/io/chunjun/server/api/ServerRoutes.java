package io.chunjun.server.api;

import io.chunjun.clients.plugins.Index;
import io.chunjun.clients.plugins.Repository;
import io.chunjun.server.Refusal;
import io.chunjun.server.Settings;
import io.chunjun.server.discovery.Forms;
import io.chunjun.server.work.Catalogue;
import io.chunjun.server.work.Metrics;
import io.chunjun.server.work.Supervisor;
import java.time.ZoneId;
import java.util.List;

/** The calls about the server itself and its connectors. */
public record ServerRoutes(
    Settings settings, Catalogue catalogue, Supervisor supervisor, Metrics metrics) {
  /** {@code repository} is empty if it has none. */
  public record About(
      String version, int running, int parallel, boolean cluster, String repository, String zone) {}

  public List<Route> routes() {
    return List.of(
        Route.get(
            "/api/server",
            "The server's settings and load",
            About.class,
            call ->
                new About(
                    version(),
                    supervisor.running(),
                    settings.parallel(),
                    !settings.cluster().isEmpty(),
                    settings.repository().map(Repository::toString).orElse(""),
                    ZoneId.systemDefault().getId())),
        Route.get("/metrics", "Metrics, for Prometheus", String.class, call -> metrics.text()),
        Route.get(
            "/api/connectors",
            "List the installed connectors, with their options",
            Forms.Installed.class,
            call -> catalogue.installed()),
        Route.get(
            "/api/repository",
            "List what the plugin repository has",
            Index.class,
            call -> repository().index()),
        Route.post(
            "/api/connectors/{name}/install",
            "Install a connector's jar from the plugin repository",
            Index.Entry.class,
            call -> repository().install(call.name(), catalogue.folder())));
  }

  static String version() {
    return Index.ownVersion();
  }

  private Repository repository() {
    return settings
        .repository()
        .orElseThrow(
            () ->
                new Refusal(
                    Refusal.NOT_FOUND,
                    "The server has no plugin repository. Start it with --repository."));
  }
}
