package io.chunjun.connector.documents.read;

import io.chunjun.connector.queue.format.Field;
import io.chunjun.connector.queue.format.Formats;
import io.chunjun.connector.queue.read.Fields;
import io.chunjun.connector.queue.read.ReadOptions;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.ReadOrder;
import io.chunjun.core.connector.ReadTask;
import io.chunjun.core.connector.Selection;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.SplitPlan;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.flink.SplitSource;
import io.chunjun.core.option.Options;
import io.chunjun.core.row.Event;
import java.util.List;
import org.apache.flink.api.connector.source.Source;

/** The reading half of a job. Its columns are the job's own, the writer's, or else a sample's. */
public final class DocumentSource implements SourceSide {
  private final Origin origin;
  private final Options options;
  private final List<String> key;
  private final JobContext context;
  private List<Field> fields;
  private DocumentReader.Others others = DocumentReader.Others.UNWANTED;

  public DocumentSource(Origin origin, Options options, Selection selection, JobContext context) {
    this.origin = origin;
    this.options = options;
    this.key = selection.key();
    this.context = context;
    Selection.Declared table = selection.declared();
    this.fields = table == null ? listed(options, context) : Field.declaredIn(table);
    origin.ask(Finder::test);
  }

  /** None if the job leaves them open. */
  public static List<Field> listed(Options options, JobContext context) {
    return Fields.of(ReadOptions.listed(options), Formats.Name.JSON, List.of(), context.zone());
  }

  @Override
  public void writtenTo(SinkSide sink) {
    List<Options> listed = ReadOptions.listed(options);
    fields = Fields.of(listed, Formats.Name.JSON, columnsOf(sink), context.zone());
    others = listed.isEmpty() ? DocumentReader.Others.WARNED_OF : DocumentReader.Others.UNWANTED;
  }

  @Override
  public List<SourceTable> tables() {
    if (fields.isEmpty()) {
      fields = Sample.columns(origin).stream().map(Field::open).toList();
      others = DocumentReader.Others.REJECTED;
    }
    return List.of(new SourceTable(origin.label(), Field.columns(fields), -1));
  }

  @Override
  public String identity(int table) {
    return origin.identity();
  }

  @Override
  public boolean readsByKey() {
    return origin.findsByKey();
  }

  @Override
  public List<SplitPlan> plan(int parallelism, List<ReadOrder> orders) {
    return List.of(new SplitPlan(origin.ask(finder -> finder.splits(parallelism)), true));
  }

  @Override
  public Source<Event, ?, ?> source(ReadTask task) {
    List<SourceTable> tables = tables();
    return SplitSource.of(tables, task, new DocumentReader.Factory(origin, fields, key, others));
  }

  private static List<Column> columnsOf(SinkSide sink) {
    try {
      return sink.columns();
    } catch (RefusedException untold) {
      return List.of();
    }
  }
}
