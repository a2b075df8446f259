package io.chunjun.clients.cli;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.clients.job.DataSource;
import io.chunjun.clients.sync.DatabaseUrl;
import io.chunjun.clients.sync.QueueSync;
import io.chunjun.core.connector.QueueUrl;
import io.chunjun.core.error.RefusedException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Data sources' names as the SOURCE or TARGET of a sync. */
record SyncEnds(Installation installation, JobFlags flags) {
  /** Every URL has a colon. */
  Optional<DataSource> named(String role, String text) {
    try {
      return text.matches("[^:/@]+")
          ? Optional.of(flags.dataSources(installation).named(text.strip()))
          : Optional.empty();
    } catch (RefusedException e) {
      throw new RefusedException(
          role
              + " is not a database URL, such as SCHEME://user:password@host:port/database or"
              + " SCHEME:path, so it must name a data source.\n"
              + e.getMessage(),
          e);
    }
  }

  Optional<QueueSync.Target> queue(DataSource source, @Nullable String fallback) {
    return QueueSync.Target.parse(
            requireNonNullElse(source.url(), ""),
            text -> text,
            source.password() == null ? fallback : source.password(),
            installation.connectors())
        .map(
            target -> {
              QueueUrl url = target.url();
              String user = source.username() == null ? url.user() : source.username();
              return new QueueSync.Target(
                  target.queue(),
                  new QueueUrl(url.scheme(), url.servers(), url.rest(), user, url.password()));
            });
  }

  /** A queue's options with those of its data source, as {@code --target-option} spells them. */
  Map<String, String> queueOptions(String text, QueueSync.Target to, Map<String, String> given) {
    Map<String, String> all = new HashMap<>();
    DatabaseUrl.ofOneEnd(
            named("TARGET", text).map(DataSource::options).orElse(Map.of()),
            to.queue().writerOptions(),
            to.queue().readerOptions())
        .forEach(
            (key, value) -> {
              if (value instanceof Map<?, ?> members) {
                members.forEach((name, member) -> all.put(key + "." + name, member.toString()));
              } else {
                all.put(key, value.toString());
              }
            });
    all.putAll(given);
    return all;
  }
}
