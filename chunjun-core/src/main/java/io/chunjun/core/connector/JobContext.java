package io.chunjun.core.connector;

import java.time.ZoneId;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a connector may know of the job around it.
 *
 * @param channels the job's own number of reader channels, whatever parallelism it runs at
 * @param zone the zone that the job names for all its columns, if any
 */
public record JobContext(
    int channels, @Nullable ZoneId zone, Consumer<String> notes, Consumer<String> omissions) {

  /** Shows the user a sentence. */
  public void note(String sentence) {
    notes.accept(sentence);
  }

  /** Adds to the list of what a sync did not carry over. */
  public void omit(String what) {
    omissions.accept(what);
  }
}
