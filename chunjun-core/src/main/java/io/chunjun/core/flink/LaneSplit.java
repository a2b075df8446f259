package io.chunjun.core.flink;

import io.chunjun.core.plugin.Packed;
import io.chunjun.core.row.Lane;
import java.io.Serializable;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceSplit;

/** A connector's split as Flink hands it around. It has no inner offset: it is read whole. */
record LaneSplit(Lane lane, int stage, boolean endless, Packed<?> payload, Map<String, String> view)
    implements SourceSplit, Serializable {

  @Override
  public String splitId() {
    return lane.toString();
  }

  LaneSplit seeing(Map<String, String> tokens) {
    return new LaneSplit(lane, stage, endless, payload, Map.copyOf(tokens));
  }
}
