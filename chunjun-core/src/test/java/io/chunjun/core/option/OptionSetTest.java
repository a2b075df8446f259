package io.chunjun.core.option;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class OptionSetTest {
  private static final Option<Long> SIZE =
      Option.of("size", OptionType.wholeNumber(1, 9), "A size.")
          .alsoNamed("length")
          .withDefault(3L);
  private static final Option<List<String>> NAMES =
      Option.of("names", OptionType.listOf(OptionType.TEXT), "Some names.").required();
  private static final Option<Boolean> LATER =
      Option.of("later", OptionType.BOOLEAN, "A flag.")
          .withDefault(false)
          .unsupported("Remove it.");
  private static final Option<String> KNOB =
      Option.of("knob", OptionType.TEXT, "A knob.").withoutEffect("It is tuned.");
  private static final OptionSet SET =
      OptionSet.of(SIZE, NAMES, LATER, KNOB).with(new Rule.Needs(KNOB, SIZE));

  private final Findings findings = new Findings();

  @Test
  void valuesAreReadAsLenientlyAsOtherToolsReadThem() {
    Options options =
        SET.parse(
            Map.of("length", " 7 ", "names", "one", "later", "FALSE", "knob", "x"),
            "job",
            findings);
    assertThat(findings.problems()).isEmpty();
    assertThat(findings.notes())
        .map(Object::toString)
        .containsExactly("job.knob: has no effect. It is tuned.");
    assertThat(options.get(SIZE)).isEqualTo(7);
    assertThat(options.path(SIZE)).isEqualTo("job.length");
    assertThat(options.get(NAMES)).containsExactly("one");
    assertThat(SET.parse(Map.of("size", "", "names", "one"), "job", findings).get(SIZE))
        .isEqualTo(3);
  }

  @Test
  void everyProblemIsFoundAtOnce() {
    SET.parse(
        new TreeMap<>(Map.of("size", "10", "nmaes", "a", "later", "true", "knob", List.of("x"))),
        "job",
        findings);
    assertThat(findings.problems())
        .map(Object::toString)
        .containsExactly(
            "job.knob: must be a single value (text), not a list.",
            "job.later: is not supported. Remove it.",
            "job.nmaes: unknown option. Did you mean \"names\"?",
            "job.size: must be a whole number, 1 to 9.");
  }

  @Test
  void spellingsMustAgreeAndRulesHold() {
    SET.parse(new TreeMap<>(Map.of("size", "1", "length", "2")), "a", findings);
    SET.parse(Map.of("names", "x", "knob", "x"), "b", findings);
    assertThat(findings.problems())
        .map(Object::toString)
        .containsExactly(
            "a.size: contradicts a.length. Keep one of the two.",
            "a.names: is missing. Some names.",
            "b: knob needs size.");
  }
}
