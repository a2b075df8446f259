package io.chunjun.clients.cluster;

import io.chunjun.core.flink.EventType;
import io.chunjun.core.flink.ExportCounts;
import io.chunjun.core.row.Event;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * A Flink job.
 *
 * @param key that of its run, by which a later launcher finds it on a cluster
 * @param settings the user's, for Flink
 * @param jars those that it needs besides the product's own
 * @param checkpointing null for a job that takes no checkpoints
 */
public record Submission(
    String name,
    String key,
    Pipeline pipeline,
    Map<String, String> settings,
    List<Path> jars,
    @Nullable Checkpointing checkpointing) {
  /** Where checkpoints and savepoints go, how often, and which one to start from. */
  public record Checkpointing(String folder, Duration interval, @Nullable String restoreFrom) {}

  /**
   * The operators of a job.
   *
   * @param needs the settings that its guarantees rest on
   */
  public record Pipeline(
      Consumer<StreamExecutionEnvironment> operators, Map<String, String> needs) {
    /** Source and sink are chained in one task, so a split goes whole to one writer, uncopied. */
    public static Pipeline chain(Source<Event, ?, ?> source, Sink<Event> sink, int parallelism) {
      return chain(source, UnaryOperator.identity(), sink, parallelism);
    }

    /** The same with further operators in that task. */
    public static Pipeline chain(
        Source<Event, ?, ?> source,
        UnaryOperator<DataStream<Event>> between,
        Sink<Event> sink,
        int parallelism) {
      return new Pipeline(
          environment ->
              between
                  .apply(
                      environment
                          .setParallelism(parallelism)
                          .fromSource(
                              source, WatermarkStrategy.noWatermarks(), "read", new EventType())
                          .uid("read")
                          .map(new ExportCounts(), new EventType())
                          .name("count")
                          .uid("count"))
                  .sinkTo(sink)
                  .name("write")
                  .uid("write"),
          Map.of(
              // The launcher restarts the job, from the ledger.
              RestartStrategyOptions.RESTART_STRATEGY.key(), "none",
              PipelineOptions.OPERATOR_CHAINING.key(), "true",
              PipelineOptions.OBJECT_REUSE.key(), "true",
              ExecutionOptions.RUNTIME_MODE.key(), "STREAMING"));
    }
  }

  /** A job that nobody looks for later. */
  public static Submission of(String name, Pipeline pipeline) {
    return new Submission(name, "", pipeline, Map.of(), List.of(), null);
  }
}
