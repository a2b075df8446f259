package io.chunjun.core.flink;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.Reflection;
import io.chunjun.core.connector.ReadTask;
import io.chunjun.core.json.Json;
import io.chunjun.core.row.Lane;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.junit.jupiter.api.Test;

class LaneEnumeratorTest {
  private static final int READERS = 100;

  private final List<String> told = new ArrayList<>();

  @Test
  void readersHearOfTheirShareOfTheLimitOnlyWhenItChanges() {
    List<LaneSplit> splits =
        IntStream.rangeClosed(0, READERS)
            .mapToObj(
                split ->
                    new LaneSplit(
                        new ReadTask.Assignment(new Lane(0, split), "", null), 0, Map.of()))
            .toList();
    LaneEnumerator enumerator =
        new LaneEnumerator(
            context(),
            pending -> new Json(),
            splits,
            () -> null,
            false,
            LaneEnumerator.Handover.AT_COMMIT);
    IntStream.range(0, READERS).forEach(reader -> enumerator.handleSplitRequest(reader, null));

    told.clear();
    enumerator.handleSplitRequest(7, null);
    assertThat(told).containsExactly("7 of 100");

    told.clear();
    enumerator.handleSplitRequest(7, null);
    assertThat(told).hasSize(99).allMatch(words -> words.endsWith("of 99"));
  }

  /** A stand-in for Flink's, which notes the events. */
  @SuppressWarnings("unchecked")
  private SplitEnumeratorContext<LaneSplit> context() {
    return Reflection.newProxy(
        SplitEnumeratorContext.class,
        (proxy, method, arguments) -> {
          if (method.getName().equals("sendEventToSourceReader")) {
            told.add(arguments[0] + " of " + ((Pacer.Sharers) arguments[1]).count());
          }
          return null;
        });
  }
}
