package io.chunjun.examples.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.FileServer;
import io.chunjun.examples.Cli;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Sql;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HdfsJobsTest extends ServerJobs {
  HdfsJobsTest() {
    super(FileServer.Kind.HDFS);
  }

  @Override
  String url(String path) {
    return "hdfs://" + FileServer.USER + "@127.0.0.1:" + server.port(0) + path;
  }

  @Override
  Map.Entry<Map<String, Object>, String> wrongLogin() {
    return Map.entry(Map.of("username", "stranger"), "Permission denied: user=stranger");
  }

  @Test
  void chunJunsSqlWritesHivesText() {
    String address = files.setting("defaultFS", "");
    Sql.run(
            table(
                "t",
                "id INT, a STRING, b STRING",
                "",
                "path",
                address + root,
                "defaultFS",
                "",
                "default-fs",
                address,
                "username",
                "",
                "properties.hadoop.user.name",
                "hive",
                "file-type",
                "text",
                "file-name",
                "pt=1",
                "write-mode",
                "append"),
            "INSERT INTO t VALUES (1, CAST(NULL AS STRING), 'say \"hi\"')")
        .succeeded();
    assertThat(lines(root + "/pt=1")).containsExactly("1\u0001\\N\u0001say \"hi\"");
    assertThat(server.hadoop("OWNER", root + "/pt=1", new byte[0]).orElseThrow())
        .asString()
        .isEqualTo("hive");
  }

  @Test
  void aJobLogsInWithItsKeytab() {
    try (FileServer secure = new FileServer(FileServer.Kind.KERBEROS_HDFS)) {
      ServerFiles there = ServerFiles.of(secure);
      there.write(there.root() + "/a.csv", "1\n2\n".getBytes(UTF_8));
      JobBuilder job = copy(there, "a.csv", "out");
      Cli.launch(Map.of(), "run", job.file()).succeeded();
      assertThat(lines(there, there.root() + "/out")).containsExactly("1", "2");
      job.writing("kerberosKeytabFilePath", secure.folder().resolve("other.keytab").toString());
      Cli.launch(Map.of(), "run", job.file()).refused("Kerberos refuses " + FileServer.USER);
    }
  }
}
