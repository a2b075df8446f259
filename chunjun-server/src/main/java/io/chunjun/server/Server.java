package io.chunjun.server;

import io.chunjun.clients.cli.Installation;
import io.chunjun.core.error.RefusedException;
import io.chunjun.server.api.AddaxRoutes;
import io.chunjun.server.api.Http;
import io.chunjun.server.api.JobRoutes;
import io.chunjun.server.api.Route;
import io.chunjun.server.api.RunRoutes;
import io.chunjun.server.api.ServerRoutes;
import io.chunjun.server.api.SourceRoutes;
import io.chunjun.server.api.WizardRoutes;
import io.chunjun.server.store.Jobs;
import io.chunjun.server.store.Runs;
import io.chunjun.server.store.Sources;
import io.chunjun.server.store.Storage;
import io.chunjun.server.work.Catalogue;
import io.chunjun.server.work.Errands;
import io.chunjun.server.work.Launcher;
import io.chunjun.server.work.Metrics;
import io.chunjun.server.work.Schedules;
import io.chunjun.server.work.Supervisor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Puts the server together, and runs it until it is told to stop. */
final class Server {
  private static final String TOKEN_FILE = "token";
  private static final String KEY_FILE = "key";
  private static final int SHORTEST_PUBLIC_TOKEN = 16;

  private Server() {}

  static void serve(Installation installation, Home home, Settings settings) {
    try (FileChannel unused = home.tryLock().orElseThrow(() -> runningAlready(home))) {
      home.announce("");
      String token = installation.variable(Launcher.TOKEN).orElseGet(() -> home.secret(TOKEN_FILE));
      checkExposure(installation, settings, token);
      try (Storage storage =
          Storage.open(home.resolve("server.db"), isNew -> key(installation, home, isNew))) {
        serve(installation, home, settings, storage, token);
      }
    } catch (IOException e) {
      throw home.unusable(e);
    }
  }

  static RefusedException runningAlready(Home home) {
    return new RefusedException(
        "A server is running on "
            + home.folder()
            + " already. Stop it with \"chunjun server stop\", or give this one its own"
            + " CHUNJUN_STATE_DIR.");
  }

  static void greet(Installation installation, Home home, String address) {
    installation.terminal().print("The console is at " + address);
    if (installation.variable(Launcher.TOKEN).isEmpty()) {
      installation.terminal().print("Log in with the token in ", home.resolve(TOKEN_FILE));
    }
  }

  private static void serve(
      Installation installation, Home home, Settings settings, Storage storage, String token) {
    Sources sources = new Sources(storage);
    Jobs jobs = new Jobs(storage);
    Runs runs = new Runs(storage);
    Launcher launcher = new Launcher(installation, home, settings, sources);
    Errands errands = new Errands(launcher);
    Metrics metrics = new Metrics(settings, runs);
    try (Supervisor supervisor = new Supervisor(home, settings, runs, launcher, metrics);
        Schedules schedules = new Schedules(jobs, supervisor, metrics)) {
      Catalogue catalogue = new Catalogue(installation.connectorsFolder(), errands);
      List<Route> routes =
          Stream.of(
                  new AddaxRoutes(supervisor, runs, errands).routes(),
                  new SourceRoutes(sources, jobs, catalogue, errands).routes(),
                  new JobRoutes(jobs, runs, supervisor, schedules, catalogue, errands).routes(),
                  new RunRoutes(runs, jobs, supervisor, errands).routes(),
                  new WizardRoutes(sources, catalogue, errands).routes(),
                  new ServerRoutes(settings, catalogue, supervisor, metrics).routes())
              .flatMap(List::stream)
              .toList();
      // The port comes first, so that a server which cannot have it starts no job.
      try (Http http = new Http(settings, token, routes)) {
        supervisor.start();
        schedules.start();
        http.open();
        home.announce(http.address());
        greet(installation, home, http.address());
        installation.lifecycle().awaitStop();
        supervisor.beginClosing();
      }
    }
  }

  /** A new key for old data would only hide that the old one is lost. */
  private static String key(Installation installation, Home home, boolean isNew) {
    return installation
        .variable(Launcher.KEY)
        .or(() -> isNew ? Optional.of(home.secret(KEY_FILE)) : home.read(KEY_FILE))
        .orElseThrow(
            () ->
                new RefusedException(
                    "The key of the server's data is missing. Restore "
                        + home.resolve(KEY_FILE)
                        + ", or set "
                        + Launcher.KEY
                        + " as before."));
  }

  private static void checkExposure(Installation installation, Settings settings, String token) {
    if (!token.matches("[!-~]+")) {
      throw new RefusedException(
          "The token goes into a header, so it can have only ASCII signs and no space.");
    }
    try {
      if (InetAddress.getByName(settings.bind()).isLoopbackAddress()) {
        return;
      }
    } catch (UnknownHostException e) {
      throw new RefusedException(
          "--bind: " + settings.bind() + " is no address of this machine.", e);
    }
    if (token.length() < SHORTEST_PUBLIC_TOKEN) {
      throw new RefusedException(
          "Other machines could guess the token. Give it at least "
              + SHORTEST_PUBLIC_TOKEN
              + " characters.");
    }
    installation
        .terminal()
        .tell(
            "warning: The token is as good as a shell, and the server has no TLS. Put it behind a"
                + " proxy that has.");
  }
}
