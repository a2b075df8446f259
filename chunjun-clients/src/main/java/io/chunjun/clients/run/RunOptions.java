package io.chunjun.clients.run;

import io.chunjun.clients.job.ErrorLimit;
import io.chunjun.core.connector.RateLimit;
import io.chunjun.core.option.Options;
import io.chunjun.restore.Intent;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How a run goes, from its job and its command line.
 *
 * @param name what {@code status} calls it
 * @param properties the values of {@link ConfProp}
 */
public record RunOptions(
    String name,
    int parallelism,
    Intent intent,
    @Nullable Path savepoint,
    RateLimit rate,
    ErrorLimit errors,
    Options properties) {}
