package io.chunjun.core.catalog;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A table's exact name, unquoted. Without a schema it is in the connection's default one. */
public record TableName(@Nullable String schema, String name) implements Serializable {

  public static TableName of(String name) {
    return new TableName(null, name);
  }

  @Override
  public String toString() {
    return schema == null ? name : schema + "." + name;
  }
}
