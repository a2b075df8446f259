package io.chunjun.examples.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.jcraft.jsch.ChannelSftp;
import com.jcraft.jsch.JSch;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.Session;
import com.jcraft.jsch.SftpException;
import io.chunjun.connector.kit.contract.JobOptions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An SFTP server's files, as JSch's own methods see them. */
final class SftpFiles extends ServerFiles {
  private interface Use<T> {
    T of(ChannelSftp channel) throws SftpException;
  }

  SftpFiles(Map<String, Object> login, String root) {
    super(login, root);
  }

  @Override
  public String connector() {
    return "ftp";
  }

  @Override
  public Optional<List<String>> list(String folder) {
    return with(
        channel ->
            exists(channel, folder)
                ? Optional.of(
                    channel.ls(folder).stream()
                        .filter(entry -> !entry.getAttrs().isDir())
                        .map(ChannelSftp.LsEntry::getFilename)
                        .toList())
                : Optional.empty());
  }

  @Override
  public byte[] read(String file) {
    return with(
        channel -> {
          ByteArrayOutputStream content = new ByteArrayOutputStream();
          channel.get(file, content);
          return content.toByteArray();
        });
  }

  @Override
  public void write(String file, byte[] content) {
    with(
        channel -> {
          for (int end = file.indexOf('/', 1); end > 0; end = file.indexOf('/', end + 1)) {
            if (!exists(channel, file.substring(0, end))) {
              channel.mkdir(file.substring(0, end));
            }
          }
          channel.put(new ByteArrayInputStream(content), file);
          return file;
        });
  }

  @Override
  public void deleteAll(String folder) {
    with(channel -> exists(channel, folder) && delete(channel, folder));
  }

  @Override
  public JobOptions unreachable(JobOptions options, int port) {
    return options.with("host", "host", "127.0.0.1").with("port", "port", port);
  }

  private static boolean delete(ChannelSftp channel, String folder) throws SftpException {
    for (ChannelSftp.LsEntry entry : channel.ls(folder)) {
      if (!entry.getAttrs().isDir()) {
        channel.rm(folder + "/" + entry.getFilename());
      } else if (!entry.getFilename().matches("\\.\\.?")) {
        delete(channel, folder + "/" + entry.getFilename());
      }
    }
    channel.rmdir(folder);
    return true;
  }

  private static boolean exists(ChannelSftp channel, String path) throws SftpException {
    try {
      return channel.stat(path) != null;
    } catch (SftpException e) {
      if (e.id != ChannelSftp.SSH_FX_NO_SUCH_FILE) {
        throw e;
      }
      return false;
    }
  }

  /** It logs in only at a server with the key of the setting hostKey. */
  private <T> T with(Use<T> use) {
    try {
      Session session =
          new JSch()
              .getSession(
                  setting("username", ""),
                  setting("host", ""),
                  Integer.parseInt(setting("port", "22")));
      session.setPassword(setting("password", "").getBytes(UTF_8));
      session.setConfig("PreferredAuthentications", "password");
      session.setConfig("StrictHostKeyChecking", "ask");
      session.setUserInfo(new Fingerprint(setting("hostKey", "no hostKey")));
      session.connect();
      try {
        ChannelSftp channel = (ChannelSftp) session.openChannel("sftp");
        channel.connect();
        return use.of(channel);
      } finally {
        session.disconnect();
      }
    } catch (JSchException | SftpException e) {
      throw new IllegalStateException(e);
    }
  }

  private record Fingerprint(String expected) implements com.jcraft.jsch.UserInfo {
    @Override
    public boolean promptYesNo(String question) {
      return question.contains(expected);
    }

    @Override
    public String getPassphrase() {
      return null;
    }

    @Override
    public String getPassword() {
      return null;
    }

    @Override
    public boolean promptPassword(String question) {
      return false;
    }

    @Override
    public boolean promptPassphrase(String question) {
      return false;
    }

    @Override
    public void showMessage(String message) {}
  }
}
