package io.chunjun.clients.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The secrets here are ones that no option has made known, so only their place can hide them. */
class ReportingTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {url: 'https://host/a.json?by=me@example.com&sig=S1'} | {"url":"https://host/***"}
          {url: 'https://me:S2@host/a.json?sig=S3'}             | {"url":"https://host/***"}
          {url: 'https://me:S4?S5@host/a.json'}                 | {"url":"https://***"}
          {param: [{key: 'sign', value: 'S6'}], cycles: 1}      | {"param":"***","cycles":1}
          {url: 'https://host:8443/hooks/S9/rows'}              | {"url":"https://host:8443/***"}
          {preSql: 'call fetch("http://host/S10?k=S11")'}       | {"preSql":"call fetch(\\"http://host/***\\")"}
          {url: 'https://host/hooks/a@S12/rows'}                | {"url":"https://***"}
          {body: 'user=me&pin=S7'}                              | {"body":"***"}
          {'fs.azure.account.key.store': 'S8'}                  | {"fs.azure.account.key.store":"***"}
          """)
  void theJobIsSentWithoutWhatMayBeASecret(String job, String sent) {
    Object tree = JsonTree.parse(job, "job").root();

    assertThat(
            new Reporting(Optional.empty(), Optional.empty(), Optional.empty(), tree)
                .jobWithoutSecrets())
        .isEqualTo(sent);
  }
}
