package io.chunjun.connector.kit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chunjun.core.connector.Capability;
import io.chunjun.core.error.RefusedException;
import java.util.Set;

/**
 * How jobs usually ask for a capability, and what they must hear from a connector that lacks it.
 */
final class Refusals {
  private Refusals() {}

  static void assertReadRefused(Trial trial, JobForm form, Capability lacked) {
    JobEnd reader = trial.reader(trial.keyed(), trial.usualRead()).and(usual(lacked));
    assertNames(
        trial.job(form, reader, trial.localWriter(trial.localTarget())).refusal(), form, lacked);
  }

  static void assertWriteRefused(Trial trial, JobForm form, Capability lacked) {
    JobEnd writer = trial.writer(trial.keyed()).and(usual(lacked));
    String refusal = trial.job(form, trial.localReader(trial.rows(1, 1, "a")), writer).refusal();
    if (trial.connector().writes()) {
      assertNames(refusal, form, lacked);
    } else {
      assertOnlyReads(refusal);
    }
  }

  static void assertTargetRefused(Trial trial, Capability lacked, String refusal) {
    if (trial.connector().writes()) {
      assertThat(refusal).contains(trial.connector().name(), "cannot " + lacked.phrase());
    } else {
      assertOnlyReads(refusal);
    }
  }

  static void assertRefused(Trial trial, Capability lacked, Runnable request) {
    assertThatThrownBy(request::run)
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll(trial.connector().name(), "cannot " + lacked.phrase());
  }

  static void assertOnlyReads(String refusal) {
    assertThat(refusal).containsAnyOf("only reads", "only be used as a source");
  }

  private static void assertNames(String refusal, JobForm form, Capability lacked) {
    JobOptions asked = usual(lacked);
    Set<String> keys = form == JobForm.JSON ? asked.json().keySet() : asked.sql().keySet();
    assertThat(refusal).containsAnyOf(keys.toArray(String[]::new));
  }

  private static JobOptions usual(Capability capability) {
    JobOptions none = JobOptions.NONE;
    return switch (capability) {
      case STREAM_READ -> none.inJson("polling", true).inSql("scan.polling-interval", 100);
      case POSITION_FROM_TIME ->
          none.with("timestamp", "scan.startup.timestamp-millis", 1_700_000_000_000L);
      case FILTERED_QUERY -> none.with("where", "scan.where", "id > 1");
      case UPDATE_ON_CONFLICT, INSERT_ON_MISSING -> none.with("writeMode", "write-mode", "upsert");
      case IGNORE_ON_CONFLICT -> none.with("writeMode", "write-mode", "ignore");
      case IGNORE_ON_MISSING -> none.with("writeMode", "write-mode", "update-only");
      case EXACTLY_ONCE_WRITE -> none.with("semantic", "sink.semantic", "exactly-once");
      default -> none;
    };
  }
}
