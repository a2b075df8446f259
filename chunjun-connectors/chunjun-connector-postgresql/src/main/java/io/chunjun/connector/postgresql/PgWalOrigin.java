package io.chunjun.connector.postgresql;

import io.chunjun.core.connector.DatabaseAccess;
import io.chunjun.core.logrows.LogOrigin;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The database of a pgwal job. */
record PgWalOrigin(
    String url, @Nullable String user, @Nullable String password, Map<String, Object> settings)
    implements LogOrigin {
  @Override
  public DatabaseAccess access() {
    return new PostgresConnector();
  }

  @Override
  public DatabaseAccess.Address address() {
    return new DatabaseAccess.Address(url, user, password);
  }

  @Override
  public String toString() {
    return address().toString();
  }
}
