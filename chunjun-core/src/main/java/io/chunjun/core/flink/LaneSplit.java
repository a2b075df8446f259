package io.chunjun.core.flink;

import io.chunjun.core.plugin.Packed;
import io.chunjun.core.row.Lane;
import java.io.Serializable;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceSplit;

/** A connector's split as Flink hands it around. */
record LaneSplit(Lane lane, int stage, Packed<?> payload, Map<String, String> view)
    implements SourceSplit, Serializable {

  @Override
  public String splitId() {
    return lane.toString();
  }

  LaneSplit seeing(Map<String, String> tokens) {
    return new LaneSplit(lane, stage, payload, Map.copyOf(tokens));
  }
}
