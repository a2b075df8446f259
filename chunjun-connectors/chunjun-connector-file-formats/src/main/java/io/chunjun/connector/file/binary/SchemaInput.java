package io.chunjun.connector.file.binary;

import io.chunjun.connector.file.format.InputFormat;

/** Reads files that name their columns and their types. */
public interface SchemaInput extends InputFormat {
  @Override
  default Naming naming() {
    return Naming.FIXED;
  }

  @Override
  default boolean hasTypes() {
    return true;
  }

  @Override
  default String unit() {
    return "record";
  }
}
