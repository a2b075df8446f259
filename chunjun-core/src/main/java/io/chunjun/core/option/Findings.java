package io.chunjun.core.option;

import static java.util.stream.Collectors.joining;

import io.chunjun.core.error.RefusedException;
import java.util.ArrayList;
import java.util.List;

/** Collects everything that is wrong with a job, so that the user sees it all at once. */
public final class Findings {
  /** One remark on the setting at a path such as {@code job.content[0].reader.name}. */
  public record Finding(String path, String message) {
    @Override
    public String toString() {
      return path.isEmpty() ? message : path + ": " + message;
    }
  }

  private final List<Finding> problems = new ArrayList<>();
  private final List<Finding> notes = new ArrayList<>();

  /** Records a reason to refuse the job. */
  public void problem(String path, String message) {
    problems.add(new Finding(path, message));
  }

  /** Records something that the user should know, but that does not stop the job. */
  public void note(String path, String message) {
    notes.add(new Finding(path, message));
  }

  public List<Finding> problems() {
    return List.copyOf(problems);
  }

  public int problemCount() {
    return problems.size();
  }

  public List<Finding> notes() {
    return List.copyOf(notes);
  }

  public void refuseIfAny() {
    if (!problems.isEmpty()) {
      throw new RefusedException(problems.stream().map(Finding::toString).collect(joining("\n")));
    }
  }
}
