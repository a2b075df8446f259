package io.chunjun.examples.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.examples.Cli;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Has loaders do the same work in turn, for some rounds, and prints their medians as rows of the
 * table in docs/performance.md. It checks every result, but asserts no time.
 */
final class Race {
  static final int ROUNDS = Integer.getInteger("bench.rounds", 3);
  static final String OURS = "chunjun";

  private final String work;
  private final Runnable reset;
  private final Supplier<String> checksum;
  private final Map<String, Supplier<Usage>> loaders = new LinkedHashMap<>();

  Race(String work, Runnable reset, Supplier<String> checksum) {
    this.work = work;
    this.reset = reset;
    this.checksum = checksum;
  }

  /** A size, times the scale that bin/bench was given. */
  static long scaled(long usual) {
    return Math.max(
        1, Math.round(usual * Double.parseDouble(System.getProperty("bench.scale", "1"))));
  }

  static String count(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  /** A class of the tests, as a process of its own. */
  static ProcessBuilder main(Class<?> program, String first, String second) {
    return new ProcessBuilder(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-cp",
        System.getProperty("java.class.path"),
        program.getName(),
        first,
        second);
  }

  /** The command as users run it, with no option for Java. */
  static ProcessBuilder chunjun(Object... arguments) {
    return Cli.process(Map.of("CHUNJUN_JAVA_OPTS", ""), arguments);
  }

  static ProcessBuilder inSmallHeap(Object... arguments) {
    return Cli.process(Map.of("CHUNJUN_JAVA_OPTS", "-Xmx512m"), arguments);
  }

  /** The first loader is the one that the others are compared with. */
  Race with(String loader, Supplier<ProcessBuilder> program) {
    return measuring(loader, () -> Usage.of(program.get()));
  }

  Race measuring(String loader, Supplier<Usage> run) {
    loaders.put(loader, run);
    return this;
  }

  void run(String expected) {
    Map<String, List<Usage>> usages = new LinkedHashMap<>();
    for (int round = 0; round < ROUNDS; round++) {
      loaders.forEach(
          (loader, run) -> {
            reset.run();
            usages.computeIfAbsent(loader, first -> new ArrayList<>()).add(run.get());
            assertThat(checksum.get()).as("%s, by %s", work, loader).isEqualTo(expected);
          });
    }
    List<Usage> first = usages.values().iterator().next();
    usages.forEach(
        (loader, own) ->
            System.out.printf(
                Locale.ROOT,
                "| %s | %s | %.1f s | %.1f s | %.0f MB | %.2f |%n",
                own == first ? work : "",
                loader,
                median(own, Usage::seconds),
                median(own, Usage::cpuSeconds),
                median(own, Usage::peakMegabytes),
                median(
                    IntStream.range(0, ROUNDS).boxed().toList(),
                    round -> own.get(round).seconds() / first.get(round).seconds())));
  }

  static <T> double median(List<T> rounds, ToDoubleFunction<T> figure) {
    return rounds.stream().mapToDouble(figure).sorted().toArray()[rounds.size() / 2];
  }
}
