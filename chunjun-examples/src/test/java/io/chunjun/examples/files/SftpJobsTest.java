package io.chunjun.examples.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.FileServer;
import io.chunjun.examples.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SftpJobsTest extends ServerJobs {
  SftpJobsTest() {
    super(FileServer.Kind.SFTP);
  }

  @Override
  String url(String path) {
    return "sftp://"
        + FileServer.USER
        + ":"
        + FileServer.PASSWORD
        + "@127.0.0.1:"
        + server.port(0)
        + path;
  }

  @Override
  List<String> syncOptions() {
    return List.of("hostKey=" + server.text("host.fingerprint"));
  }

  @Override
  Map.Entry<Map<String, Object>, String> wrongLogin() {
    return Map.entry(Map.of("password", WRONG), "Check username and password");
  }

  @Test
  void aServerIsTrustedAtFirstAndRefusedOnceItsKeyHasChanged() throws IOException {
    Path home = Files.createDirectories(Cli.newPath(""));
    Map<String, String> environment =
        Map.of("HOME", home.toString(), "CHUNJUN_STATE_DIR", home.resolve("state").toString());
    try (FileServer own = new FileServer(FileServer.Kind.SFTP)) {
      ServerFiles there = ServerFiles.of(own);
      there.write(there.root() + "/a.csv", "1\n".getBytes(UTF_8));
      Path job = copy(there, "a.csv", "out").reading("hostKey", "").writing("hostKey", "").file();
      Cli.launch(environment, "run", job).succeeded();
      Path known = home.resolve("state/known_hosts");
      String start = "[127.0.0.1]:" + own.port(0) + " ";
      assertThat(Files.readAllLines(known)).containsExactly(start + own.text("host.pub"));
      own.kill();
      Files.delete(own.folder().resolve("host.key"));
      own.start();
      Cli.launch(environment, "run", job)
          .refused(own.text("host.fingerprint"), "is not the one in " + known);
      Files.writeString(
          Files.createDirectory(home.resolve(".ssh")).resolve("known_hosts"),
          start + own.text("host.pub"));
      Cli.launch(environment, "inspect", "--quick", job).succeeded();
    }
  }
}
