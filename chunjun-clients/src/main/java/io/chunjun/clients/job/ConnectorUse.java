package io.chunjun.clients.job;

import io.chunjun.core.connector.Connector;
import io.chunjun.core.connector.Declaration;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.Store;
import io.chunjun.core.option.Options;
import org.jspecify.annotations.Nullable;

/**
 * A connector at one end of a job, with its checked options.
 *
 * @param declared for a SQL job's writer, its table
 */
public record ConnectorUse(
    Role role, Connector connector, Options options, @Nullable Declaration declared) {
  public Store inspect(JobContext context) {
    return role == Role.READER
        ? connector.inspectReader(options, context)
        : connector.inspectWriter(options, context);
  }
}
