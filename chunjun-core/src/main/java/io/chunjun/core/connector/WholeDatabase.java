package io.chunjun.core.connector;

import io.chunjun.core.option.Options;
import org.jspecify.annotations.Nullable;

/**
 * A job's writer that takes every table of a log.
 *
 * @param options for {@link DatabaseAccess#openTarget}
 * @param schema the one that the job names, if any
 * @param appliesDdl whether the writer asks for the log's schema changes
 */
public record WholeDatabase(
    DatabaseAccess access,
    DatabaseAccess.Address address,
    Options options,
    @Nullable String schema,
    WriteMode mode,
    boolean appliesDdl) {}
