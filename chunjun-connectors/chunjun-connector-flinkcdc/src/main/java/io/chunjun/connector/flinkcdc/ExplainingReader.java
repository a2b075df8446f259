package io.chunjun.connector.flinkcdc;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.OutageException;
import io.chunjun.core.flink.Availability;
import io.debezium.text.MultipleParsingExceptions;
import io.debezium.text.ParsingException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.table.data.RowData;

/** Puts a reader's failures into words, and tells the launcher which of them may pass. */
class ExplainingReader<S extends SourceSplit> implements SourceReader<RowData, S> {
  private static final int LONGEST_CAUSE = 300;

  private final SourceReader<RowData, S> reader;
  private final Origin origin;

  /** Something that may ask the server. */
  @FunctionalInterface
  interface Step {
    void run() throws SQLException;
  }

  ExplainingReader(SourceReader<RowData, S> reader, Origin origin) {
    this.reader = reader;
    this.origin = origin;
  }

  /** A failure that is not of the server's or Debezium's making stays as it is. */
  static RuntimeException explained(RuntimeException failure, Origin origin) {
    List<Throwable> causes = Throwables.getCausalChain(failure);
    if (causes.stream().anyMatch(JobFailedException.class::isInstance)) {
      return failure;
    }
    for (Throwable cause : causes) {
      String said = Ascii.truncate(Queries.firstLine(cause), LONGEST_CAUSE, "...");
      if (cause instanceof ParsingException || cause instanceof MultipleParsingExceptions) {
        return new JobFailedException(
            "Flink CDC does not understand a statement in the log, and would misread the rows after"
                + " it: "
                + said
                + "\n"
                + origin.instead(),
            failure);
      } else if (cause instanceof java.net.SocketException
          || cause instanceof java.io.EOFException
          || (cause instanceof SQLException e && Queries.isOutage(e))) {
        return new OutageException("The connection to " + origin + " is lost: " + said, failure);
      } else if (cause instanceof SQLException) {
        return new JobFailedException("Flink CDC cannot read " + origin + ": " + said, failure);
      }
    }
    return failure;
  }

  static void explaining(Origin origin, Step step) {
    try {
      step.run();
    } catch (SQLException e) {
      throw explained(new IllegalStateException(e), origin);
    } catch (RuntimeException e) {
      throw explained(e, origin);
    }
  }

  @Override
  public InputStatus pollNext(ReaderOutput<RowData> output) throws Exception {
    try {
      return reader.pollNext(output);
    } catch (RuntimeException e) {
      throw explained(e, origin);
    }
  }

  @Override
  public void start() {

    reader.start();
  }

  @Override
  public List<S> snapshotState(long checkpoint) {
    return reader.snapshotState(checkpoint);
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return Availability.of(reader);
  }

  @Override
  public void addSplits(List<S> splits) {

    explaining(() -> reader.addSplits(splits));
  }

  @Override
  public void notifyNoMoreSplits() {
    reader.notifyNoMoreSplits();
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    explaining(() -> reader.handleSourceEvents(event));
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) throws Exception {
    try {
      reader.notifyCheckpointComplete(checkpoint);
    } catch (RuntimeException e) {
      throw explained(e, origin);
    }
  }

  @Override
  public void notifyCheckpointAborted(long checkpoint) throws Exception {
    reader.notifyCheckpointAborted(checkpoint);
  }

  @Override
  public void pauseOrResumeSplits(Collection<String> pause, Collection<String> resume) {
    reader.pauseOrResumeSplits(pause, resume);
  }

  @Override
  public void close() throws Exception {
    reader.close();
  }

  final void explaining(Step step) {
    explaining(origin, step);
  }
}
