package io.chunjun.connector.jdbc.read;

import io.chunjun.connector.jdbc.dialect.Dialect;
import io.chunjun.connector.jdbc.dialect.Endpoint;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.option.Options;

/**
 * The database whose log a job follows.
 *
 * @param name of the job: lower-case letters, digits and underscores, at most 40
 * @param options a sync's source options
 */
public record LogSource(
    Dialect dialect, Endpoint endpoint, String name, Options options, JobContext context) {}
