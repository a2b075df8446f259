package io.chunjun.examples.files;

import static org.assertj.core.api.Assertions.assertThat;

import com.jcraft.jsch.JSch;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.KeyPair;
import io.chunjun.connector.kit.FileServer;
import io.chunjun.examples.Cli;
import io.chunjun.examples.JobBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The options that say how an FTP or SFTP server is reached. */
@Tag("slow")
class FtpLoginTest {
  private static final String ROW = "from the server";

  @Test
  void connectPatternSaysWhoOpensTheDataConnections() throws IOException {
    FileServer server = FileServer.shared(FileServer.Kind.FTP);
    try (Wiretap tap = Wiretap.before(server.port(0))) {
      JobBuilder job = printing(server).reading("port", tap.port());

      assertThat(job.run().succeeded().out()).contains(ROW);
      assertThat(tap.takeLines())
          .anyMatch(FtpLoginTest::isPassive)
          .noneMatch(FtpLoginTest::isActive);

      assertThat(job.reading("connectPattern", "PORT").run().succeeded().out()).contains(ROW);
      assertThat(tap.takeLines())
          .anyMatch(FtpLoginTest::isActive)
          .noneMatch(FtpLoginTest::isPassive);
    }
  }

  @Test
  void useKeyTakesTheUsualKeyOrLeavesANamedOneOut() throws IOException, JSchException {
    Path home = Cli.newPath("");
    String key = Files.createDirectories(home.resolve(".ssh")).resolve("id_rsa").toString();
    KeyPair pair = KeyPair.genKeyPair(new JSch(), KeyPair.RSA, 2048);
    pair.writePrivateKey(key);
    try (FileServer server = new FileServer(FileServer.Kind.SFTP)) {
      pair.writePublicKey(server.folder().resolve("authorized_keys").toString(), "test");
      JobBuilder job = printing(server).reading("password", ServerJobs.WRONG);
      Map<String, String> environment = Map.of("HOME", home.toString());

      Cli.launch(environment, "run", job.file()).refused("Check username and password");
      job.reading("useKey", true);
      assertThat(Cli.launch(environment, "run", job.file()).succeeded().out()).contains(ROW);

      job.reading("keyPath", key, "useKey", false).run().refused("Check username and password");
    }
  }

  @Test
  void oldAlgorithmsReachAServerThatHasOnlySha1() throws IOException {
    try (FileServer server = new FileServer(FileServer.Kind.OLD_SFTP)) {
      JobBuilder job = printing(server);

      job.run().refused("offers only diffie-hellman-group14-sha1", "oldAlgorithms");
      assertThat(job.reading("oldAlgorithms", true).run().succeeded().out()).contains(ROW);
    }
  }

  @Test
  void aKeyStoreLetsAJobIntoAServerThatAsksForACertificate() throws IOException {
    try (FileServer server = new FileServer(FileServer.Kind.MUTUAL_FTPS)) {
      JobBuilder job = printing(server);

      job.run().refused();
      job.reading("keyStore", server.folder().resolve("server.p12").toString());
      job.reading("keyStorePassword", ServerJobs.WRONG).run().refused("is not its password");
      job.reading("keyStorePassword", FileServer.PASSWORD);
      assertThat(job.run().succeeded().out()).contains(ROW);
    }
  }

  private static boolean isActive(String command) {
    return command.matches("(PORT|EPRT) .*");
  }

  private static boolean isPassive(String command) {
    return command.matches("PASV|EPSV");
  }

  private static JobBuilder printing(FileServer server) throws IOException {
    String name = UUID.randomUUID() + ".csv";
    Files.writeString(server.folder().resolve("files").resolve(name), ROW + "\n");
    return JobBuilder.fromStream("path", "/" + name)
        .readerNamed("ftp")
        .reading(ServerJobs.flat(server.options()));
  }
}
