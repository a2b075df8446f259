package io.chunjun.clients.job;

import io.chunjun.clients.sync.DatabaseUrl;
import io.chunjun.core.connector.Connector;
import io.chunjun.core.connector.DatabaseAccess;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.plugin.Connectors;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A named data source, with its secrets read.
 *
 * @param place its file, line and name, for messages
 */
public record DataSource(
    String name,
    String place,
    @Nullable String type,
    @Nullable String url,
    @Nullable String username,
    @Nullable String password,
    Map<String, Object> options) {

  /** As a side of a sync. {@code fallback} is the password if it has none. */
  public DatabaseUrl database(@Nullable String fallback, Connectors connectors) {
    if (url == null) {
      throw new RefusedException(place + ": needs a url in order to be used as a database.");
    }
    DatabaseUrl parsed =
        DatabaseUrl.parse(
            place + ".url", url, text -> text, password == null ? fallback : password, connectors);
    DatabaseAccess.Address address = parsed.address();
    if ((username != null && address.user() != null && !username.equals(address.user()))
        || (password != null && !password.equals(address.password()))) {
      throw new RefusedException(place + ": has one login in its url and another beside it.");
    }
    return new DatabaseUrl(
        declared(connectors).filter(c -> c.databases().isPresent()).orElse(parsed.connector()),
        new DatabaseAccess.Address(
            address.url(), username == null ? address.user() : username, address.password()),
        options);
  }

  /** Its type or, without one, the connector of its URL. */
  public Connector connector(Connectors connectors) {
    return declared(connectors).orElseGet(() -> database(null, connectors).connector());
  }

  private Optional<Connector> declared(Connectors connectors) {
    return Optional.ofNullable(type)
        .map(
            given ->
                connectors
                    .named(given.strip())
                    .orElseThrow(
                        () ->
                            new RefusedException(
                                place + ".type: is no connector. See \"chunjun connectors\".")));
  }

  @Override
  public String toString() {
    return name;
  }
}
