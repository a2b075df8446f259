package io.chunjun.clients.planner;

import io.chunjun.core.error.Secrets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.InputFormatOperatorFactory;
import org.apache.flink.streaming.api.transformations.AbstractMultipleInputTransformation;
import org.apache.flink.streaming.api.transformations.LegacySourceTransformation;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.PhysicalTransformation;
import org.apache.flink.streaming.api.transformations.TwoInputTransformation;
import org.apache.flink.streaming.api.transformations.WithBoundedness;
import org.apache.flink.table.data.RowData;

/** A planned SQL job. */
public final class Operators {
  /** Projections and filters, and the test of a sink's NOT NULL and lengths. */
  private static final Set<String> ROW_BY_ROW = Set.of("Calc", "ConstraintEnforcer");

  private final List<Transformation<?>> sinks;
  private final Set<Transformation<?>> all = new LinkedHashSet<>();

  /**
   * Flink's own ids for state change with the parallelism, so each operator is named by its kind
   * and its place. Its texts, which can quote hints, are masked.
   */
  Operators(List<Transformation<?>> sinks) {
    this.sinks = sinks;
    sinks.forEach(this::collect);
    Map<String, Integer> met = new HashMap<>();
    for (Transformation<?> operator : all) {
      if (operator instanceof PhysicalTransformation && operator.getUid() == null) {
        String kind = kindOf(operator);
        operator.setUid(kind + " " + met.merge(kind, 1, Integer::sum));
      }
      operator.setName(Secrets.mask(operator.getName()));
      Optional.ofNullable(operator.getDescription())
          .map(Secrets::mask)
          .ifPresent(operator::setDescription);
    }
  }

  public boolean isEndless() {
    return all.stream()
        .anyMatch(
            operator ->
                operator instanceof WithBoundedness source
                    && source.getBoundedness() == Boundedness.CONTINUOUS_UNBOUNDED
                    && !readsInputFormat(operator));
  }

  /** Whether a row of the result can depend on other rows, as in a join, aggregate or window. */
  public boolean relatesRows() {
    return all.stream()
        .anyMatch(
            operator ->
                operator instanceof TwoInputTransformation
                    || operator instanceof AbstractMultipleInputTransformation
                    || (operator instanceof OneInputTransformation<?, ?> one
                        && one.getStateKeySelector() != null));
  }

  /**
   * The operators between two streams, to be put into another graph. Nothing unless each gives at
   * most one row for a row, at once, and whatever the others are.
   */
  public Optional<UnaryOperator<DataStream<RowData>>> rowByRow(
      DataStream<RowData> from, DataStream<RowData> to) {
    Deque<OneInputTransformation<RowData, RowData>> steps = new ArrayDeque<>();
    Transformation<?> operator = to.getTransformation();
    while (!operator.equals(from.getTransformation())) {
      if (!(operator instanceof OneInputTransformation<?, ?>)
          || !ROW_BY_ROW.contains(kindOf(operator))) {
        return Optional.empty();
      }
      @SuppressWarnings("unchecked") // The planner's operators take and give nothing else.
      OneInputTransformation<RowData, RowData> step =
          (OneInputTransformation<RowData, RowData>) operator;
      steps.addFirst(step);
      operator = step.getInputs().get(0);
    }
    return Optional.of(
        given -> {
          DataStream<RowData> rows = given;
          for (OneInputTransformation<RowData, RowData> step : steps) {
            OneInputTransformation<RowData, RowData> copy =
                new OneInputTransformation<>(
                    rows.getTransformation(),
                    step.getName(),
                    step.getOperatorFactory(),
                    step.getOutputType(),
                    rows.getParallelism());
            copy.setUid(step.getUid());
            rows = new DataStream<>(rows.getExecutionEnvironment(), copy);
          }
          return rows;
        });
  }

  public void addTo(StreamExecutionEnvironment environment) {
    sinks.forEach(environment::addOperator);
  }

  private static String kindOf(Transformation<?> operator) {
    return operator.getName().replaceFirst("(?s)[\\[(].*", "");
  }

  /** Such a source ends, though Flink calls it unbounded. VALUES is one. */
  private static boolean readsInputFormat(Transformation<?> operator) {
    return operator instanceof LegacySourceTransformation<?> legacy
        && legacy.getOperatorFactory() instanceof InputFormatOperatorFactory;
  }

  private void collect(Transformation<?> operator) {
    if (all.add(operator)) {
      operator.getInputs().forEach(this::collect);
    }
  }
}
