package io.chunjun.connector.file.volume;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.RefusedException;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@link Volume} that is opened at its first use, and whose failures name their cause. */
public final class Connection implements AutoCloseable {
  /** Something to do with files. */
  @FunctionalInterface
  public interface Work<T> {
    T on(Volume volume) throws IOException;
  }

  /** The same without a result. */
  @FunctionalInterface
  public interface Step {
    void on(Volume volume) throws IOException;
  }

  private final Volumes volumes;
  private volatile @Nullable Volume open;

  public Connection(Volumes volumes) {
    this.volumes = volumes;
  }

  /** For what comes before any change: a failure is a refusal. */
  public static <T> T refusing(Supplier<T> work) {
    try {
      return work.get();
    } catch (JobFailedException e) {
      throw new RefusedException(String.valueOf(e.getMessage()), e);
    }
  }

  /** The same without a result. */
  public static void refuseOnFailure(Runnable work) {
    refusing(
        () -> {
          work.run();
          return true;
        });
  }

  public Volumes volumes() {
    return volumes;
  }

  public String shown(String path) {
    return volumes.label() + path;
  }

  /** {@code verb} follows "Cannot". */
  public <T> T ask(String verb, String path, Work<T> work) {
    try {
      Volume volume = open;
      if (volume == null) {
        volume = volumes.open();
        open = volume;
      }
      return work.on(volume);
    } catch (RefusedException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw failure("Cannot " + verb + " " + shown(path), e);
    }
  }

  public void run(String verb, String path, Step step) {
    ask(
        verb,
        path,
        volume -> {
          step.on(volume);
          return true;
        });
  }

  @Override
  public void close() {
    Volume volume = open;
    open = null;
    if (volume != null) {
      volume.close();
    }
  }

  /** The formats' libraries wrap what a stream throws, and report damage in any way. */
  private static JobFailedException failure(String what, Exception e) {
    for (Throwable cause : Throwables.getCausalChain(e)) {
      if (cause instanceof JobFailedException explained) {
        return explained;
      }
    }
    Throwable cause = e instanceof UncheckedIOException wrapped ? wrapped.getCause() : e;
    String words;
    if (cause instanceof NoSuchFileException) {
      words = "it is not there";
    } else if (cause instanceof AccessDeniedException) {
      words = "this user may not. Grant the right, or choose another path";
    } else if (cause instanceof EOFException) {
      words = "it ends early. Get the whole file again";
    } else {
      words = requireNonNullElse(requireNonNull(cause).getMessage(), cause.toString());
    }
    String line = words.lines().findFirst().orElse("").strip().replaceFirst("\\.$", "");
    return new JobFailedException(what + ": " + Ascii.truncate(line, 400, "...") + ".", e);
  }
}
