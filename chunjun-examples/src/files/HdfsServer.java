import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Hadoop's MiniDFSCluster on loopback ports, until its standard input ends. Tests have no Hadoop on
 * their class path, so a few HTTP requests stand for calls of its own client.
 */
final class HdfsServer {
  private HdfsServer() {}

  /**
   * Takes the kind, a folder, the user, a password, and the ports of the NameNode, of HTTP and of a
   * standby.
   */
  public static void main(String[] arguments) throws Exception {
    Configuration settings = new Configuration();
    settings.set("hadoop.tmp.dir", arguments[1] + "/tmp");
    settings.set("dfs.blocksize", "2m");
    settings.set("dfs.heartbeat.interval", "1");
    settings.set("dfs.namenode.safemode.extension", "0");
    settings.set("fs.permissions.umask-mode", "000");
    if (arguments[0].equals("KERBEROS_HDFS")) {
      secure(settings, arguments[1]);
    }
    File base = new File(arguments[1], "hdfs");
    MiniDFSCluster.Builder builder =
        new MiniDFSCluster.Builder(settings, base).format(!base.exists());
    boolean hasStandby = arguments[0].equals("TWIN_HDFS");
    if (hasStandby) {
      builder.nnTopology(
          new MiniDFSNNTopology()
              .addNameservice(
                  new MiniDFSNNTopology.NSConf("twin")
                      .addNN(
                          new MiniDFSNNTopology.NNConf("a")
                              .setIpcPort(Integer.parseInt(arguments[4])))
                      .addNN(
                          new MiniDFSNNTopology.NNConf("b")
                              .setIpcPort(Integer.parseInt(arguments[6])))));
    } else {
      builder.nameNodePort(Integer.parseInt(arguments[4]));
    }
    MiniDFSCluster cluster = builder.build();
    if (hasStandby) {
      cluster.transitionToActive(0);
    }
    FileSystem files = cluster.getFileSystem(0);
    files.mkdirs(new Path("/data"), FsPermission.getDirDefault());
    files.setPermission(new Path("/"), new FsPermission("755"));
    HttpServer http =
        HttpServer.create(new InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[5])), 0);
    http.createContext("/", exchange -> answer(exchange, files));
    http.start();
    System.out.println("ready");
    System.in.readAllBytes();
    Runtime.getRuntime().halt(0);
  }

  private static void secure(Configuration settings, String folder) {
    settings.set("hadoop.security.authentication", "kerberos");
    for (String role : new String[] {"namenode", "datanode"}) {
      settings.set("dfs." + role + ".kerberos.principal", "hdfs/localhost@EXAMPLE.COM");
      settings.set("dfs." + role + ".keytab.file", folder + "/hdfs-localhost.keytab");
    }
    settings.set("dfs.web.authentication.kerberos.principal", "HTTP/localhost@EXAMPLE.COM");
    settings.set("dfs.web.authentication.kerberos.keytab", folder + "/HTTP-localhost.keytab");
    settings.set("dfs.block.access.token.enable", "true");
    settings.set("dfs.data.transfer.protection", "authentication");
    settings.set("ignore.secure.ports.for.testing", "true");
    UserGroupInformation.setConfiguration(settings);
  }

  private static void answer(HttpExchange exchange, FileSystem files) throws IOException {
    Path path = new Path(null, null, exchange.getRequestURI().getPath());
    byte[] body = {};
    int status = 200;
    try {
      switch (exchange.getRequestMethod()) {
        case "PUT" -> {
          try (OutputStream out = files.create(path)) {
            exchange.getRequestBody().transferTo(out);
          }
        }
        case "DELETE" -> files.delete(path, true);
        case "OWNER" -> body = files.getFileStatus(path).getOwner().getBytes(UTF_8);
        case "LIST" ->
            body =
                Stream.of(files.listStatus(path))
                    .filter(entry -> entry.isFile())
                    .map(entry -> entry.getPath().getName() + "\n")
                    .collect(Collectors.joining())
                    .getBytes(UTF_8);
        default -> {
          try (InputStream in = files.open(path)) {
            body = in.readAllBytes();
          }
        }
      }
    } catch (IOException e) {
      status = e instanceof FileNotFoundException ? 404 : 500;
      body = e.toString().getBytes(UTF_8);
    }
    try (exchange) {
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(body);
    }
  }
}
