package io.chunjun.connector.file.ftp;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import io.chunjun.connector.file.volume.Locations;
import io.chunjun.connector.file.volume.Volume;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.net.ftp.FTPFile;
import org.apache.commons.net.ftp.FTPFileEntryParser;
import org.apache.commons.net.ftp.FTPReply;
import org.apache.commons.net.ftp.parser.CompositeFileEntryParser;
import org.apache.commons.net.ftp.parser.MLSxEntryParser;
import org.apache.commons.net.ftp.parser.NTFTPEntryParser;
import org.apache.commons.net.ftp.parser.UnixFTPEntryParser;
import org.jspecify.annotations.Nullable;

/**
 * Files by FTP's commands. A folder is entered to be listed, since LIST takes a name for a pattern.
 */
final class FtpLink implements Link {
  private static final Pattern OWN_OR_PARENT =
      Pattern.compile("(?i)(\\S*;)?type=[cp]dir;.*|total \\d+\\w?|");

  private final FtpSession session;
  private final String home;
  private final boolean hasExactLists;

  FtpLink(FtpSession session) throws IOException {
    this.session = session;
    this.home = requireNonNullElse(session.printWorkingDirectory(), "/");
    this.hasExactLists = session.hasFeature("MLST") || session.hasFeature("MLSD");
  }

  @Override
  public String home() {
    return home;
  }

  @Override
  public void ping() throws IOException {
    session.noop();
  }

  @Override
  public Optional<Volume.Entry> find(String path) throws IOException {
    if (enters(path)) {
      goHome();
      return Optional.of(Link.folder(path));
    }
    return file(path);
  }

  @Override
  public List<Volume.Entry> list(String folder) throws IOException {
    List<Volume.Entry> entries = new ArrayList<>();
    // A list's facts are taken once they have proved to be those that SIZE and MDTM give.
    boolean isTrusted = false;
    for (FTPFile listed : lines(folder)) {
      String path = Locations.join(folder, listed.getName());
      Volume.Entry told =
          new Volume.Entry(
              path, false, listed.getSize(), wholeSeconds(listed.getTimestampInstant()));
      if (listed.isDirectory()) {
        entries.add(Link.folder(path));
      } else if (isTrusted && listed.isFile()) {
        entries.add(told);
      } else {
        Optional<Volume.Entry> found =
            !session.canName(path) ? Optional.empty() : listed.isFile() ? file(path) : find(path);
        isTrusted |= hasExactLists && found.equals(Optional.of(told));
        // What is listed but cannot be found must fail the read, and not be passed over.
        entries.add(found.orElse(new Volume.Entry(path, false, 1, 0)));
      }
    }
    return entries;
  }

  @Override
  public Transfer<InputStream> read(String file, long offset) throws IOException {
    try {
      return session.download("RETR", file, offset);
    } catch (FileSystemException e) {
      throw file(file).isEmpty() ? new NoSuchFileException(file) : e;
    }
  }

  @Override
  public Transfer<OutputStream> write(String file) throws IOException {
    return session.upload(file);
  }

  @Override
  public void rename(String from, String to) throws IOException {
    session.checked(to);
    change("RNFR", from);
    change("RNTO", to);
  }

  @Override
  public void makeFolder(String path) throws IOException {
    change("MKD", path);
  }

  @Override
  public void deleteFile(String path) throws IOException {
    change("DELE", path);
  }

  @Override
  public void deleteFolder(String path) throws IOException {
    change("RMD", path);
  }

  @Override
  public void leave() {
    session.leave();
  }

  /** Servers answer 450 for a folder that is not empty, or a name that is taken, too. */
  private void change(String command, String path) throws IOException {
    if (!session.tries(command, path)) {
      throw Link.refusal(String.valueOf(session.failure(command).getMessage()));
    }
  }

  private Optional<Volume.Entry> file(String path) throws IOException {
    if (!has("SIZE", path)) {
      return Optional.empty();
    }
    Long size = Longs.tryParse(value());
    if (size == null) {
      throw session.failure("SIZE");
    }
    if (session.tries("MDTM", path)) {
      return Optional.of(
          new Volume.Entry(
              path, false, size, wholeSeconds(MLSxEntryParser.parseGmtInstant(value()))));
    } else if (session.mayPass()) {
      throw session.failure("MDTM");
    }
    return Optional.of(new Volume.Entry(path, false, size, 0));
  }

  private String value() {
    return session.getReplyString().substring(3).strip();
  }

  private boolean enters(String folder) throws IOException {
    return has("CWD", folder);
  }

  /** Windows neither renames nor deletes a folder that a session is in. */
  private void goHome() throws IOException {
    session.tries("CWD", home);
  }

  private boolean has(String command, String path) throws IOException {
    if (session.tries(command, path)) {
      return true;
    } else if (session.getReplyCode() < FTPReply.FILE_UNAVAILABLE) {
      throw session.failure(command);
    }
    return false;
  }

  private List<FTPFile> lines(String folder) throws IOException {
    if (enters(folder)) {
      List<String> lines = receiveList();
      goHome();
      return parsed(lines);
    }
    // A folder that is closed to this user gets the same reply as one that is missing.
    if (!isListed(folder)) {
      return List.of();
    } else if (enters(folder)) {
      return lines(folder);
    } else if (isListed(folder)) {
      throw new AccessDeniedException(folder);
    }
    return List.of();
  }

  private boolean isListed(String folder) throws IOException {
    return folder.equals("/")
        || lines(Locations.parent(folder)).stream()
            .anyMatch(
                entry -> entry.isDirectory() && entry.getName().equals(Locations.name(folder)));
  }

  private List<String> receiveList() throws IOException {
    Transfer<InputStream> transfer = session.download(hasExactLists ? "MLSD" : "LIST", null, 0);
    BufferedReader text =
        new BufferedReader(new InputStreamReader(transfer.stream(), session.charset()));
    List<String> lines = new ArrayList<>();
    for (String line = text.readLine(); line != null; line = text.readLine()) {
      lines.add(line);
      session.progress();
    }
    transfer.finish();
    return lines;
  }

  private List<FTPFile> parsed(List<String> lines) throws IOException {
    FTPFileEntryParser parser =
        hasExactLists
            ? MLSxEntryParser.getInstance()
            : new CompositeFileEntryParser(
                new FTPFileEntryParser[] {new UnixFTPEntryParser(), new NTFTPEntryParser()});
    List<FTPFile> entries = new ArrayList<>();
    for (String line : lines) {
      if (OWN_OR_PARENT.matcher(line).matches()) {
        continue;
      }
      // The library's parser takes no fact with a second "=", which that of a link has.
      FTPFile entry =
          parser.parseFTPEntry(line.replaceFirst("(?i)^((\\S*;)?type=)OS\\.[^;]*;", "$1link;"));
      if (entry == null) {
        throw Link.refusal(
            "the server's list has the line \""
                + line
                + "\", which names no file. Look for a name with a line break");
      }
      entry.setName(Locations.name(entry.getName()));
      if (!entry.getName().matches("\\.{0,2}")) {
        entries.add(entry);
      }
    }
    return entries;
  }

  private static long wholeSeconds(@Nullable Instant time) {
    return time == null ? 0 : time.truncatedTo(ChronoUnit.SECONDS).toEpochMilli();
  }
}
