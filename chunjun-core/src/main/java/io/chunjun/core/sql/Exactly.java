package io.chunjun.core.sql;

import static java.util.Objects.requireNonNull;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.fit.Coercion;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.fit.MisfitException;
import io.chunjun.core.fit.Rejection;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.inference.StaticArgument;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the cast by which Flink fits a query to its sink, which would round, cut or give
 * NULL.
 */
public final class Exactly extends ScalarFunction {
  private static final long serialVersionUID = 1L;

  private final String table;
  private final Column source;
  private final Column target;
  private final DataType from;
  private final DataType to;
  private final FitPolicy policy;
  private final RowCodec in;
  private final RowCodec out;

  private Exactly(
      String table,
      Column source,
      Column target,
      LogicalType from,
      LogicalType to,
      FitPolicy policy) {
    this.table = table;
    this.source = source;
    this.target = target;
    this.from = internal(from);
    this.to = internal(to.copy(from.isNullable()));
    this.policy = policy;
    this.in = new RowCodec(List.of(from));
    this.out = new RowCodec(List.of(to));
  }

  /** Nothing if the cast changes no value. */
  public static Optional<Exactly> instead(
      String table, String column, LogicalType from, LogicalType to, FitPolicy policy) {
    Optional<Column> source = FlinkTypes.column(column, from);
    Optional<Column> target = FlinkTypes.column(column, to);
    return source.isPresent()
            && target.isPresent()
            && canChange(source.get().type(), target.get().type(), policy)
        ? Optional.of(new Exactly(table, source.get(), target.get(), from, to, policy))
        : Optional.empty();
  }

  public @Nullable Object eval(@Nullable Object value) {
    if (value == null) {
      return null;
    }
    ValueType type = target.type();
    if (value instanceof StringData text && text.toBytes().length <= type.size()) {
      return value;
    }
    if (value instanceof DecimalData number && type.kind() == Kind.DECIMAL) {
      DecimalData same =
          DecimalData.fromBigDecimal(number.toBigDecimal(), (int) type.size(), type.scale());
      if (same != null && same.compareTo(number) == 0) {
        return same;
      }
    }
    return coerced(value);
  }

  private @Nullable Object coerced(Object value) {
    RowBatch given = RowBatch.of(List.of(source));
    in.add(GenericRowData.of(value), given);
    RowBatch fitted = RowBatch.of(List.of(target));
    try {
      fitted
          .column(0)
          .add(
              new Coercion(source.type(), target.type(), policy)
                  .apply(requireNonNull(given.column(0).get(0))));
    } catch (MisfitException e) {
      List<Rejection.Cell> cell = Rejection.cells(List.of(target), given, 0);
      String cause = "it does not fit " + target.raw().declaration() + ": " + e.getMessage();
      throw new JobFailedException(
          new Rejection(table, cell, cause, cell, false)
              .describe(
                  "Table "
                      + table
                      + " is declared too narrow for a row. Widen the type, or CAST in the query."),
          e);
    }
    return out.row(fitted, 0).getField(0);
  }

  @Override
  public TypeInference getTypeInference(DataTypeFactory types) {
    return TypeInference.newBuilder()
        .staticArguments(StaticArgument.scalar("value", from, false))
        .outputTypeStrategy(call -> Optional.of(to))
        .build();
  }

  private static boolean canChange(ValueType from, ValueType to, FitPolicy policy) {
    Kind kind = from.kind();
    return switch (to.kind()) {
      case TEXT, BYTES ->
          kind == to.kind() && to.size() > 0 && (from.size() == 0 || from.size() > to.size());
      case DECIMAL ->
          kind.isNumber()
              && (kind != Kind.DECIMAL
                  || from.scale() > to.scale()
                  || from.size() - from.scale() > to.size() - to.scale());
      case INTEGER -> kind == Kind.DECIMAL;
      case FLOAT, DOUBLE -> kind == Kind.DECIMAL || kind == Kind.INTEGER;
      case DATE, TIME -> kind == Kind.TIMESTAMP && !policy.round();
      case TIMESTAMP, INSTANT ->
          ((kind == Kind.TIMESTAMP || kind == Kind.INSTANT) && from.scale() > to.scale())
              || (kind == Kind.TIMESTAMP && to.kind() == Kind.INSTANT && shifts(policy.zone()));

      default -> false;
    };
  }

  /** Such a zone has wall-clock times that are no instant, or two. */
  private static boolean shifts(@Nullable ZoneId zone) {
    return zone == null || !zone.getRules().isFixedOffset();
  }

  private static DataType internal(LogicalType type) {
    return DataTypes.of(type).toInternal();
  }
}
