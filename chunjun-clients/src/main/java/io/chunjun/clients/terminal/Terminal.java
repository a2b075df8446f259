package io.chunjun.clients.terminal;

import io.chunjun.core.error.Secrets;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * The process's two output streams. All text is masked for secrets and cleared of control
 * characters, since it can quote data. On a real terminal the last lines are redrawn in place.
 */
public final class Terminal {
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");
  private static final String ESCAPE = "\u001b[";

  private final PrintStream out;
  private final PrintStream err;
  private final boolean interactive;
  private Consumer<String> copy = text -> {};
  private int liveLines;

  private Terminal(PrintStream out, PrintStream err, boolean interactive) {
    this.out = out;
    this.err = err;
    this.interactive = interactive;
  }

  public static Terminal interactive(PrintStream out, PrintStream err) {
    return new Terminal(out, err, true);
  }

  public static Terminal plain(PrintStream out, PrintStream err) {
    return new Terminal(out, err, false);
  }

  public boolean isInteractive() {
    return interactive;
  }

  /** Prints a command's result. */
  public synchronized void print(String text) {
    show(List.of());
    copy.accept(safe(text));
    out.println(safe(text));
    out.flush();
  }

  /** Prints JSON of declarations or of masked texts, which more masking could only spoil. */
  public synchronized void printAsItIs(String text) {
    out.println(text);
    out.flush();
  }

  /** From now on, hands what it says to a log too. */
  public synchronized void copyTo(Consumer<String> log) {
    copy = log;
  }

  /** Prints progress, a note or an error. */
  public synchronized void tell(String text) {
    show(List.of());
    copy.accept(safe(text));
    err.println(safe(text));
    err.flush();
  }

  /** Prints a result that ends in a path, which must stay usable whatever the passwords are. */
  public synchronized void print(String text, Path file) {
    show(List.of());
    out.println(safe(text) + visible(file.toString()));
    out.flush();
  }

  /** As {@link #print(String, Path)}, for a note. */
  public synchronized void tell(String text, Path file) {
    show(List.of());
    err.println(safe(text) + visible(file.toString()));
    err.flush();
  }

  /** Replaces the live lines. Wrapping is off while they are drawn, so each takes one row. */
  public synchronized void show(List<String> lines) {
    StringBuilder text = new StringBuilder();
    if (liveLines > 0) {
      text.append(ESCAPE).append(liveLines).append("A\r").append(ESCAPE).append('J');
    }
    for (String line : lines) {
      text.append(ESCAPE)
          .append("?7l")
          .append(safe(line).replace('\n', ' '))
          .append(ESCAPE)
          .append("?7h\n");
    }
    liveLines = lines.size();
    err.print(text);
    err.flush();
  }

  private static String safe(String text) {
    return visible(Secrets.mask(text));
  }

  private static String visible(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(c -> String.format("\\\\x%02x", (int) c.group().charAt(0)));
  }
}
