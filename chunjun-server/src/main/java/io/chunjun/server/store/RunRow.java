package io.chunjun.server.store;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.chunjun.server.Refusal;
import java.util.List;

/**
 * One entry of the history. Its times are milliseconds since 1970.
 *
 * @param number rises from run to run
 * @param name for people
 * @param job the saved job's name, or one that all submissions of the same job share
 * @param stopping whether a user has asked it to stop
 * @param ended 0 while it runs
 */
public record RunRow(
    long number,
    String id,
    String name,
    String job,
    Kind kind,
    Origin origin,
    Intent intent,
    Status status,
    boolean stopping,
    int attempts,
    @JsonIgnore long pid,
    long started,
    long ended,
    long read,
    long written,
    long dirty,
    String result,
    String error) {
  /** The command that it stands for. */
  public enum Kind {
    COPY("run"),
    VERIFY("verify"),
    REPAIR("verify --repair"),
    REPLAY("dirty replay");

    private final String command;

    Kind(String command) {
      this.command = command;
    }

    public List<String> command() {
      return List.of(command.split(" "));
    }

    /** A verification can go on beside a copy, and minds that itself. */
    public boolean excludes(Kind other) {
      return compares() == other.compares();
    }

    public boolean compares() {
      return this == VERIFY || this == REPAIR;
    }
  }

  /** Who has started it. */
  public enum Origin {
    SUBMITTED,
    MANUAL,
    SCHEDULED
  }

  /** What the user has said of the state that the job's earlier runs have left. */
  public enum Intent {
    AUTOMATIC,
    RESUME,
    FRESH,
    /** For a replay: even rows that a later run may have written. */
    ALL;

    public void checkFits(Kind kind) {
      if (this != AUTOMATIC && kind != (this == ALL ? Kind.REPLAY : Kind.COPY)) {
        throw Refusal.bad("intent: " + this + " does not go with " + kind + ".");
      }
    }
  }

  /** How it stands. */
  public enum Status {
    RUNNING,
    SUCCESS,
    FAILED,
    STOPPED
  }
}
