package io.chunjun.connector.file.ftp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chunjun.connector.file.format.TextOptions;
import io.chunjun.connector.queue.net.Tls;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import io.chunjun.core.option.Rule;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The options that say how an FTP or SFTP server is reached. */
final class FtpOptions {
  private static final int IMPLICIT_PORT = 990;

  enum Protocol {
    FTP,
    FTPS,
    SFTP;

    int port() {
      return this == SFTP ? 22 : 21;
    }
  }

  /** Who opens a data connection. */
  enum Direction {
    PASV,
    PORT
  }

  static final Option<Protocol> PROTOCOL =
      Option.of(
              "protocol",
              OptionType.choice(Protocol.class),
              "Plain FTP, FTP with TLS, or SSH's file transfer.")
          .withDefault(Protocol.FTP)
          .withExample("sftp");
  static final Option<String> HOST =
      Option.of("host", OptionType.TEXT, "The server's name or address.")
          .withExample("localhost")
          .required();
  static final Option<Long> PORT =
      Option.of(
          "port",
          OptionType.wholeNumber(1, 65_535),
          "By default 21, for SFTP 22, and with implicitTls 990.");
  static final Option<String> USER =
      Option.of("username", OptionType.TEXT, "The login. Without one, FTP is anonymous.")
          .withExample("etl");
  static final Option<String> PASSWORD =
      Option.of("password", OptionType.SECRET, "That login's password.").withExample("${password}");
  static final Option<Long> TIMEOUT =
      Option.of(
              "timeout",
              OptionType.wholeNumber(1, Integer.MAX_VALUE),
              "Milliseconds for which a login, a command or a transfer may stand still.")
          .withDefault(60_000L);
  static final Option<Direction> DIRECTION =
      Option.of(
              "connectPattern",
              OptionType.choice(Direction.class),
              "FTP: whether the job opens the data connections, or the server does.")
          .withDefault(Direction.PASV);
  static final Option<String> NAME_ENCODING =
      Option.of(
              "controlEncoding",
              TextOptions.ENCODING.type(),
              "FTP: the character set of the server's file names.")
          .withDefault(UTF_8.name());
  static final Option<Boolean> IMPLICIT =
      Option.of(
          "implicitTls",
          OptionType.BOOLEAN,
          "FTPS: starts with TLS, and not with AUTH TLS. By default only on port 990.");
  static final Option<String> KEY =
      Option.of(
              "privateKeyPath", OptionType.TEXT, "SFTP: the file of a private key to log in with.")
          .alsoNamed("keyPath");
  static final Option<String> PASSPHRASE =
      Option.of("keyPass", OptionType.SECRET, "SFTP: that key's passphrase.");
  static final Option<Boolean> USES_KEY =
      Option.of(
          "useKey",
          OptionType.BOOLEAN,
          "SFTP: whether to log in with a key, by default ~/.ssh/id_rsa. It does if one is named.");
  static final Option<List<String>> HOST_KEY =
      Option.of(
          "hostKey",
          OptionType.listOf(OptionType.scalar("fingerprint", FtpOptions::fingerprint)),
          "SFTP: the fingerprints, such as SHA256:nThb..., one of which the server's key must"
              + " have.");
  static final Option<String> KNOWN_HOSTS =
      Option.of(
          "knownHosts",
          OptionType.TEXT,
          "SFTP: a known_hosts file that must have the server's key. By default a new server is"
              + " trusted, and a changed key refused.");
  static final Option<Boolean> OLD_ALGORITHMS =
      Option.of(
              "oldAlgorithms",
              OptionType.BOOLEAN,
              "SFTP: also allows SHA-1 in signatures and the key exchange, for an old server.")
          .withDefault(false);

  static final OptionSet ALL =
      OptionSet.of(
              PROTOCOL,
              HOST,
              PORT,
              USER,
              PASSWORD,
              TIMEOUT,
              DIRECTION,
              NAME_ENCODING,
              IMPLICIT,
              KEY,
              PASSPHRASE,
              USES_KEY,
              HOST_KEY,
              KNOWN_HOSTS,
              OLD_ALGORITHMS)
          .and(Tls.OPTIONS)
          .with(new Rule.Exclusive(List.of(HOST_KEY, KNOWN_HOSTS)));

  private FtpOptions() {}

  static void check(Options options, Findings findings) {
    Protocol protocol = options.get(PROTOCOL);
    if (!options
        .get(HOST)
        .strip()
        .matches("[^\\s/@:]+|\\[?[\\p{XDigit}.]*:[\\p{XDigit}.]*:[\\p{XDigit}:.]*]?")) {
      findings.problem(
          options.path(HOST), "must be only a name or an address. Set protocol and port apart.");
    }
    if (protocol != Protocol.FTPS) {
      Tls.refuseAny(options, "Use the protocol ftps.", findings);
      if (options.find(IMPLICIT).orElse(false)) {
        findings.problem(options.path(IMPLICIT), "needs the protocol ftps.");
      }
    }
    if (protocol == Protocol.SFTP) {
      checkSftp(options, findings);
      return;
    }
    Stream.of(HOST_KEY, KNOWN_HOSTS, KEY)
        .filter(option -> options.isSet(option) && (!option.equals(KEY) || usesKey(options)))
        .forEach(option -> findings.problem(options.path(option), "needs the protocol sftp."));
    Stream.of(USER, PASSWORD)
        .filter(option -> options.find(option).filter(FtpSession::hasLineBreak).isPresent())
        .forEach(
            option ->
                findings.problem(
                    options.path(option), "has a line break, which FTP cannot carry."));
  }

  static Server server(Options options) {
    Protocol protocol = options.get(PROTOCOL);
    String host = host(options);
    return new Server(
        OptionType.spelling(protocol.name())
            + "://"
            + user(options)
            + "@"
            + (host.contains(":") ? "[" + host + "]" : host)
            + ":"
            + port(options),
        Duration.ofMillis(options.get(TIMEOUT)),
        protocol == Protocol.SFTP
            ? new SftpLogin(options)
            : new FtpLogin(
                host,
                port(options),
                user(options),
                options.find(PASSWORD).orElse(""),
                protocol == Protocol.FTPS ? Tls.of(options) : null,
                protocol == Protocol.FTPS
                    && options.find(IMPLICIT).orElse(port(options) == IMPLICIT_PORT),
                options.get(DIRECTION) == Direction.PORT,
                options.get(NAME_ENCODING)));
  }

  static String host(Options options) {
    return options.get(HOST).strip().replaceAll("[\\[\\]]", "");
  }

  static int port(Options options) {
    return options
        .find(PORT)
        .map(Long::intValue)
        .orElse(
            options.find(IMPLICIT).orElse(false) ? IMPLICIT_PORT : options.get(PROTOCOL).port());
  }

  static String user(Options options) {
    return options.find(USER).orElse("anonymous");
  }

  static boolean usesKey(Options options) {
    return options.find(USES_KEY).orElse(options.isSet(KEY));
  }

  private static void checkSftp(Options options, Findings findings) {
    if (!options.isSet(USER)) {
      findings.problem(options.path(USER), "is missing. SFTP has no anonymous login.");
    } else if (!options.isSet(PASSWORD) && !usesKey(options)) {
      findings.problem(options.path(PASSWORD), "is missing. Set it, or privateKeyPath.");
    }
    if (!Charset.forName(options.get(NAME_ENCODING)).equals(UTF_8)) {
      findings.problem(options.path(NAME_ENCODING), "is only for FTP. SFTP's names are in UTF-8.");
    }
  }

  private static String fingerprint(String text) {
    if (!text.strip().matches("SHA256:[A-Za-z0-9+/]{43}=?")) {
      throw new IllegalArgumentException(
          "must be SHA256: and 43 characters, as ssh-keygen -l prints it.");
    }
    return text.strip().replace("=", "");
  }
}
