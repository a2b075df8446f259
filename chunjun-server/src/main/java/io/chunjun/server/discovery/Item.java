package io.chunjun.server.discovery;

import io.chunjun.core.error.Secrets;

/** One line of a check or of a connection test. Its level is passed, warned or failed. */
public record Item(String level, String topic, String text) {
  static Item passed(String topic, String text) {
    return new Item("passed", topic, Secrets.mask(text));
  }

  static Item failed(String topic, String text) {
    return new Item("failed", topic, Secrets.mask(text));
  }
}
