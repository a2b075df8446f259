package io.chunjun.clients.verify;

import io.chunjun.core.probe.Span;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;

/**
 * Where one comparison's sums differ. All its other rows are equal.
 *
 * @param rows how many the source has
 */
record Suspects(long rows, List<Span> spans, BitSet buckets) implements Serializable {
  boolean isEmpty() {
    return spans.isEmpty() && buckets.isEmpty();
  }
}
