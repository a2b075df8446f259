package io.chunjun.core.flink;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.core.row.Event;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CommitPointsTest {
  private final List<String> acknowledged = new ArrayList<>();

  @ParameterizedTest
  @EnumSource(names = {"LEDGER", "CHECKPOINTS"})
  void onlyWhatACompletedCheckpointCoversIsAcknowledged(CommitPoints.Keeping keeping) {
    CommitPoints points = new CommitPoints(keeping, point -> acknowledged.add(point.state()));
    points.checkpointBegins(1);
    points.emitted(at("a"));
    points.checkpointCompleted(1);
    points.checkpointBegins(2);
    points.emitted(at("b"));
    points.checkpointBegins(3);
    points.emitted(at("c"));
    points.checkpointBegins(4);
    points.checkpointAborted(2);
    assertThat(acknowledged).isEmpty();

    points.checkpointCompleted(3);
    assertThat(acknowledged).containsExactly("b");
  }

  private static Event.Position at(String state) {
    return new Event.Position(state, "", "");
  }
}
