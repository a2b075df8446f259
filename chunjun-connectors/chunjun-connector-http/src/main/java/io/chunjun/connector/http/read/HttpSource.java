package io.chunjun.connector.http.read;

import io.chunjun.connector.queue.format.Field;
import io.chunjun.connector.queue.format.Format;
import io.chunjun.connector.queue.format.Keying;
import io.chunjun.connector.queue.read.Decoding;
import io.chunjun.connector.queue.read.Fields;
import io.chunjun.connector.queue.read.ReadOptions;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Names;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.ReadOrder;
import io.chunjun.core.connector.ReadTask;
import io.chunjun.core.connector.Selection;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.SplitPlan;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Suggestions;
import io.chunjun.core.flink.SplitSource;
import io.chunjun.core.option.Options;
import io.chunjun.core.probe.Coverage;
import io.chunjun.core.row.Event;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.connector.source.Source;
import org.jspecify.annotations.Nullable;

/** The reading half of a job. Its one split is all pages of all cycles, in their order. */
public final class HttpSource implements SourceSide {
  private final Options options;
  private final JobContext context;
  private final Requests requests;
  private final boolean isQuery;
  private List<Field> fields;

  /** The selection is null unless the rows go into a query. */
  public HttpSource(Options options, @Nullable Selection selection, JobContext context) {
    this.options = options;
    this.context = context;
    this.requests = SourceOptions.requests(options, context.zone());
    this.isQuery = selection != null;
    Selection.Declared table = selection == null ? null : selection.declared();
    this.fields =
        table == null || !ReadOptions.listed(options).isEmpty()
            ? fieldsFor(List.of())
            : table.columns().stream()
                .map(
                    column ->
                        new Field(
                            column, true, table.policy(), null, table.nested().get(column.name())))
                .toList();
    if (isQuery && fields.isEmpty()) {
      throw new RefusedException(
          options.path(ReadOptions.COLUMN)
              + ": a query needs the fields. List them, with their types.");
    }
    requests.site().reach();
  }

  static Decoding decoding(Format format, List<Field> fields) {
    return new Decoding(
        format, fields, null, Keying.NONE, Map.of(), Decoding.Effect.AS_IT_SAYS, List.of(), false);
  }

  @Override
  public void writtenTo(SinkSide sink) {
    fields = fieldsFor(sink.columns());
  }

  @Override
  public List<SourceTable> tables() {
    if (!fields.isEmpty()) {
      List<String> names = fields.stream().map(Field::name).toList();
      for (String name : SourceOptions.picks(options).paths().keySet()) {
        if (Names.match(name, names, own -> own).isEmpty()) {
          throw new RefusedException(
              options.path(SourceOptions.PATHS)
                  + ": \""
                  + name
                  + "\" is no column. "
                  + Suggestions.offer(name, names));
        }
      }
      SourceOptions.format(options).decoder(fields);
    }
    return List.of(new SourceTable(requests.site().label(), Field.columns(fields), -1));
  }

  @Override
  public String identity(int table) {
    return requests.site().label();
  }

  @Override
  public Coverage coverage(int table) {
    return Coverage.opaque(options.canonical());
  }

  /** An endless job's place never expires. A query has its own in its checkpoints. */
  @Override
  public Optional<Following> following() {
    return isEndless() && !isQuery
        ? Optional.of(new Following("request", requests.template() + " " + requests.paging()))
        : Optional.empty();
  }

  @Override
  public boolean isEndless() {
    return requests.cycles().isEndless();
  }

  @Override
  public List<SplitPlan> plan(int parallelism, List<ReadOrder> orders) {
    return List.of(SplitPlan.WHOLE);
  }

  @Override
  public Source<Event, ?, ?> source(ReadTask task) {
    Items.Picks picks = SourceOptions.picks(options);
    boolean wantsAll =
        !isQuery
            && ReadOptions.listed(options).isEmpty()
            && picks.paths().isEmpty()
            && picks.kept().isEmpty();
    return SplitSource.of(
        tables(),
        task,
        new PageReader.Factory(
            requests, picks, decoding(SourceOptions.format(options), fields), wantsAll));
  }

  private List<Field> fieldsFor(List<Column> target) {
    return Fields.of(
        ReadOptions.listed(options), SourceOptions.formatName(options), target, context.zone());
  }
}
