package io.chunjun.examples.files;

import io.chunjun.connector.kit.FileServer;
import io.chunjun.connector.kit.contract.JobOptions;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** The files of a server, which these options of a job reach. */
abstract class ServerFiles implements OwnFiles {
  private final Map<String, Object> login;
  private final String root;

  ServerFiles(Map<String, Object> login, String root) {
    this.login = login;
    this.root = root;
  }

  static ServerFiles of(FileServer server) {
    String root = "/data/" + UUID.randomUUID();
    return switch (server.kind()) {
      case FTP, OLD_FTP -> new FtpFiles(server.options(), root);
      case SFTP -> new SftpFiles(server.options(), root);
      case S3 -> new S3Files(server.options(), root);
      case HDFS, TWIN_HDFS, KERBEROS_HDFS -> new HdfsFiles(server, root);
      case FTPS, IMPLICIT_FTPS, MUTUAL_FTPS, OLD_SFTP ->
          throw new IllegalArgumentException("There is no own client for " + server.kind());
    };
  }

  final String setting(String key, String usual) {
    return login.getOrDefault(key, usual).toString();
  }

  @Override
  public final String root() {
    return root;
  }

  @Override
  public final JobOptions options(String folder) {
    JobOptions options = JobOptions.NONE.with("path", "path", folder);
    for (Map.Entry<String, Object> option : login.entrySet()) {
      options = options.with(option.getKey(), option.getKey(), option.getValue());
    }
    return options;
  }

  @Override
  public final List<String> secrets() {
    return Stream.of("password", "secretKey")
        .map(key -> setting(key, ""))
        .filter(text -> text.length() > 7)
        .toList();
  }
}
