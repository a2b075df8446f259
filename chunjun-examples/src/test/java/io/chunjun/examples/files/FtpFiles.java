package io.chunjun.examples.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.contract.JobOptions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.net.ftp.FTPClient;
import org.apache.commons.net.ftp.FTPFile;

/** An FTP server's files, as Commons Net's own methods see them. */
final class FtpFiles extends ServerFiles {
  private interface Use<T> {
    T of(FTPClient client) throws IOException;
  }

  FtpFiles(Map<String, Object> login, String root) {
    super(login, root);
  }

  @Override
  public String connector() {
    return "ftp";
  }

  @Override
  public Optional<List<String>> list(String folder) {
    return with(
        client ->
            client.changeWorkingDirectory(folder)
                ? Optional.of(
                    Stream.of(client.listFiles())
                        .filter(FTPFile::isFile)
                        .map(FTPFile::getName)
                        .toList())
                : Optional.empty());
  }

  @Override
  public byte[] read(String file) {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    assertThat(this.<Boolean>with(client -> client.retrieveFile(file, content))).as(file).isTrue();
    return content.toByteArray();
  }

  @Override
  public void write(String file, byte[] content) {
    boolean isStored =
        with(
            client -> {
              for (int end = file.indexOf('/', 1); end > 0; end = file.indexOf('/', end + 1)) {
                client.makeDirectory(file.substring(0, end));
              }
              return client.storeFile(file, new ByteArrayInputStream(content));
            });
    assertThat(isStored).as(file).isTrue();
  }

  @Override
  public void deleteAll(String folder) {
    with(client -> delete(client, folder));
  }

  @Override
  public JobOptions unreachable(JobOptions options, int port) {
    return options.with("host", "host", "127.0.0.1").with("port", "port", port);
  }

  private static boolean delete(FTPClient client, String folder) throws IOException {
    for (FTPFile entry :
        client.changeWorkingDirectory(folder) ? client.listFiles() : new FTPFile[0]) {
      String path = folder + "/" + entry.getName();
      if (!entry.isDirectory()) {
        client.deleteFile(path);
      } else if (!entry.getName().matches("\\.\\.?")) {
        delete(client, path);
      }
    }
    return client.changeWorkingDirectory("/") && client.removeDirectory(folder);
  }

  private <T> T with(Use<T> use) {
    FTPClient client = new FTPClient();
    client.setControlEncoding("UTF-8");
    client.setListHiddenFiles(true);
    try {
      client.connect(setting("host", ""), Integer.parseInt(setting("port", "21")));
      try {
        assertThat(client.login(setting("username", ""), setting("password", ""))).isTrue();
        client.setFileType(FTPClient.BINARY_FILE_TYPE);
        client.enterLocalPassiveMode();
        return use.of(client);
      } finally {
        client.disconnect();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
