package io.chunjun.connector.stream;

import java.io.Serializable;

/** The rows numbered {@code first}, {@code first + stride} and so on. */
record Slice(long first, int stride, long rows) implements Serializable {}
