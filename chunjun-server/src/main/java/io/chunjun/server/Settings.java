package io.chunjun.server;

import io.chunjun.clients.plugins.Repository;
import java.util.List;
import java.util.Optional;

/**
 * What the server was started with.
 *
 * @param cluster the arguments that send a job to the Flink cluster; none if there is no cluster
 */
public record Settings(
    String bind,
    int port,
    int parallel,
    String jobMemory,
    int keptRuns,
    Optional<Repository> repository,
    List<String> cluster) {}
