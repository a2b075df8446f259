package io.chunjun.clients.cli;

/** A picocli command. Jars on the class path can add their own as services. */
public interface Subcommand {
  int DONE = 0;
  int FAILED = 1;
  int REFUSED = 2;

  /** Returns the exit code. A {@code RefusedException} means {@link #REFUSED}. */
  int execute(Installation installation);
}
