package io.chunjun.examples.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.xml.XmlEscapers;
import io.chunjun.examples.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/**
 * The chart in docs/performance.md is drawn from its first table. With -Ddocs.write=true it is
 * drawn anew.
 */
class ChartTest {
  private static final Path DOCS = Cli.CHECKOUT.resolve("docs");
  private static final Pattern ROW = Pattern.compile("\\|([^|]*)\\|([^|]+)\\| ([\\d.]+) s \\|.*");
  private static final int LINE = 18;
  private static final int BARS_FROM = 190;
  private static final int LONGEST_BAR = 420;

  private record Bar(String loader, double seconds) {}

  @Test
  void theChartShowsTheTable() throws IOException {
    Map<String, List<Bar>> works = works(Files.readAllLines(DOCS.resolve("performance.md")));
    Path chart = DOCS.resolve("performance.svg");
    if (Boolean.getBoolean("docs.write")) {
      Files.writeString(chart, draw(works));
    }

    assertThat(works).isNotEmpty();
    assertThat(chart).content(UTF_8).isEqualTo(draw(works));
  }

  private static Map<String, List<Bar>> works(List<String> page) {
    Map<String, List<Bar>> works = new LinkedHashMap<>();
    String work = "";
    for (String line :
        page.stream()
            .dropWhile(each -> !each.startsWith("|"))
            .takeWhile(each -> each.startsWith("|"))
            .toList()) {
      Matcher row = ROW.matcher(line);
      if (row.matches()) {
        work = row.group(1).isBlank() ? work : row.group(1).strip().replace("`", "");
        works
            .computeIfAbsent(work, first -> new ArrayList<>())
            .add(new Bar(row.group(2).strip(), Double.parseDouble(row.group(3))));
      }
    }
    return works;
  }

  /** Each work has its own scale. */
  private static String draw(Map<String, List<Bar>> works) {
    StringBuilder shapes = new StringBuilder();
    int y = 0;
    for (Map.Entry<String, List<Bar>> work : works.entrySet()) {
      y += LINE + LINE / 2;
      shapes.append(text(10, y, "bold", work.getKey()));
      double slowest = work.getValue().stream().mapToDouble(Bar::seconds).max().orElseThrow();
      for (Bar bar : work.getValue()) {
        y += LINE;
        long width = Math.round(LONGEST_BAR * bar.seconds / slowest);
        shapes
            .append(text(20, y, "normal", bar.loader))
            .append(
                "<rect x='%d' y='%d' width='%d' height='13' fill='%s'/>\n"
                    .formatted(
                        BARS_FROM,
                        y - 11,
                        width,
                        bar.loader.startsWith(Race.OURS) ? "#1a66b3" : "#b4b9bf"))
            .append(text(BARS_FROM + width + 6, y, "normal", bar.seconds + " s"));
      }
    }
    return """
    <svg xmlns='http://www.w3.org/2000/svg' width='680' height='%d' font-family='sans-serif' font-size='12'>
    <rect width='100%%' height='100%%' fill='white'/>
    %s</svg>
    """
        .formatted(y + LINE, shapes);
  }

  private static String text(long x, int y, String weight, String words) {
    return "<text x='%d' y='%d' font-weight='%s'>%s</text>\n"
        .formatted(x, y, weight, XmlEscapers.xmlContentEscaper().escape(words));
  }
}
