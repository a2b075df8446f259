package io.chunjun.examples.files;

import io.chunjun.examples.Cli;
import io.chunjun.examples.JobBuilder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is wrong with a job for a server is found without one. */
class ServerOptionsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ftp  | host=ftp://127.0.0.1                           | only a name or an address
          ftp  | host=127.0.0.1:21                              | only a name or an address
          ftp  | host=::1 caFile=ca.pem                         | Use the protocol ftps
          ftp  | host=localhost privateKeyPath=id               | needs the protocol sftp
          ftp  | host=localhost protocol=sftp                   | no anonymous login
          ftp  | host=localhost protocol=sftp username=a        | Set it, or privateKeyPath
          ftp  | host=localhost protocol=sftp hostKey=MD5:12:34 | as ssh-keygen -l prints it
          s3   | bucket=lake/folder                             | only the bucket's name
          s3   | bucket=lake accessKey=only-one                 | a key has an id and a secret
          s3   | bucket=lake endpoint=ftp://127.0.0.1           | must be like https://host:port
          s3   | bucket=lake path=logs/a.*                      | ChunJun reads as any ending
          hdfs | defaultFS=file:///                             | must be hdfs://host:port
          hdfs | kerberosKeytabFilePath=etl.keytab              | A keytab needs it
          """)
  void aMistakeIsNamedWithItsRemedy(String connector, String options, String words) {
    JobBuilder job =
        JobBuilder.fromStream("path", "a.csv")
            .readerNamed(connector)
            .reading((Object[]) options.split("[ =]"));
    Cli.run("check", "--offline", job.file()).refused(words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ftp://127.0.0.1:1/a?passive=true | go into --source-option
          s3://127.0.0.1:1/lake            | names the bucket, and no server
          sftp://127.0.0.1:1/a             | no anonymous login
          """)
  void soIsOneInAUrl(String url, String words) {
    Cli.run("sync", url, "sqlite:" + Cli.newPath(".db")).refused(words);
  }
}
