package io.chunjun.core.logrows;

import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.log.ChangeLog;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Options;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection to a job's log and to the catalog beside it. */
record OpenLog(Database database, ChangeLog log) implements AutoCloseable {
  static OpenLog of(LogOrigin origin, String name, JobContext context) {
    Database database = origin.access().openSource(origin.address(), optionsOf(origin), context);
    try {
      return new OpenLog(database, database.log(name).orElseThrow());
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  /** Where the job runs, notes go to the log file. */
  static OpenLog inTask(LogOrigin origin, String name) {
    Logger logger = LoggerFactory.getLogger(OpenLog.class);
    return of(origin, name, new JobContext(1, null, logger::warn, logger::warn));
  }

  static Options optionsOf(LogOrigin origin) {
    return origin.access().sourceOptions().parse(origin.settings(), "", new Findings());
  }

  @Override
  public void close() {
    try (database) {
      log.close();
    }
  }
}
