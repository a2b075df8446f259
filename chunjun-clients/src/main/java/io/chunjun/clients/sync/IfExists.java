package io.chunjun.clients.sync;

/** What a sync does with a target table that has rows. */
public enum IfExists {
  FAIL,
  APPEND,
  UPSERT,
  REPLACE
}
