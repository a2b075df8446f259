package io.chunjun.examples.files;

import io.chunjun.connector.kit.contract.JobOptions;
import io.chunjun.connector.kit.contract.Launcher;
import io.chunjun.connector.kit.contract.Subject;
import io.chunjun.connector.kit.contract.TestTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/**
 * Folders below the setting path on an FTP, SFTP or S3 server. The other settings are a job's
 * options.
 */
public final class OwnFileServer implements Subject {
  private final Subject folders;

  public OwnFileServer(Properties settings, Launcher unused) {
    Map<String, Object> login = new HashMap<>();
    settings.stringPropertyNames().forEach(key -> login.put(key, settings.getProperty(key)));
    login.keySet().removeAll(List.of("connector", "subject", "path"));
    String root = settings.getProperty("path", "").replaceFirst("/$", "");
    folders =
        new FileSubject(
            settings.getProperty("connector").equals("s3")
                ? new S3Files(login, root)
                : "sftp".equals(login.get("protocol"))
                    ? new SftpFiles(login, root)
                    : new FtpFiles(login, root));
  }

  @Override
  public String connector() {
    return folders.connector();
  }

  @Override
  public TestTable table(String name, TestTable.Shape shape) {
    return folders.table(name, shape);
  }

  @Override
  public JobOptions unreachable(JobOptions options, int port) {
    return folders.unreachable(options, port);
  }

  @Override
  public List<String> secrets() {
    return folders.secrets();
  }
}
