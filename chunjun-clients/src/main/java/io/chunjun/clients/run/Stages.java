package io.chunjun.clients.run;

/** What a job or a sync does around the load. Each step must be safe to repeat. */
public interface Stages {

  /** Called before a new run is planned. It may refuse. */
  default void checkNewRun() {}

  default void beforeLoad() {}

  /** If this fails for any reason but an outage, the run is over and leaves nothing to resume. */
  default void afterLoad() {}
}
