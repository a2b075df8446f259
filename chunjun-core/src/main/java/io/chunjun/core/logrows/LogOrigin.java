package io.chunjun.core.logrows;

import io.chunjun.core.connector.DatabaseAccess;
import java.io.Serializable;
import java.util.Map;

/** Where a job's log is, and what is peculiar to its system. It travels with the job. */
public interface LogOrigin extends Serializable {
  DatabaseAccess access();

  DatabaseAccess.Address address();

  /** The options of {@code access().sourceOptions()}, as a job file would have them. */
  Map<String, Object> settings();
}
