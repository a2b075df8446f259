package io.chunjun.connector.file.binary;

import io.chunjun.connector.file.format.OutputFormat;
import io.chunjun.core.catalog.Column;
import java.util.List;

/** The writing of a format whose files have their own names and types. */
public interface SchemaOutput extends OutputFormat {
  @Override
  default Column holding(Column source) {
    return Holding.of(source, 6);
  }

  @Override
  default void check(List<Column> columns) {
    Holding.checkNames(columns);
  }
}
