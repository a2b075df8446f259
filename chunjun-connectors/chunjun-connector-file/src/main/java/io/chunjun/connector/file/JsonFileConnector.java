package io.chunjun.connector.file;

/** Addax's plugin for local JSON files. */
public final class JsonFileConnector extends LocalFormatConnector {
  public JsonFileConnector() {
    super("jsonfile", "json");
  }
}
