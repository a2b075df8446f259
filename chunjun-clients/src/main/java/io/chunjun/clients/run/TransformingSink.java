package io.chunjun.clients.run;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.Journal;
import io.chunjun.core.connector.ReadBack;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.TargetState;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.flink.BatchSink;
import io.chunjun.core.transform.Steps;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A sink whose rows go through a job's transformers first. */
record TransformingSink(SinkSide sink, Steps steps) implements SinkSide {
  @Override
  public Plan plan(List<SourceTable> sources) {
    Plan plan = sink.plan(arriving(sources));
    if (!(plan.sink().apply(Journal.NONE) instanceof BatchSink)) {
      throw new RefusedException(
          "This writer cannot take a list of transformers. Use transformSql.");
    }
    return new Plan(
        plan.targets(),
        journal -> ((BatchSink) plan.sink().apply(journal)).after(steps),
        plan.mostWriters());
  }

  @Override
  public List<SourceTable> arriving(List<SourceTable> sources) {
    return steps.tables(sources, () -> widthsOrOwn(sources));
  }

  @Override
  public List<Column> columns() {
    return steps.before(sink.columns());
  }

  @Override
  public List<String> applyChanges() {
    throw new RefusedException("transformer: " + Steps.NOT_FOR_CHANGES);
  }

  @Override
  public List<Script> before() {
    return sink.before();
  }

  @Override
  public List<Script> after() {
    return sink.after();
  }

  @Override
  public boolean clearsTargets() {
    return sink.clearsTargets();
  }

  @Override
  public void checkSpares(Set<String> inputs) {
    sink.checkSpares(inputs);
  }

  @Override
  public Optional<TargetState> state() {
    return sink.state();
  }

  @Override
  public List<ReadBack> readBack() {
    return sink.readBack();
  }

  @Override
  public boolean printsRows() {
    return sink.printsRows();
  }

  @Override
  public void close() {
    sink.close();
  }

  /** A sink that tells no columns must get as many as are read. */
  private List<Integer> widthsOrOwn(List<SourceTable> sources) {
    try {
      return sink.widths(sources);
    } catch (RefusedException untold) {
      return sources.stream().map(source -> source.columns().size()).toList();
    }
  }
}
