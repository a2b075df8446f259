package io.chunjun.connector.file.hdfs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chunjun.connector.file.remote.VolumeContract;
import io.chunjun.connector.file.volume.Volume;
import io.chunjun.connector.file.volume.Volumes;
import io.chunjun.connector.kit.FileServer;
import io.chunjun.core.error.OutageException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HdfsVolumeTest extends VolumeContract {
  @TempDir Path folder;

  @Override
  protected FileServer.Kind kind() {
    return FileServer.Kind.HDFS;
  }

  @Override
  protected Volumes volumes(Map<String, Object> options) {
    return new Cluster(parsed(new HdfsConnector(), options), Map.of());
  }

  @Test
  void aFileThatIsStillBeingWrittenIsNotRead() throws IOException {
    try (OutputStream out = volume.create(root + "/open")) {
      out.write(LARGE, 0, 5 << 20);
      assertThatThrownBy(() -> volume.read(root + "/open", 0))
          .hasMessageContaining("still being written");
    }
  }

  @Test
  void aPathCanBeAUrlOfTheSameCluster() throws IOException {
    assertThat(volume.absolute("hdfs://127.0.0.1:" + server().port(0) + "/a//b/"))
        .isEqualTo("/a/b");
    assertThat(volume.absolute("hdfs:///a")).isEqualTo("/a");
    assertThat(volume.absolute("a")).isEqualTo("/user/" + FileServer.USER + "/a");
    assertThatThrownBy(() -> volume.absolute("hdfs://127.0.0.1:1/a"))
        .hasMessageContaining("Change defaultFS");
    assertThatThrownBy(() -> volume.write("/closed/a", new byte[1]))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("Permission denied");
  }

  @Test
  void aNameServiceFailsOverToItsActiveNode() throws IOException {
    try (FileServer twin = new FileServer(FileServer.Kind.TWIN_HDFS)) {
      Map<String, String> service =
          Map.of(
              "fs.defaultFS", "hdfs://ns",
              "dfs.nameservices", "ns",
              "dfs.ha.namenodes.ns", "standby,active",
              "dfs.namenode.rpc-address.ns.standby", "127.0.0.1:" + twin.port(2),
              "dfs.namenode.rpc-address.ns.active", "127.0.0.1:" + twin.port(0),
              "dfs.client.failover.proxy.provider.ns",
                  "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider");
      Files.writeString(
          folder.resolve("hdfs-site.xml"),
          service.entrySet().stream()
              .map(
                  entry ->
                      "<property><name>"
                          + entry.getKey()
                          + "</name><value>"
                          + entry.getValue()
                          + "</value></property>")
              .collect(joining("", "<configuration>", "</configuration>")));
      try (Volume byJob = open(twin, "defaultFS", "hdfs://ns", "hadoopConfig", service);
          Volume bySite = open(twin, "defaultFS", "", "hadoopConfDir", folder.toString());
          Volume standby = open(twin, "defaultFS", "hdfs://127.0.0.1:" + twin.port(2))) {
        byJob.write(byJob.absolute("hdfs://ns/data/a"), bytes("a"));
        bySite.move("/data/a", "/data/b");
        assertThat(twin.hadoop("GET", "/data/b", new byte[0]).orElseThrow()).isEqualTo(bytes("a"));
        assertThatThrownBy(() -> standby.find("/data")).isInstanceOf(OutageException.class);
      }
    }
  }

  @Test
  void eachJobInAProcessKeepsItsOwnLogin() throws IOException {
    try (FileServer secure = new FileServer(FileServer.Kind.KERBEROS_HDFS)) {
      String otherKeytab = secure.folder().resolve("other.keytab").toString();
      Map<String, String> ofChunJun =
          Map.of(
              "principal",
              "other@EXAMPLE.COM",
              "principalFile",
              otherKeytab,
              "dfs.data.transfer.protection",
              "authentication");
      volume.write(root + "/before", bytes("a"));
      try (Volume first = open(secure, "haveKerberos", true);
          Volume second =
              open(
                  secure,
                  "kerberosPrincipal",
                  "",
                  "kerberosKeytabFilePath",
                  "",
                  "hadoopConfig",
                  ofChunJun);
          Volume stranger = open(secure, "haveKerberos", false);
          Volume plain =
              open(server(), "username", "", "hadoopConfig", Map.of("hadoop.user.name", "plain"))) {
        second.write("/data/second", bytes("2"));
        first.write("/data/first", bytes("1"));
        plain.write("/data/plain", bytes("3"));
        volume.write(root + "/after", bytes("4"));
        assertThat(first.bytes("/data/second").orElseThrow()).isEqualTo(bytes("2"));
        assertThatThrownBy(() -> stranger.find("/data"))
            .isInstanceOf(IOException.class)
            .hasMessageContaining("haveKerberos");
      }
      assertThat(
              List.of(
                  owner(secure, "/data/first"),
                  owner(secure, "/data/second"),
                  owner(server(), "/data/plain"),
                  owner(server(), root + "/after")))
          .containsExactly(FileServer.USER, "other", "plain", FileServer.USER);
      assertThatThrownBy(() -> open(secure, "kerberosKeytabFilePath", otherKeytab))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("Kerberos refuses " + FileServer.USER);
      Path otherRealms = Files.writeString(folder.resolve("krb5.conf"), "");
      assertThatThrownBy(() -> open(secure, "krb5Conf", otherRealms.toString()))
          .hasMessageContaining("already uses");
    }
  }

  private static String owner(FileServer server, String path) {
    return new String(server.hadoop("OWNER", path, new byte[0]).orElseThrow(), UTF_8);
  }
}
