package io.chunjun.connector.postgresql;

import java.util.List;

/** Greenplum 6 and 7. */
public final class GreenplumConnector extends WarehouseConnector {
  @Override
  public String name() {
    return "greenplum";
  }

  @Override
  public List<String> aliases() {
    return List.of("gpdb");
  }

  @Override
  public String summary() {
    return "Greenplum (not run against a real server; PostgreSQL stands in)";
  }
}
