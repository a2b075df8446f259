package io.chunjun.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the console's source must keep to. */
class ConsoleFilesTest {
  private static final Path CONSOLE =
      Path.of(System.getProperty("chunjun.checkout"), "chunjun-server/src/main/resources/console");

  @Test
  void eachTextHasItsChineseWithTheSameValues() throws IOException {
    Map<String, String> chinese =
        Pattern.compile("(?m)^  '(.*)': '(.*)',$")
            .matcher(Files.readString(CONSOLE.resolve("zh.js")))
            .results()
            .collect(Collectors.toMap(line -> line.group(1), line -> line.group(2)));

    assertThat(found("\\bt\\('([^']*)'", source()))
        .hasSizeGreaterThan(100)
        .isEqualTo(chinese.keySet());
    chinese.forEach(
        (english, text) ->
            assertThat(found("(\\{\\w+})", text)).isEqualTo(found("(\\{\\w+})", english)));
  }

  @Test
  void itMakesNoMarkupOfTextAndKnowsNoHostOrConnector() throws IOException {
    assertThat(source())
        .doesNotContainPattern(
            "(inner|outer|Adjacent)HTML|document\\.write|eval\\(|https?://|(?i)mysql|postgres|kafka");
  }

  private static Set<String> found(String pattern, String text) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .map(each -> each.group(1))
        .collect(Collectors.toSet());
  }

  private static String source() throws IOException {
    StringBuilder all = new StringBuilder();
    try (Stream<Path> files = Files.walk(CONSOLE)) {
      for (Path file :
          files.filter(each -> each.toString().matches(".*\\.(js|html|css)")).toList()) {
        all.append(Files.readString(file));
      }
    }
    return all.toString();
  }
}
