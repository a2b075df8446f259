package io.chunjun.clients.verify;

import io.chunjun.core.connector.RateLimit;
import io.chunjun.core.connector.ReadOrder;
import io.chunjun.core.connector.ReadTask;
import io.chunjun.core.connector.ReaderFactory;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.flink.SplitSource;
import io.chunjun.core.plugin.Packed;
import io.chunjun.core.probe.Coverage;
import io.chunjun.core.probe.Probes;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The tables of a source or a target, as a task reaches them.
 *
 * @param probes null unless its database can be asked about rows
 */
record Side(
    List<SourceTable> tables,
    List<Coverage> coverage,
    Packed<ReaderFactory> readers,
    @Nullable Packed<Probes> probes)
    implements Serializable {
  /** No snapshot is shared: it would hold DDL up, and a row that moves only becomes a suspect. */
  static Side of(SourceSide source) {
    List<SourceTable> tables = source.tables();
    ReadTask task =
        new ReadTask(
            "",
            Collections.nCopies(tables.size(), ReadOrder.ANY),
            List.of(),
            RateLimit.NONE,
            false);
    if (!(source.source(task) instanceof SplitSource splits)) {
      throw new RefusedException(
          "The job's reader has a Flink source of its own, which verify cannot read in parts.");
    }
    return new Side(
        tables,
        IntStream.range(0, tables.size()).mapToObj(source::coverage).toList(),
        splits.readers(),
        source.probes().map(Packed::of).orElse(null));
  }
}
