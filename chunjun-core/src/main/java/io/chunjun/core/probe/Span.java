package io.chunjun.core.probe;

import java.io.Serializable;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** The values of a whole-number column from one to another, both included. Null is an open end. */
public record Span(@Nullable BigInteger first, @Nullable BigInteger last) implements Serializable {}
