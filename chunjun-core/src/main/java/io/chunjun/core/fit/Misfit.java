package io.chunjun.core.fit;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Stands in a cell for a value that its target column cannot hold. */
public record Misfit(@Nullable Object value, String cause) implements Serializable {}
