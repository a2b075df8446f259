package io.chunjun.examples.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.FileServer;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.Sql;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FtpJobsTest extends ServerJobs {
  FtpJobsTest() {
    super(FileServer.Kind.FTP);
  }

  @Override
  String url(String path) {
    return "ftp://"
        + FileServer.USER
        + ":"
        + FileServer.PASSWORD
        + "@127.0.0.1:"
        + server.port(0)
        + "/~"
        + path;
  }

  @Override
  Map.Entry<Map<String, Object>, String> wrongLogin() {
    return Map.entry(Map.of("password", WRONG), "Check username and password");
  }

  /** The peers' habit H16. */
  @Test
  void onlySqlTakesTheFirstLineForAHeaderAndItSaysSo() {
    put("a.csv", "word\none\n");
    String note = "the first line of each file is taken for a header";
    Cli.Result usual = query().succeeded();
    assertThat(usual.out().lines()).containsExactly("one");
    assertThat(usual.all()).containsOnlyOnce(note);
    assertThat(query("first-line-header", true).succeeded().all()).doesNotContain(note);
    assertThat(query("first-line-header", false).succeeded().out().lines())
        .containsExactly("word", "one");
    assertThat(printing("a.csv").run().succeeded().out().lines()).containsExactly("word", "one");
    assertThat(printing("a.csv").reading("assumeHeader", true).run().succeeded().all())
        .contains(note);
  }

  @Test
  void aSyncGoesOverTls() {
    FileServer secure = FileServer.shared(FileServer.Kind.FTPS);
    String url =
        "ftps://"
            + FileServer.USER
            + ":"
            + FileServer.PASSWORD
            + "@localhost:"
            + secure.port(0)
            + root;
    TestDatabase source = Engine.SQLITE.with("create table t (id int); insert into t values (7)");
    Cli.run("sync", source.url(), url).refused("certificate is not trusted");
    Cli.run(
            "sync",
            source.url(),
            url,
            "--target-option",
            "caFile=" + secure.folder().resolve("server.pem"))
        .succeeded();
    assertThat(secure.text("files" + root + "/t/t.csv")).isEqualTo("id\n7\n");
  }

  private Cli.Result query(Object... options) {
    return Sql.run(
        table("a", "word STRING", "a.csv", options),
        Sql.printed("b", "word STRING"),
        "INSERT INTO b SELECT * FROM a");
  }
}
