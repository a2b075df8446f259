package io.chunjun.clients.job;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chunjun.core.json.Json;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class SqlScriptTest {
  private static final String AWKWARD = "';`\"-/*\\\n\r$ {}中+";

  @Test
  void c2AValueArrivesUnchangedAndNeverEndsItsLiteralOrStatement() {
    Random random = new Random(4);
    for (int i = 0; i < 2_000; i++) {
      String value =
          random
              .ints(1 + random.nextInt(8), 0, AWKWARD.length())
              .mapToObj(at -> "" + AWKWARD.charAt(at))
              .collect(joining());

      SqlScript script =
          SqlScript.parse(
              "INSERT INTO `${v}` VALUES ('${v}'); -- ${unset};\nSET 'pipeline.name' = '<${v}>'",
              "job.sql",
              List.of(new Json().with("v", value).toString()));

      assertThat(script.statements()).as(value).hasSize(1);
      assertThat(
              SqlLexer.tokens(script.statements().get(0).text(), "").stream()
                  .filter(
                      token ->
                          token.kind() == SqlLexer.Kind.TEXT || token.kind() == SqlLexer.Kind.NAME)
                  .map(SqlLexer.Token::value))
          .containsExactly(value, value);
      assertThat(script.settings()).containsEntry("pipeline.name", "<" + value + ">");
    }
  }

  @Test
  void aNameWithDotsIsAVariableUnlessHadoopFillsIt() {
    String sql = "SELECT '${bdp.day}', 'properties.dir' = '${user.name}'";

    assertThat(SqlScript.parse(sql, "", List.of("bdp.day=7")).statements().get(0).text())
        .isEqualTo("SELECT '7', 'properties.dir' = '${user.name}'");
    assertThatThrownBy(() -> SqlScript.parse(sql, "", List.of()))
        .hasMessageContaining("bdp.day has no value");
  }

  @Test
  void aNegativeNumberStartsNoComment() {
    assertThat(SqlScript.parse("SELECT 1 -${n}", "", List.of("n=-2")).statements().get(0).text())
        .isEqualTo("SELECT 1 - -2");
  }

  @Test
  void layoutCommentsPasswordsAndTuningDoNotMakeAnotherJob() {
    Function<String, String> canonical = text -> SqlScript.parse(text, "", List.of()).canonical();
    String plain =
        canonical.apply(
            "CREATE TABLE t WITH ('password' = 'first1', 'url' = 'jdbc:x://h/d?password=first1');"
                + " INSERT INTO t SELECT 'a'");

    assertThat(
            canonical.apply(
                "SET parallelism.default=3;\r\n"
                    + "CREATE /* ; */ TABLE t"
                    + " WITH('password'='second2','url'='jdbc:x://h/d?password=second2');;BEGIN"
                    + " STATEMENT SET; INSERT INTO t SELECT 'a'; END;"))
        .isEqualTo(plain);
    assertThat(plain)
        .doesNotContain("first1")
        .isNotEqualTo(
            canonical.apply(
                "CREATE TABLE t WITH ('password' = 'first1', 'url' ="
                    + " 'jdbc:x://h/d?password=first1'); INSERT INTO t SELECT a"));
  }

  @Test
  void aLongLiteralOrCommentIsNoProblem() {
    String filler = "x''".repeat(1_000_000);

    assertThat(
            SqlScript.parse("/*" + filler + "*/ SELECT /*+ HINT */ '" + filler + "'", "", List.of())
                .statements()
                .get(0)
                .text())
        .startsWith("SELECT /*+ HINT */ 'x''")
        .hasSize(3_000_021);
  }
}
