package io.chunjun.clients.run;

import io.chunjun.restore.Announcements;

/** What a job or a sync does around the load. Each step must be safe to repeat. */
public interface Stages {

  /** Called before a new run is planned. It may refuse. */
  default void checkNewRun() {}

  /** Called once the run is open, before its scripts. */
  default void announce(Announcements announcements) {}

  default void beforeLoad() {}

  /** If this fails for any reason but an outage, the run is over and leaves nothing to resume. */
  default void afterLoad() {}
}
