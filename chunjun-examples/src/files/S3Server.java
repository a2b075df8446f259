import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** S3Proxy on a loopback port, with the bucket lake. It ends when its standard input does. */
final class S3Server {
  private S3Server() {}

  /** Takes the kind, a folder, the key's id and secret, and the ports without and with TLS. */
  public static void main(String[] arguments) throws Exception {
    Path folder = Path.of(arguments[1]);
    Files.createDirectories(folder.resolve("files/lake"));
    Path settings =
        Files.write(
            folder.resolve("s3proxy.properties"),
            List.of(
                "s3proxy.endpoint=http://127.0.0.1:" + arguments[4],
                "s3proxy.secure-endpoint=https://127.0.0.1:" + arguments[5],
                "s3proxy.keystore-path=" + folder.resolve("server.p12"),
                "s3proxy.keystore-password=" + arguments[3],
                "s3proxy.authorization=aws-v2-or-v4",
                "s3proxy.identity=" + arguments[2],
                "s3proxy.credential=" + arguments[3],
                "s3proxy.ignore-unknown-headers=true",
                "jclouds.provider=filesystem-nio2",
                "jclouds.identity=none",
                "jclouds.credential=none",
                "jclouds.filesystem.basedir=" + folder.resolve("files")));
    org.gaul.s3proxy.Main.main(new String[] {"--properties", settings.toString()});
    System.out.println("ready");
    System.in.readAllBytes();
    Runtime.getRuntime().halt(0);
  }
}
