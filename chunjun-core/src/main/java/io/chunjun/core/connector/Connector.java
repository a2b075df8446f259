package io.chunjun.core.connector;

import io.chunjun.core.catalog.RawTypeConverter;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.Options;
import java.util.List;
import java.util.Optional;

/**
 * One system's source and sink pair, with its types and options. A connector's jar names its
 * implementations in {@code META-INF/services}. Nothing before {@code open...} touches the network.
 */
public interface Connector {
  /** The name in jobs, before {@code reader}, {@code writer}, {@code source} or {@code sink}. */
  String name();

  default List<String> aliases() {
    return List.of();
  }

  /** One line for {@code connectors}. */
  String summary();

  RawTypeConverter types();

  OptionSet readerOptions();

  OptionSet writerOptions();

  /** Finds what the declarations cannot express. The options have passed those already. */
  default void checkReader(Options options, Findings findings) {}

  default void checkWriter(Options options, Findings findings) {}

  /** Connects and looks up what the job reads, or refuses. */
  SourceSide openSource(Options options, JobContext context);

  /** Connects and looks up what the job writes, or refuses. It changes nothing yet. */
  SinkSide openSink(Options options, JobContext context);

  /** How to reach a whole database for {@code sync}, if this system has such a thing. */
  default Optional<DatabaseAccess> databases() {
    return Optional.empty();
  }
}
