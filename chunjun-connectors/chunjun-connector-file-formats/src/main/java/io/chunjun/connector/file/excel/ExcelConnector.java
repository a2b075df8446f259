package io.chunjun.connector.file.excel;

import io.chunjun.connector.file.LocalFormatConnector;

/** Addax's plugin for local workbooks. */
public final class ExcelConnector extends LocalFormatConnector {
  public ExcelConnector() {
    super("excel", "excel");
  }
}
