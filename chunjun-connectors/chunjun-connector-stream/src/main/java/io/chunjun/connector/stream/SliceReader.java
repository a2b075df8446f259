package io.chunjun.connector.stream;

import io.chunjun.core.connector.ReaderFactory;
import io.chunjun.core.connector.SplitReader;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.row.RowBatch;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Generates slices. A slice's random values are the same in every run. */
final class SliceReader implements SplitReader<Slice> {
  private static final double NANOS_PER_SECOND = 1e9;

  /** {@code rate} is in rows for each second; 0 for no limit. */
  record Factory(List<Generator> generators, double rate) implements ReaderFactory<Slice> {
    @Override
    public SplitReader<Slice> openReader() {
      return new SliceReader(this);
    }
  }

  private final Factory job;
  private final CountDownLatch closed = new CountDownLatch(1);
  private Slice slice = new Slice(0, 1, 0);
  private SplittableRandom random = new SplittableRandom(0);
  private long made;
  private long startNanos;

  private SliceReader(Factory job) {
    this.job = job;
  }

  @Override
  public void open(Slice split, Map<String, String> view) {
    slice = split;
    random = new SplittableRandom(split.first());
    made = 0;
    startNanos = System.nanoTime();
  }

  @Override
  public boolean fill(RowBatch batch) {
    awaitNextRow();
    do {
      long row = slice.first() + made++ * slice.stride();
      for (int i = 0; i < batch.width(); i++) {
        batch.column(i).add(job.generators.get(i).next(row, random));
      }
      batch.endRow();
    } while (made < slice.rows() && !batch.isFull() && nanosUntilNextRow() <= 0);
    return made < slice.rows();
  }

  @Override
  public void close() {
    closed.countDown();
  }

  private long nanosUntilNextRow() {
    return job.rate == 0
        ? 0
        : (long) (made * NANOS_PER_SECOND / job.rate) - (System.nanoTime() - startNanos);
  }

  private void awaitNextRow() {
    try {
      if (closed.await(nanosUntilNextRow(), TimeUnit.NANOSECONDS)) {
        throw new JobFailedException("The reader was closed.");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new JobFailedException("The reader was interrupted.", e);
    }
  }
}
