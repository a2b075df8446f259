package io.chunjun.core.error;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
  @ParameterizedTest
  @CsvSource({
    "db://user:first-secret@host/db, first-secret",
    "db://user:sec@nd/s%3Fcret@host/db, sec@nd/s?cret",
    "jdbc:db://host/db?user=a&password=third+secret&x=1, third+secret",
    "jdbc:db://host;PWD=fourth-secret;x=1, fourth-secret",
    "jdbc:db://host;Database=d; Password =seventh&secret, seventh&secret",
    "jdbc:db://host?trustStorePassword=fifth-secret, fifth-secret",
    "jdbc:db:thin:user/sixth-secret@host, sixth-secret"
  })
  void aPasswordInAUrlIsMaskedWhereverItShowsUp(String url, String secret) {
    Secrets.registerInUrl(url);
    assertThat(Secrets.mask("refused " + secret + "!")).isEqualTo("refused ***!");
    assertThat(Secrets.mask(url)).contains("***", "host");
  }

  @Test
  void aShortOrWordLikeSecretIsMaskedOnlyAsAWord() {
    Secrets.register("qz");
    Secrets.register("syncing");
    assertThat(Secrets.mask("resyncing, syncing")).isEqualTo("resyncing, ***");
    assertThat(Secrets.mask("user:qz@host aqzb")).isEqualTo("user:***@host aqzb");
  }
}
