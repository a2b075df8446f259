package io.chunjun.clients.verify;

import java.time.Duration;

/**
 * What the user wants of a comparison.
 *
 * @param exclusive the user's word that nobody else writes rows which the job covers
 * @param followsLoad whether it comes after a load that was to leave the other rows where they were
 * @param patience how long a job that follows the log may stand still
 */
public record Request(boolean repairs, boolean exclusive, boolean followsLoad, Duration patience) {
  public static final int PATIENCE_SECONDS = 30;

  /** For the end of a run. */
  public static Request afterLoad(boolean keptOtherRows) {
    return new Request(false, false, keptOtherRows, Duration.ofSeconds(PATIENCE_SECONDS));
  }
}
