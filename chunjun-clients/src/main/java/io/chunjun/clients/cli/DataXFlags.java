package io.chunjun.clients.cli;

import io.chunjun.clients.cluster.Mode;
import io.chunjun.clients.job.Web;
import io.chunjun.clients.terminal.LogLevel;
import io.chunjun.core.error.RefusedException;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The flags of DataX's and Addax's launchers, which have no commands. */
final class DataXFlags {
  @CommandLine.Option(
      names = {"-j", "--jvm"},
      paramLabel = "OPTIONS",
      description = "Options for this JVM, such as \"-Xms1g -Xmx2g\".")
  List<String> jvm = new ArrayList<>();

  @CommandLine.Option(
      names = {"-l", "--logdir", "--log"},
      paramLabel = "DIR",
      description = "Write the log into this folder.")
  @Nullable Path logFolder;

  @CommandLine.Option(
      names = {"-L", "--loglevel", "--log-level"},
      paramLabel = "LEVEL",
      description = "trace, debug, info, warn, error or off.")
  @Nullable LogLevel logLevel;

  @CommandLine.Option(
      names = {"-d", "--debug"},
      hidden = true)
  boolean debug;

  @CommandLine.Option(names = "--jobid", hidden = true)
  @Nullable String jobId;

  @CommandLine.Option(names = "-m", hidden = true)
  @Nullable String mode;

  /** Puts the command that such a launcher's arguments stand for before them. */
  static String[] withCommand(Set<String> commands, String... typed) {
    if (typed.length == 0 || commands.contains(typed[0])) {
      return typed;
    }
    boolean startsWithFlag = typed[0].startsWith("-");
    // ChunJun's -runMode is no -r, and its job's name can have any ending.
    boolean isChunJuns = has(typed, "--?job(=.*)?");
    if (!isChunJuns
        && startsWithFlag
        && has(typed, "-[rw].*|--(reader|writer)(=.*)?")
        && !hasJob(typed)) {
      return with("gen", Stream.of(typed));
    } else if (!isChunJuns
        && (startsWithFlag
            ? hasJob(typed)
            : hasJob(typed[0]) || (typed[0].matches(".*[./].*") && new File(typed[0]).isFile()))) {
      // DataX's standalone is this process, and not a cluster of Flink's.
      boolean isDataXs =
          !has(typed, "(?s)(--address|-flinkConfDir|--flink-conf-dir)(=.*)?")
              && String.join("\0", typed)
                  .matches("(?si).*--mode[=\0](standalone|distribute)(\0.*)?");
      return with(
          "run",
          Stream.of(typed)
              .map(each -> isDataXs ? each.replaceFirst("^--mode(?==|$)", "-m") : each));
    }
    return ChunJunFlags.areIn(typed) ? with("run", Stream.of(typed)) : typed;
  }

  void check(Mode chosen, Consumer<String> notes) {
    if (debug) {
      throw new RefusedException(
          "-d would open a port through which anyone can run code. For more detail pass -L debug;"
              + " for a debugger, give its -agentlib:jdwp option to -j.");
    } else if (mode != null && !mode.matches("(?i)standalone|local")) {
      throw new RefusedException(
          "-m takes standalone or local, which both mean this process. For a cluster, pass"
              + " --mode.");
    } else if (mode != null && chosen != Mode.LOCAL) {
      throw new RefusedException("-m means this process, and contradicts the mode " + chosen + ".");
    } else if (jvm.stream().anyMatch(options -> !options.matches("(?s)\\s*(-.*)?"))) {
      throw new RefusedException(
          "-j takes options for Java, such as \"-Xmx2g\".\nSee \"chunjun run --help\".");
    }
    if (!jvm.isEmpty() && chosen != Mode.LOCAL) {
      notes.accept("-j has no effect on the cluster. Set its memory in Flink's configuration.");
    } else if (!jvm.isEmpty() && !Boolean.getBoolean("chunjun.jvm")) {
      notes.accept("-j has no effect. Only bin/chunjun can give options to the JVM.");
    }
    if (jobId != null && !jobId.equals("-1")) {
      notes.accept("--jobid has no effect. A job is known by what it copies; --name names it.");
    }
  }

  private static boolean hasJob(String... arguments) {
    return Stream.of(arguments)
        .anyMatch(each -> Web.isUrl(each) || each.matches("(?i)[^-].*\\.(json|ya?ml|sql|job)"));
  }

  private static boolean has(String[] arguments, String pattern) {
    return Stream.of(arguments).anyMatch(argument -> argument.matches(pattern));
  }

  private static String[] with(String command, Stream<String> arguments) {
    return Stream.concat(Stream.of(command), arguments).toArray(String[]::new);
  }
}
