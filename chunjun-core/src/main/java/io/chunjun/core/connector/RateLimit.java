package io.chunjun.core.connector;

import java.io.Serializable;

/** The most rows and bytes for each second, for the whole job. 0 is no limit. */
public record RateLimit(long rows, long bytes) implements Serializable {
  public static final RateLimit NONE = new RateLimit(0, 0);
}
