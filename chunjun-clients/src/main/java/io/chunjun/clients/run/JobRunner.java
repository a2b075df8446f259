package io.chunjun.clients.run;

import io.chunjun.clients.job.Job;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceSide;

/** Runs a job file's reader and writer. */
public final class JobRunner {
  private JobRunner() {}

  /** Checks the job against its databases, and changes nothing. */
  public static void check(Job job, Run run) {
    JobContext context = run.context(job.readers(), job.zone());
    try (SourceSide source = openSource(job, context);
        SinkSide sink = openSink(job, context)) {
      sink.plan(source.tables());
    }
  }

  public static void run(Job job, int parallelism, Run run) {
    run.warmUp();
    JobContext context = run.context(job.readers(), job.zone());
    try (SourceSide source = openSource(job, context);
        SinkSide sink = openSink(job, context)) {
      Run.Copy copy = run.plan(job.name(), source, sink, parallelism);
      run.startChanging();
      (sink.prepare() ? copy.into(sink.plan(source.tables())) : copy).start();
      sink.finish();
    }
  }

  private static SourceSide openSource(Job job, JobContext context) {
    return job.reader().connector().openSource(job.reader().options(), context);
  }

  private static SinkSide openSink(Job job, JobContext context) {
    return job.writer().connector().openSink(job.writer().options(), context);
  }
}
