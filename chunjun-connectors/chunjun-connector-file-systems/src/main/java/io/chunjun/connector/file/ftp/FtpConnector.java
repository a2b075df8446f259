package io.chunjun.connector.file.ftp;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.connector.file.FileConnector;
import io.chunjun.connector.file.format.FileFormats;
import io.chunjun.connector.file.format.Habits;
import io.chunjun.connector.file.format.TextOptions;
import io.chunjun.connector.file.read.ReaderOptions;
import io.chunjun.connector.file.remote.ServerUrl;
import io.chunjun.connector.file.volume.Volumes;
import io.chunjun.core.connector.Declaration;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The files of an FTP, FTPS or SFTP server. */
public final class FtpConnector extends FileConnector {
  private static final Option<Boolean> ASSUMES_HEADER =
      Option.of(
          "assumeHeader",
          OptionType.BOOLEAN,
          "Where skipHeader is not set, takes each file's first row for a header, and says so. By"
              + " default only ftp-x does.");

  @Override
  public String name() {
    return "ftp";
  }

  @Override
  public String summary() {
    return "Files on FTP, FTPS and SFTP servers, in any format";
  }

  @Override
  public List<String> schemes() {
    return List.of("ftp", "ftps", "sftp");
  }

  @Override
  public Map<String, Object> impliedReaderOptions(Declaration table) {
    Map<String, Object> implied = new HashMap<>(super.impliedReaderOptions(table));
    implied.put(ASSUMES_HEADER.key(), true);
    return implied;
  }

  @Override
  protected OptionSet volumeOptions() {
    return FtpOptions.ALL;
  }

  @Override
  protected OptionSet ownReaderOptions() {
    return OptionSet.of(
        ASSUMES_HEADER,
        Option.of(
                "maxTraversalLevel",
                OptionType.wholeNumber(0, Long.MAX_VALUE),
                "How deep folders may be.")
            .withoutEffect("All are read, and a path that leads in a circle is refused."));
  }

  @Override
  protected OptionSet ownWriterOptions() {
    return OptionSet.of(
        Option.of("ftpFileName", OptionType.TEXT, "The name of the one file.")
            .unsupported("Put it at the end of the path."));
  }

  @Override
  protected void checkVolume(Options options, Findings findings) {
    FtpOptions.check(options, findings);
    if (assumesHeader(options) && canHaveHeader(options)) {
      findings.note(
          options.path(),
          "the first line of each file is taken for a header, and is not copied. If it is a row,"
              + " set 'first-line-header' = 'false'.");
    }
  }

  @Override
  protected Habits habits(Options options) {
    return assumesHeader(options) ? Habits.PLAIN.withHeader() : Habits.PLAIN;
  }

  @Override
  protected Volumes volumes(Options options) {
    return FtpOptions.server(options);
  }

  @Override
  protected Map<String, Object> optionsOf(Address address) {
    ServerUrl url =
        ServerUrl.parse(
            address.url(), "sftp://user:password@host:port/folder, or the same with ftp or ftps");
    return Map.of(
        FtpOptions.PROTOCOL.key(),
        url.scheme(),
        FtpOptions.HOST.key(),
        url.host(),
        FtpOptions.PORT.key(),
        url.port(),
        FtpOptions.USER.key(),
        requireNonNullElse(address.user(), ""),
        FtpOptions.PASSWORD.key(),
        requireNonNullElse(address.password(), ""),
        "path",
        url.jobPath());
  }

  private static boolean assumesHeader(Options options) {
    return options.find(ASSUMES_HEADER).orElse(false) && !options.isSet(TextOptions.HEADER);
  }

  private static boolean canHaveHeader(Options options) {
    String sample =
        options
            .find(FileFormats.TYPE)
            .map(type -> "." + type)
            .orElse(String.join("", options.list(ReaderOptions.PATH)));
    return FileFormats.ofFile(sample)
        .map(format -> format.readerOptions().options().contains(TextOptions.HEADER))
        .orElse(true);
  }
}
