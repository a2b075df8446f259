package io.chunjun.clients.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chunjun.core.error.RefusedException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class YamlTextTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "no",
        "on",
        "010",
        "1e3",
        "1.10",
        "0x1F",
        "1_000",
        "12:30",
        "2024-05-01",
        ".inf",
        "NULL",
        "a#b",
        "😀"
      })
  void aValueKeepsItsSpelling(String value) {
    assertThat(read("a: " + value).get("a")).hasToString(value);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"x\nb: 2", "\"], b: [\"", "' # c", "*a", "${v} $v", "\\u0024", "null", "\uFDD0"})
  void aVariableStaysInItsPlace(String value) {
    assertThat(
            read(
                "a: ${v}\n"
                    + "b: [${v}, '<${v}>', \"$v\"]\n"
                    + "c: |-\n"
                    + "  ${v} # text\n"
                    + "# ${none}\n"
                    + "d: \"\\u0024v\"",
                "v=" + value))
        .isEqualTo(
            Map.of(
                "a",
                value,
                "b",
                List.of(value, "<" + value + ">", value),
                "c",
                value + " # text",
                "d",
                "$v"));
  }

  @Test
  void anchorsAndMergesAreExpanded() {
    assertThat(
            read("---\r\na: &a {x: p, y: q}\r\nb:\r\n  <<: *a\r\n  y: !!str null\r\n---\r\n")
                .get("b"))
        .isEqualTo(Map.of("x", "p", "y", "null"));
  }

  @Test
  void eachValueKeepsItsLine() {
    JsonTree tree =
        JsonTree.parse(
            YamlText.toJson("# c\na: >\n  x\n  y\nb:\n  - p\n\n  - q: 1\n    r: 2", "job"), "job");
    assertThat(Stream.of("a", "b", "b[0]", "b[1].q", "b[1].r").map(tree::lineOf))
        .containsExactly(2, 5, 6, 8, 9);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a: 1;b: 2;a: 1   | job:3: the key "a" is there twice
          a: 1;---;b: 2    | job:3: is in a second YAML document
          a: *Hunter22     | in quotes
          a: &Hunter22     | in quotes
          a: !Hunter22     | in quotes
          a: @Hunter22     | needs quotes
          a: [*]           | needs quotes
          a: Hunter22: x   | job:1:12: is not valid YAML
          a: "Hunter22     | ends early
          a: "C:\\dir"     | must be doubled
          a:;\tb: Hunter22 | not with tabs
          a:;  b:\u00a0c;  d: e | typographic space
          a: &a [*a]       | no finished anchor
          - a              | keys with values
          `# nothing`      | keys with values
          """)
  void aMistakeIsNamed(String text, String message) {
    assertThatThrownBy(() -> read(text.replace(';', '\n')))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("Hunter22")
        .hasNoCause();
  }

  @Test
  void aliasesAndNestingAreLimited() {
    StringBuilder bomb = new StringBuilder("a0: &a0 " + "x".repeat(100) + "\n");
    for (int i = 1; i < 20; i++) {
      bomb.append("a" + i + ": &a" + i + " [" + ("*a" + (i - 1) + ", ").repeat(9) + "]\n");
    }
    assertThatThrownBy(() -> read(bomb.toString())).hasMessageContaining("16 MiB");
    assertThatThrownBy(() -> read("a: " + "[".repeat(100_000))).hasMessageContaining("32 levels");
  }

  private static Map<?, ?> read(String yaml, String... parameters) {
    Variables.Filled filled =
        Variables.fill(YamlText.toJson(yaml, "job"), "job", List.of(parameters));
    assertThat(filled.problems()).isEmpty();
    return (Map<?, ?>) JsonTree.parse(filled.text(), "job").root();
  }
}
