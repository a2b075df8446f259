package io.chunjun.connector.kit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** A real server of files, in a process of its own on loopback. It ends with this JVM. */
public final class FileServer implements AutoCloseable {
  public static final String USER = "etl-user";
  public static final String PASSWORD = TestDatabase.PASSWORD;

  private static final Path CHECKOUT = Path.of(System.getProperty("chunjun.checkout", "."));
  private static final Map<Kind, FileServer> SHARED = new EnumMap<>(Kind.class);
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** Apache FtpServer, Apache SSHD, S3Proxy or MiniDFSCluster. */
  public enum Kind {
    /** It also has the users hasty, whom it drops after an idle second, and reader. */
    FTP("Ftp"),
    /** Without MLSD, as vsftpd is. */
    OLD_FTP("Ftp"),
    FTPS("Ftp"),
    IMPLICIT_FTPS("Ftp"),
    /** A client must show the certificate of its own server.p12. */
    MUTUAL_FTPS("Ftp"),
    SFTP("Sftp"),
    /** It has only SHA-1, in signatures and the key exchange. */
    OLD_SFTP("Sftp"),
    /** Its second port has TLS. */
    S3("S3"),
    HDFS("Hdfs"),
    /** Its third port is that of a standby NameNode. */
    TWIN_HDFS("Hdfs"),
    /** It has keytabs for the user and for other. */
    KERBEROS_HDFS("Hdfs");

    private final String source;

    Kind(String source) {
      this.source = "files/" + source + "Server.java";
    }
  }

  private final Kind kind;
  private final Path folder;
  private final List<Integer> ports =
      Stream.generate(Programs::freePort).distinct().limit(4).toList();
  private final List<Process> processes = new ArrayList<>();

  public FileServer(Kind kind) {
    this.kind = kind;
    try {
      folder = Files.createTempDirectory("chunjun-files-");
      Files.createDirectory(folder.resolve("files"));
      Runtime.getRuntime().addShutdownHook(new Thread(this::close));
      if (kind == Kind.S3 || kind.name().endsWith("FTPS")) {
        makeCertificate();
      } else if (kind == Kind.KERBEROS_HDFS) {
        startKdc();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    start();
  }

  /** One that no test may stop. */
  public static synchronized FileServer shared(Kind kind) {
    return SHARED.computeIfAbsent(kind, FileServer::new);
  }

  public Kind kind() {
    return kind;
  }

  /** It has the certificate, the keys and the keytabs, and in files what FTP, SFTP and S3 serve. */
  public Path folder() {
    return folder;
  }

  public int port(int index) {
    return ports.get(index);
  }

  /** The options of a job that reaches it. */
  public Map<String, Object> options() {
    Map<String, Object> options = new LinkedHashMap<>();
    switch (kind) {
      case S3 ->
          options.putAll(
              Map.of(
                  "endpoint",
                  "http://127.0.0.1:" + port(0),
                  "bucket",
                  "lake",
                  "accessKey",
                  USER,
                  "secretKey",
                  PASSWORD));
      case HDFS, TWIN_HDFS ->
          options.putAll(Map.of("defaultFS", "hdfs://127.0.0.1:" + port(0), "username", USER));
      case KERBEROS_HDFS ->
          options.putAll(
              Map.of(
                  "defaultFS", "hdfs://localhost:" + port(0),
                  "kerberosPrincipal", USER + "@EXAMPLE.COM",
                  "kerberosKeytabFilePath", folder.resolve(USER + ".keytab").toString(),
                  "krb5Conf", folder.resolve("client.conf").toString(),
                  "hadoopConfig", Map.of("dfs.data.transfer.protection", "authentication")));
      default ->
          options.putAll(
              Map.of("host", "127.0.0.1", "port", port(0), "username", USER, "password", PASSWORD));
    }
    if (kind.name().endsWith("SFTP")) {
      options.putAll(Map.of("protocol", "sftp", "hostKey", text("host.fingerprint")));
    } else if (kind.name().endsWith("FTPS")) {
      options.putAll(
          Map.of(
              "protocol",
              "ftps",
              "host",
              "localhost",
              "implicitTls",
              kind == Kind.IMPLICIT_FTPS,
              "caFile",
              folder.resolve("server.pem").toString()));
    }
    return options;
  }

  /** A file of its folder. */
  public String text(String name) {
    try {
      return new String(Files.readAllBytes(folder.resolve(name)), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Has Hadoop's own client GET, PUT, DELETE or LIST a path, or tell its OWNER. Nothing means that
   * it is missing.
   */
  public Optional<byte[]> hadoop(String verb, String path, byte[] content) {
    try {
      HttpResponse<byte[]> answer =
          HTTP.sendAsync(
                  HttpRequest.newBuilder(
                          URI.create(
                              new URI("http", null, "127.0.0.1", port(1), path, null, null)
                                  .toASCIIString()))
                      .method(verb, HttpRequest.BodyPublishers.ofByteArray(content))
                      .build(),
                  HttpResponse.BodyHandlers.ofByteArray())
              .join();
      if (answer.statusCode() == 500) {
        throw new IllegalStateException(new String(answer.body(), UTF_8));
      }
      return answer.statusCode() == 404 ? Optional.empty() : Optional.of(answer.body());
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(e);
    }
  }

  /** Again after {@link #kill}, with the same files and ports. */
  public void start() {
    run(
        kind.source,
        Stream.concat(Stream.of(kind, folder, USER, PASSWORD), ports.stream()).toArray());
  }

  /** As kill -9. */
  public void kill() {
    processes.remove(processes.size() - 1).destroyForcibly().onExit().join();
  }

  /** STOP makes it silent, and CONT ends that. */
  public void signal(String name) {
    Programs.run(
            new ProcessBuilder(
                "sh", "-c", "kill -" + name + " " + processes.get(processes.size() - 1).pid()),
            "")
        .orThrow();
  }

  @Override
  public synchronized void close() {
    while (!processes.isEmpty()) {
      kill();
    }
    Programs.run(new ProcessBuilder("rm", "-rf", folder.toString()), "");
  }

  private void startKdc() throws IOException {
    Files.writeString(
        folder.resolve("client.conf"),
        """
        [libdefaults]
        default_realm = EXAMPLE.COM
        udp_preference_limit = 1
        dns_lookup_kdc = false
        dns_canonicalize_hostname = false
        [realms]
        EXAMPLE.COM = {
          kdc = 127.0.0.1:%d
        }
        """
            .formatted(port(3)));
    run("kerberos/Kdc.java", folder, port(3), "hdfs/localhost", "HTTP/localhost", USER, "other");
  }

  /** For the name localhost alone. */
  private void makeCertificate() {
    for (String step :
        List.of(
            "-genkeypair -keyalg EC -dname CN=localhost -ext san=dns:localhost -validity 2",
            "-exportcert -rfc -file server.pem")) {
      ProcessBuilder keytool =
          new ProcessBuilder(
              tool("keytool"),
              "-J-XX:TieredStopAtLevel=1",
              "-keystore",
              "server.p12",
              "-storepass",
              PASSWORD);
      keytool.command().addAll(List.of(step.split(" ", -1)));
      Programs.run(keytool.directory(folder.toFile()), "").orThrow();
    }
  }

  private void run(String source, Object... arguments) {
    Path classPath = CHECKOUT.resolve("chunjun-connectors/chunjun-test-files/target/server.path");
    try {
      Path logging =
          Files.writeString(
              folder.resolve("logback.xml"), "<configuration><root level='OFF'/></configuration>");
      ProcessBuilder java =
          new ProcessBuilder(
              tool("java"),
              "-Xmx512m",
              "-XX:TieredStopAtLevel=1",
              "-XX:+UseSerialGC",
              "-Dfile.encoding=UTF-8",
              "-Djava.io.tmpdir=" + folder,
              "-Dlogback.configurationFile=" + logging,
              "-Djava.security.krb5.conf=" + folder.resolve("client.conf"),
              "-cp",
              Files.readString(classPath),
              CHECKOUT.resolve("chunjun-examples/src").resolve(source).toAbsolutePath().toString());
      Stream.of(arguments).map(String::valueOf).forEach(java.command()::add);
      java.environment().put("LC_ALL", "C.UTF-8");
      String log = UUID.randomUUID() + ".log";
      Process process =
          java.directory(folder.toFile())
              .redirectErrorStream(true)
              .redirectOutput(folder.resolve(log).toFile())
              .start();
      processes.add(process);
      await()
          .atMost(Duration.ofMinutes(3))
          .until(
              () ->
                  !process.isAlive()
                      || text(log)
                          .lines()
                          .anyMatch(line -> line.matches("ready|Exception in thread \"main\".*")));
      assertThat(text(log)).doesNotContain("Exception in thread \"main\"").contains("ready");
    } catch (IOException e) {
      throw new UncheckedIOException(
          "The servers' jars are missing. Run bin/test --all, or Maven with -Pslow", e);
    }
  }

  private static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }
}
