package io.chunjun.connector.file.binary;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import io.chunjun.core.error.JobFailedException;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Turns the many ways in which libraries report a damaged file into one message. */
public final class Damage {
  private static final int LONGEST_DETAIL = 100;

  /** A library's work on a file. */
  @FunctionalInterface
  public interface Work<T> {
    T run() throws IOException;
  }

  private Damage() {}

  public static IOException of(String detail) {
    return new IOException(
        "it is damaged or cut short ("
            + Ascii.truncate(detail.lines().findFirst().orElse(""), LONGEST_DETAIL, "...")
            + "). Get the whole file again");
  }

  public static <T> T guarding(Work<T> work) throws IOException {
    try {
      return work.run();
    } catch (RuntimeException e) {
      throw of(e);
    } catch (StackOverflowError e) {
      // The libraries parse schemas by recursion, before any depth can be checked.
      throw Values.tooDeep();
    }
  }

  /** A failure of the file system, or one that is explained already, stays what it is. */
  public static IOException of(Exception failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof JobFailedException explained) {
        throw explained;
      } else if (cause instanceof UncheckedIOException wrapped) {
        return requireNonNull(wrapped.getCause());
      }
    }
    Throwable root = Throwables.getRootCause(failure);
    IOException damage = of(requireNonNullElse(root.getMessage(), root.getClass().getSimpleName()));
    damage.initCause(failure);
    return damage;
  }
}
