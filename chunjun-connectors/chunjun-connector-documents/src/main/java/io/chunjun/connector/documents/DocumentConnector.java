package io.chunjun.connector.documents;

import io.chunjun.connector.documents.read.DocumentSource;
import io.chunjun.connector.documents.read.Origin;
import io.chunjun.connector.documents.write.Destination;
import io.chunjun.connector.documents.write.DocumentSink;
import io.chunjun.connector.documents.write.WrittenColumns;
import io.chunjun.connector.queue.read.MessageTypes;
import io.chunjun.connector.queue.read.ReadOptions;
import io.chunjun.core.catalog.RawTypeConverter;
import io.chunjun.core.connector.Connector;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.Selection;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.Store;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.Options;
import java.util.List;
import java.util.Set;

/**
 * A connector for a store of documents: sets of named fields under a key, with no transaction over
 * several. A subclass finds and writes them. Columns, types, changes, bad rows, lookups and the
 * ledger are the same for all.
 */
public abstract class DocumentConnector implements Connector {
  protected abstract OptionSet ownReaderOptions();

  protected abstract OptionSet ownWriterOptions();

  /** It touches no network. */
  protected abstract Origin origin(Options options);

  /** Reaches the system, or refuses. It changes nothing yet. */
  protected abstract Destination destination(Options options, JobContext context);

  protected abstract void checkOwnReader(Options options, Findings findings);

  protected abstract void checkOwnWriter(Options options, Findings findings);

  /** Those that {@link #types} knows. */
  protected Set<String> typeNames() {
    return MessageTypes.names();
  }

  @Override
  public RawTypeConverter types() {
    return new MessageTypes();
  }

  @Override
  public final OptionSet readerOptions() {
    return ownReaderOptions().and(ReadOptions.COLUMN);
  }

  @Override
  public final OptionSet writerOptions() {
    return ownWriterOptions().and(WrittenColumns.COLUMN).and(FitPolicy.OPTIONS);
  }

  @Override
  public final void checkReader(Options options, Findings findings) {
    ReadOptions.check(options, typeNames(), findings);
    checkOwnReader(options, findings);
  }

  @Override
  public final void checkWriter(Options options, Findings findings) {
    WrittenColumns.check(options, typeNames(), findings);
    checkOwnWriter(options, findings);
  }

  @Override
  public final SourceSide openSource(Options options, JobContext context) {
    return openScan(options, Selection.ALL, context);
  }

  @Override
  public final SourceSide openScan(Options options, Selection selection, JobContext context) {
    return new DocumentSource(origin(options), options, types(), selection, context);
  }

  @Override
  public final SinkSide openSink(Options options, JobContext context) {
    return new DocumentSink(destination(options, context), options, types(), context);
  }

  @Override
  public final Store inspectReader(Options options, JobContext context) {
    return new DocumentStore(
        name(), origin(options), DocumentSource.fields(options, types(), List.of(), context));
  }
}
