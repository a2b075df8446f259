package io.chunjun.clients.verify;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.Condition;
import io.chunjun.core.connector.ReadTask;
import io.chunjun.core.connector.SplitReader;
import io.chunjun.core.fit.Coercion;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.fit.MisfitException;
import io.chunjun.core.fit.Rejection;
import io.chunjun.core.fit.RowFitter;
import io.chunjun.core.probe.Probe;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.Lane;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.transform.Steps;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Trait;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One task's connections to both sides. It gives a source's rows as the job would write them, and a
 * target's in the same columns.
 */
final class Readers implements AutoCloseable {
  private final Inputs inputs;
  private final Steps.Running steps;
  private final Map<Boolean, SplitReader> readers = new ConcurrentHashMap<>();
  private final Map<Boolean, Probe> probes = new ConcurrentHashMap<>();

  /**
   * Some rows of one side.
   *
   * @param unread what the job could not have made a row of
   */
  record Chunk(RowBatch rows, List<Rejection> unread) {}

  Readers(Inputs inputs) {
    this.inputs = inputs;
    this.steps = inputs.steps().open();
  }

  Inputs inputs() {
    return inputs;
  }

  Probe probe(Inputs.Member member) {
    return probes.computeIfAbsent(
        member.isSource(),
        absent -> requireNonNull(inputs.sideOf(member).probes()).unpack().open());
  }

  /** It must be read to its end. */
  Iterator<Chunk> read(Inputs.Member member, String split) {
    SplitReader reader = reader(member);
    reader.open(new ReadTask.Assignment(new Lane(member.table(), 0), split, null), Map.of());
    return chunks(member, reader);
  }

  /** At least the rows that meet a condition, as they are now. */
  Iterator<Chunk> read(Inputs.Member member, Condition condition) {
    SplitReader reader = reader(member);
    reader.openMatching(member.table(), condition);
    return chunks(member, reader);
  }

  /** It connects again when it is next asked. */
  @Override
  public void close() {
    readers.values().forEach(SplitReader::close);
    readers.clear();
    probes.values().forEach(Probe::close);
    probes.clear();
  }

  private SplitReader reader(Inputs.Member member) {
    return readers.computeIfAbsent(
        member.isSource(), absent -> inputs.sideOf(member).readers().unpack().openReader());
  }

  private Iterator<Chunk> chunks(Inputs.Member member, SplitReader reader) {
    List<Column> columns = inputs.sideOf(member).tables().get(member.table()).columns();
    Comparison comparison = inputs.comparisons().get(member.comparison());
    Function<SplitReader.Part, List<Chunk>> shaping =
        member.isSource() ? asWritten(comparison) : asStored(member, comparison);
    return Iterators.concat(
        new AbstractIterator<Iterator<Chunk>>() {
          private @Nullable RowBatch next = RowBatch.of(columns);

          @Override
          protected @Nullable Iterator<Chunk> computeNext() {
            RowBatch batch = next;
            if (batch == null) {
              return endOfData();
            }
            next = reader.fill(batch) ? batch.next() : null;
            List<Chunk> chunks = new ArrayList<>();
            (batch.size() > 0 ? List.of(new SplitReader.Part(columns, batch)) : reader.takeParts())
                .forEach(part -> chunks.addAll(shaping.apply(part)));
            chunks.addAll(unread(comparison, reader.takeUnread()));
            return chunks.iterator();
          }
        });
  }

  private Function<SplitReader.Part, List<Chunk>> asWritten(Comparison comparison) {
    List<Column> listed = comparison.written().listed();
    Map<List<Column>, RowFitter> fitters = new HashMap<>();
    return given -> {
      Steps.Result result =
          inputs.steps().isEmpty()
              ? new Steps.Result(List.of(given), 0, List.of())
              : steps.apply(given.columns(), listed, given.rows());
      List<Chunk> chunks = new ArrayList<>(unread(comparison, result.rejected()));
      for (SplitReader.Part part : result.parts()) {
        RowFitter fitter =
            fitters.computeIfAbsent(
                part.columns(),
                columns -> {
                  RowFitter.check(comparison.label(), columns, listed, inputs.policy());
                  return new RowFitter(comparison.label(), columns, listed, inputs.policy());
                });
        chunks.add(new Chunk(fitter.fitOrMark(part.rows()), List.of()));
      }
      return chunks;
    };
  }

  private Function<SplitReader.Part, List<Chunk>> asStored(
      Inputs.Member member, Comparison comparison) {
    int[] positions =
        IntStream.range(0, comparison.columns().size())
            .map(column -> inputs.columnIn(member, column))
            .toArray();
    return part ->
        List.of(
            new Chunk(
                part.rows()
                    .withColumns(
                        IntStream.range(0, positions.length)
                            .mapToObj(
                                column ->
                                    comparison.forms().get(column) == Fingerprints.Form.STORAGE
                                        ? typed(
                                            part.rows().column(positions[column]),
                                            comparison.columns().get(column))
                                        : part.rows().column(positions[column]))
                            .toList()),
                List.of()));
  }

  /** A time that comes back as text counts as the time that it spells. */
  private static ColumnVector typed(ColumnVector cells, Column column) {
    if (!(cells.hasSpecials() || cells.type().has(Trait.UNTYPED))
        || column.type().kind() == Kind.TEXT) {
      return cells;
    }
    Coercion coercion =
        new Coercion(cells.type(), column.type(), FitPolicy.exactIn(ZoneOffset.UTC));
    ColumnVector typed = new ColumnVector(column.type(), cells.size(), 0);
    for (int row = 0; row < cells.size(); row++) {
      Object value = cells.get(row);
      try {
        typed.add(value == null ? null : coercion.apply(value));
      } catch (MisfitException e) {
        typed.add(value);
      }
    }
    return typed;
  }

  private static List<Chunk> unread(Comparison comparison, List<Rejection> rejections) {
    return rejections.isEmpty()
        ? List.of()
        : List.of(new Chunk(RowBatch.of(comparison.columns()), rejections));
  }
}
