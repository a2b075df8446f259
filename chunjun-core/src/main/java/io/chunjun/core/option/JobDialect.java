package io.chunjun.core.option;

/** The tool that a job was written for. It decides where the tools give one key two meanings. */
public enum JobDialect {
  CHUNJUN,
  DATAX,
  ADDAX,
  DATAWORKS;

  /** A connector that declares it gets the job's dialect, where that is known. */
  public static final Option<JobDialect> OPTION =
      Option.of(
          "dialect",
          OptionType.choice(JobDialect.class),
          "The tool whose meaning counts where they differ. By default it is the job's.");
}
