package io.chunjun.connector.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class CreateTextTest {
  private final CreateText text =
      new CreateText(
          """
          CREATE TABLE "t (x" ( -- a comment, with a comma
            "check" int DEFAULT NULL NOT NULL ON CONFLICT IGNORE,
            [a,b] varchar(3) /* ) */ DEFAULT 'it''s, (' COLLATE nocase CONSTRAINT short CHECK (length([a,b]) < 3),
            p REFERENCES parent ON DELETE SET DEFAULT NOT DEFERRABLE UNIQUE,
            q REFERENCES parent ON DELETE SET NULL NOT NULL,
            g GENERATED ALWAYS AS (p + 1) STORED,
            PRIMARY KEY ("check") CONSTRAINT up FOREIGN KEY (q) REFERENCES other (id)
          ) WITHOUT ROWID\
          """);

  @Test
  void findsClausesPastQuotesAndComments() {
    assertThat(texts("CHECK")).containsExactly("CHECK (length([a,b]) < 3)");
    assertThat(texts("CONFLICT")).containsExactly("NOT NULL ON CONFLICT IGNORE");
    assertThat(texts("AS")).containsExactly("GENERATED ALWAYS AS (p + 1) STORED");
    assertThat(text.clause("a,b", "COLLATE").orElseThrow().text()).isEqualTo("COLLATE nocase");
  }

  @Test
  void endsForeignKeysAfterTheirActions() {
    assertThat(texts("REFERENCES"))
        .containsExactly(
            "REFERENCES parent ON DELETE SET DEFAULT NOT DEFERRABLE",
            "REFERENCES parent ON DELETE SET NULL",
            "FOREIGN KEY (q) REFERENCES other (id)");
    assertThat(text.foreignKeyNames("t")).containsExactly("t_fk1", "t_fk2", "up");
  }

  private List<String> texts(String word) {
    return text.clauses(word).stream().map(CreateText.Clause::text).toList();
  }
}
