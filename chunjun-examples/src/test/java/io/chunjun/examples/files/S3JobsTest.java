package io.chunjun.examples.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.FileServer;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Sql;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class S3JobsTest extends ServerJobs {
  S3JobsTest() {
    super(FileServer.Kind.S3);
  }

  @Override
  String url(String path) {
    return "s3://" + FileServer.USER + ":" + FileServer.PASSWORD + "@lake" + path;
  }

  @Override
  List<String> syncOptions() {
    return List.of("endpoint=" + files.setting("endpoint", ""));
  }

  @Override
  Map.Entry<Map<String, Object>, String> wrongLogin() {
    return Map.entry(Map.of("secretKey", WRONG), "Check the key's id and secret");
  }

  @Test
  void addaxsAccessKeyIsTheSecretAndItsNullIsHives() {
    put("in.csv", "1,\n");
    copy(files, "in.csv", "")
        .writing("accessId", FileServer.USER, "accessKey", FileServer.PASSWORD, "secretKey", "")
        .writing("path", "", "object", root.substring(1) + "/out/upload.csv")
        .run()
        .succeeded();
    assertThat(new String(files.read(root + "/out/upload.csv"), UTF_8)).isEqualTo("1,\\N\n");
  }

  @Test
  void chunJunsSqlListsItsObjectsAsJson() {
    put("a.csv", "1|2\n");
    put("b.csv", "3|4\n");
    put("c.csv", "5|6\n");
    String objects = "[\"%s/a.csv\", \"s3://lake/%<s/b.csv\"]".formatted(root.substring(1));
    Cli.Result result =
        Sql.run(
            table(
                "a",
                "x INT, y INT",
                "",
                "path",
                "",
                "objects",
                objects,
                "accessKey",
                "",
                "assessKey",
                FileServer.USER,
                "fieldDelimiter",
                "|",
                "isFirstLineHeader",
                false),
            Sql.printed("b", "z INT"),
            "INSERT INTO b SELECT x + y FROM a");
    assertThat(result.succeeded().out().lines()).containsExactlyInAnyOrder("3", "7");
  }

  @Test
  void theEnvironmentCanGiveTheKeyAndTheEndpoint() {
    put("a.csv", "from the bucket\n");
    Map<String, String> environment =
        Map.of(
            "AWS_ACCESS_KEY_ID",
            FileServer.USER,
            "AWS_SECRET_ACCESS_KEY",
            FileServer.PASSWORD,
            "AWS_ENDPOINT_URL_S3",
            files.setting("endpoint", ""));
    Path job = printing("a.csv").reading("accessKey", "", "secretKey", "", "endpoint", "").file();
    assertThat(Cli.launch(environment, "run", job).succeeded().out()).contains("from the bucket");
  }
}
